// Whole transfers of elements that are narrower than the bus, wider, and neither; strobes; and
// loops whose iterations depend on each other through memory.
#include <hwkit/hwkit.h>

#include <string.h>

enum { MOST = 24, BINS = 4, BYTES = 512 };

typedef struct {
    uint8_t red, green, blue;
} Pixel;

typedef struct {
    uint64_t key;
    uint16_t tag; // padding follows
} Record;

typedef enum { REVERSE_HALVES, SWAP_PIXELS, NUMBER_RECORD, STRIPE, COUNT, PREFIX_SUM, JOBS } Job;

typedef struct {
    HwComponent base;
    Job job;
    uint64_t from, to;
    uint32_t count;
    HW_MASTER(uint64_t) wide;
    HW_MASTER(uint32_t) narrow;
} Typed;

static void reverse_halves(HW_MASTER_REF(uint64_t) bus, uint64_t from, uint64_t to, uint32_t count)
{
    uint16_t in[MOST];
    uint16_t out[MOST];
    hw_burst_read(bus, from, in, count);
    for (uint32_t i = 0; i < count; i++)
        out[i] = in[count - 1 - i];
    hw_burst_write(bus, to, out, count);
}

static void swap_pixels(Typed *self)
{
    for (uint32_t i = 0; i < self->count; i++) {
        Pixel pixel;
        hw_burst_read(self->narrow, self->from + i * sizeof pixel, &pixel, 1);
        Pixel swapped = {pixel.blue, pixel.green, pixel.red};
        hw_burst_write(self->narrow, self->to + i * sizeof pixel, &swapped, 1);
    }
}

static void number_record(Typed *self)
{
    Record record;
    record.key = hw_load(self->wide, self->from);
    record.tag = (uint16_t)self->count;
    hw_burst_write(self->narrow, self->to, &record, 1);
}

static void stripe(Typed *self)
{
    hw_store_begin(self->narrow, self->to);
    for (uint32_t i = 0; i < self->count; i++)
        hw_store_bytes(self->narrow, 0x44332211, i);
    hw_store_end(self->narrow);
}

static void count_bins(Typed *self)
{
    hw_load_begin(self->wide, self->from, self->count);
    for (uint32_t i = 0; i < self->count; i++) {
        uint64_t bin = self->to + hw_load_next(self->wide) % BINS * sizeof(uint32_t);
        hw_store(self->narrow, bin, hw_load(self->narrow, bin) + 1);
    }
}

// One port must see what the other stored in the iteration before.
static void prefix_sum(Typed *self)
{
    for (uint32_t i = 0; i < self->count; i++) {
        uint64_t place = self->to + i * sizeof(uint64_t);
        uint64_t before = hw_load(self->wide, place);
        hw_store(self->narrow, place + sizeof(uint64_t), (uint32_t)before + i);
    }
}

static void typed(Typed *self)
{
    switch (self->job) {
    case REVERSE_HALVES: reverse_halves(self->wide, self->from, self->to, self->count); break;
    case SWAP_PIXELS: swap_pixels(self); break;
    case NUMBER_RECORD: number_record(self); break;
    case STRIPE: stripe(self); break;
    case COUNT: count_bins(self); break;
    default: prefix_sum(self);
    }
}

HW_COMPONENT(Typed, HW_ON_START(typed), HW_IN(job), HW_IN(from), HW_IN(to), HW_IN(count),
             HW_MASTER_PORT(wide), HW_MASTER_PORT(narrow));

typedef struct {
    Typed *dut;
    HwMemory *memory;
} Bench;

static void work_out(Job job, const uint8_t *in, uint8_t *out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (job == REVERSE_HALVES)
            memcpy(out + 2 * i, in + 2 * (count - 1 - i), 2);
        for (size_t k = 0; job == SWAP_PIXELS && k < 3; k++)
            out[3 * i + k] = in[3 * i + 2 - k];
        for (size_t k = 0; job == STRIPE && k < 4; k++)
            out[4 * i + k] = i >> k & 1 ? 0x11 * (k + 1) : out[4 * i + k];
        if (job == COUNT)
            ((uint32_t *)out)[in[8 * i] % BINS]++;
        if (job == PREFIX_SUM)
            ((uint32_t *)out)[2 * i + 2] = ((uint32_t *)out)[2 * i] + i;
    }
    if (job == NUMBER_RECORD) {
        memcpy(out, in, sizeof(uint64_t));
        memcpy(out + offsetof(Record, tag), &(uint16_t){count}, sizeof(uint16_t));
    }
}

static void check(Simulation *sim, const Bench *bench, Job job, unsigned skew, unsigned count)
{
    _Alignas(uint64_t) uint8_t in[BYTES];
    _Alignas(uint64_t) uint8_t expected[BYTES];
    uint8_t out[BYTES];
    SimRandom random = {count + 100 * skew};
    for (size_t i = 0; i < BYTES; i++) {
        in[i] = (uint8_t)sim_random_next(&random);
        expected[i] = (uint8_t)sim_random_next(&random);
    }
    uint64_t from = hw_memory_alloc(bench->memory, "in", BYTES);
    uint64_t to = hw_memory_alloc(bench->memory, "out", BYTES);
    hw_memory_write(bench->memory, from, in, BYTES);
    hw_memory_write(bench->memory, to, expected, BYTES);
    size_t step = skew * (size_t)(job == SWAP_PIXELS ? 1 : job == REVERSE_HALVES ? 2 : 8);
    work_out(job, in + step, expected + 3 * step, count);

    host_set(bench->dut, job, job);
    host_set(bench->dut, from, from + step);
    host_set(bench->dut, to, to + 3 * step);
    host_set(bench->dut, count, count);
    host_start(bench->dut);
    host_wait(bench->dut);
    hw_memory_read(bench->memory, to, out, BYTES);
    size_t padding = 3 * step + offsetof(Record, tag) + sizeof(uint16_t);
    if (job == NUMBER_RECORD)
        memcpy(out + padding, expected + padding, 3 * step + sizeof(Record) - padding);
    if (memcmp(out, expected, BYTES) != 0)
        sim_fail(sim, "job %d is wrong with skew %u and count %u", job, skew, count);
}

static void test(Simulation *sim, void *bench)
{
    static const unsigned counts[] = {0, 1, 5, MOST};
    for (Job job = 0; job < JOBS; job++)
        for (unsigned skew = 0; skew < 4; skew++)
            for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
                check(sim, bench, job, skew, counts[i]);
}

int main(void)
{
    Simulation *sim = sim_new();
    Bench bench = {HW_NEW(Typed, sim, "typed", sim_clock_new(sim, "clk", 10 * SIM_NS)),
                   hw_memory_new(sim, "dram", (HwMemoryOptions){.latency = 30 * SIM_NS})};
    hw_attach(bench.dut->wide, bench.memory);
    hw_attach(bench.dut->narrow, bench.memory);
    sim_spawn(sim, "test", test, &bench);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
