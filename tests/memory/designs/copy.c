// Copies words at one a clock, to and from addresses on both sides of burst and page boundaries.
#include <hwkit/hwkit.h>

#include <string.h>

#ifndef WORD
#define WORD uint32_t
#endif

typedef struct {
    HwComponent base;
    uint64_t from, to;
    uint32_t count;
    HW_MASTER(WORD) mem;
} Copy;

static void copy(Copy *self)
{
    hw_load_begin(self->mem, self->from, self->count);
    hw_store_begin(self->mem, self->to);
    for (uint32_t i = 0; i < self->count; i++)
        hw_store_next(self->mem, hw_load_next(self->mem) + 1);
    hw_store_end(self->mem);
}

HW_COMPONENT(Copy, HW_ON_START(copy), HW_IN(from), HW_IN(to), HW_IN(count), HW_MASTER_PORT(mem));

enum { WORDS = 2200 };

typedef struct {
    Copy *dut;
    HwMemory *memory;
} Bench;

static void check_copy(Simulation *sim, const Bench *bench, unsigned from, unsigned to,
                       unsigned count)
{
    static WORD source[WORDS], expected[WORDS], result[WORDS];
    uint64_t a = hw_memory_alloc(bench->memory, "source", sizeof source);
    uint64_t b = hw_memory_alloc(bench->memory, "result", sizeof result);
    memset(expected, 0, sizeof expected);
    for (unsigned i = 0; i < WORDS; i++)
        source[i] = (WORD)((i + count) * 0x9e3779b97f4a7c15U);
    for (unsigned i = 0; i < count; i++)
        expected[to + i] = source[from + i] + 1;
    hw_memory_write(bench->memory, a, source, sizeof source);
    host_set(bench->dut, from, a + from * sizeof(WORD));
    host_set(bench->dut, to, b + to * sizeof(WORD));
    host_set(bench->dut, count, count);
    host_start(bench->dut);
    host_wait(bench->dut);
    hw_memory_read(bench->memory, b, result, sizeof result);
    SIM_CHECK(sim, memcmp(result, expected, sizeof result) == 0);
}

static void test(Simulation *sim, void *bench)
{
    static const unsigned counts[] = {0, 1, 2, 15, 16, 17, 32, 300, 2100};
    for (unsigned i = 0; i < sizeof counts / sizeof *counts; i++) {
        check_copy(sim, bench, 0, 0, counts[i]);
        check_copy(sim, bench, 3 + i, 15 - i, counts[i]);
    }
}

static int run(HwMemoryOptions options)
{
    Simulation *sim = sim_new();
    Bench bench = {HW_NEW(Copy, sim, "copy", sim_clock_new(sim, "clk", 10 * SIM_NS)),
                   hw_memory_new(sim, "dram", options)};
    hw_attach(bench.dut->mem, bench.memory);
    sim_spawn(sim, "test", test, &bench);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}

int main(void)
{
    // The second is too slow for the adapter's buffers and for its count of open writes.
    return run((HwMemoryOptions){0}) ||
           run((HwMemoryOptions){.base = 0xfffff000, .latency = 4005 * SIM_NS}) ||
           run((HwMemoryOptions){.latency = 50 * SIM_NS, .bytes_per_second = 333333333});
}
