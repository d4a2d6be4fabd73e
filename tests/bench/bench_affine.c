// The library's affine component at the model level: bench_affine LAUNCHES
#define main library_testbench
#include "affine/affine.c" // NOLINT(bugprone-suspicious-include): its type is private to it
#undef main

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Affine *dut;
    uint64_t launches, checksum;
} Bench;

static void drive(Simulation *sim, void *arg)
{
    (void)sim;
    Bench *bench = arg;
    Affine *dut = bench->dut;
    for (uint64_t i = 0; i < bench->launches; i++) {
        host_set(dut, x, (int32_t)(i % 1000));
        host_set(dut, a, (int32_t)(i % 7) - 3);
        host_set(dut, b, 500);
        host_start(dut);
        host_wait(dut);
        bench->checksum = bench->checksum * 31 + (uint32_t)host_get(dut, y);
    }
}

int main(int argc, char **argv)
{
    Simulation *sim = sim_new();
    Bench bench = {.dut = HW_NEW(Affine, sim, "affine", sim_clock_new(sim, "clk", 10 * SIM_NS)),
                   .launches = argc > 1 ? strtoull(argv[1], NULL, 10) : 1};
    sim_spawn(sim, "host", drive, &bench);
    int status = sim_run(sim);
    printf("checksum=%" PRIu64 " clamped=%u\n", bench.checksum, bench.dut->clamped);
    sim_free(sim);
    return status;
}
