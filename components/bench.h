// What the library's testbenches share.
#pragma once

#include <hwkit/hwkit.h>

#include <stdio.h>

#define BENCH_PERIOD (10 * SIM_NS)

// Runs `void test(Simulation *, void *dut)` on one instance, and gives the exit status.
#define BENCH_RUN(Type, name, test)                                              \
    __extension__({                                                              \
        Simulation *sim = sim_new();                                             \
        sim_spawn(sim, "test", test, HW_NEW(Type, sim, name, bench_clock(sim))); \
        bench_finish(sim);                                                       \
    })

// The same for a block with master ports. `test` gets a MemoryBench.
#define BENCH_RUN_WITH_MEMORY(Type, name, test, ...)           \
    __extension__({                                            \
        Simulation *sim = sim_new();                           \
        Type *dut = HW_NEW(Type, sim, name, bench_clock(sim)); \
        MemoryBench bench = {dut, bench_memory(sim)};          \
        __VA_ARGS__;                                           \
        sim_spawn(sim, "test", test, &bench);                  \
        bench_finish(sim);                                     \
    })
#define BENCH_ATTACH(port) hw_attach(dut->port, bench.memory)

typedef struct {
    void *dut;
    HwMemory *memory;
} MemoryBench;

static inline SimClock *bench_clock(Simulation *sim)
{
    return sim_clock_new(sim, "clk", BENCH_PERIOD);
}

static inline HwMemory *bench_memory(Simulation *sim)
{
    return hw_memory_new(sim, "dram", (HwMemoryOptions){.latency = 20 * BENCH_PERIOD});
}

static inline int bench_finish(Simulation *sim)
{
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}

// Random bytes that depend on the seed and the name.
static inline void bench_fill(Simulation *sim, const char *name, void *bytes, size_t size)
{
    SimRandom random = sim_random_stream(sim, name);
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)sim_random_next(&random);
}

// A new buffer that holds a copy of the bytes.
static inline uint64_t bench_buffer(HwMemory *memory, const char *name, const void *bytes,
                                    size_t size)
{
    uint64_t address = hw_memory_alloc(memory, name, size);
    hw_memory_write(memory, address, bytes, size);
    return address;
}

static inline void bench_print_rate(Simulation *sim, size_t samples, SimTime start)
{
    printf("%zu samples in %llu cycles\n", samples,
           (unsigned long long)((sim_now(sim) - start) / BENCH_PERIOD));
}
