// The library's FIR at the model level: bench_fir PACKETS filters that many packets of 1000
// samples.
#define main library_testbench
#include "fir/fir.c" // NOLINT(bugprone-suspicious-include): its type is private to it
#undef main

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Fir *dut;
    uint64_t packets, checksum;
} Bench;

static void drive(Simulation *sim, void *arg)
{
    Bench *bench = arg;
    Fir *dut = bench->dut;
    int16_t x[PACKET];
    int32_t y[PACKET];
    for (int k = 0; k < TAPS; k++)
        host_set(dut, taps[k], tap(k));
    for (uint64_t p = 0; p < bench->packets; p++) {
        for (int i = 0; i < PACKET; i++)
            x[i] = (int16_t)((p + i) * 7919);
        host_start(dut);
        host_send(dut->in, x, PACKET);
        SIM_CHECK(sim, host_recv(dut->out, y, PACKET) == PACKET);
        host_wait(dut);
        SIM_CHECK(sim, host_get(dut, count) == PACKET);
        for (int i = 0; i < PACKET; i++)
            bench->checksum = bench->checksum * 31 + (uint32_t)y[i];
    }
}

int main(int argc, char **argv)
{
    Simulation *sim = sim_new();
    Bench bench = {.dut = HW_NEW(Fir, sim, "fir", sim_clock_new(sim, "clk", 10 * SIM_NS)),
                   .packets = argc > 1 ? strtoull(argv[1], NULL, 10) : 1};
    sim_spawn(sim, "host", drive, &bench);
    int status = sim_run(sim);
    printf("checksum=%" PRIu64 "\n", bench.checksum);
    sim_free(sim);
    return status;
}
