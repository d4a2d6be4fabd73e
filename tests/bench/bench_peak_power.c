// The library's two-stage peak finder: bench_peak_power PACKETS searches that many packets of 1000
// samples.
#define main library_testbench
#include "peak_power/peak_power.c" // NOLINT(bugprone-suspicious-include): its types are private to it
#undef main

#include <inttypes.h>
#include <stdlib.h>

enum { PACKET = 1000 };

typedef struct {
    Design design;
    uint64_t packets, checksum;
} Bench;

static void drive(Simulation *sim, void *arg)
{
    (void)sim;
    Bench *bench = arg;
    Design *design = &bench->design;
    Sample samples[PACKET];
    for (int i = 0; i < PACKET; i++)
        samples[i] = (Sample){(int16_t)(i * 7919), (int16_t)i};
    for (uint64_t p = 0; p < bench->packets; p++) {
        samples[p % PACKET].im ^= (int16_t)(p * 131);
        host_start(design->finder);
        host_send(design->power->in, samples, PACKET);
        host_wait(design->finder);
        bench->checksum = bench->checksum * 31 + host_get(design->finder, index);
    }
}

int main(int argc, char **argv)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    Bench bench = {{HW_NEW(Power, sim, "power", clk), HW_NEW(PeakFinder, sim, "finder", clk)},
                   .packets = argc > 1 ? strtoull(argv[1], NULL, 10) : 1};
    hw_connect(bench.design.power->out, bench.design.finder->in, 2);
    sim_spawn(sim, "host", drive, &bench);
    int status = sim_run(sim);
    printf("checksum=%" PRIu64 "\n", bench.checksum);
    sim_free(sim);
    return status;
}
