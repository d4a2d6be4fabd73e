// The library's power and peak finder: bench_peak_power PACKETS searches that many packets of 1000
// samples.
#define main library_testbench
#include "peak_power/peak_power.c" // NOLINT(bugprone-suspicious-include): its types are private to it
#undef main

#include <stdlib.h>

enum { PACKET = 1000 };

typedef struct {
    Design design;
    uint64_t packets;
} Bench;

static void drive(Simulation *sim, void *arg)
{
    static const Sample samples[PACKET] = {[7] = {3, 4}};
    const Bench *bench = arg;
    for (uint64_t p = 0; p < bench->packets; p++) {
        host_start(bench->design.finder);
        host_send(bench->design.power->in, samples, PACKET);
        host_wait(bench->design.finder);
        SIM_CHECK(sim, host_get(bench->design.finder, peak) == 25);
    }
}

int main(int argc, char **argv)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    Design design = {HW_NEW(Power, sim, "power", clk), HW_NEW(PeakFinder, sim, "finder", clk)};
    hw_connect(design.power->out, design.finder->in, 2);
    sim_spawn(sim, "host", drive, &(Bench){design, argc > 1 ? strtoull(argv[1], NULL, 10) : 1});
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
