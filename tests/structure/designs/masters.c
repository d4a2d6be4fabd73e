// A composite from memory to memory, whose registers the host reaches through a crossbar too.
#define HW_VARIANT Sum
#define SAMPLE int32_t
#define DEPTH 2
#include "moving_sum.h"

enum { COUNT = 300, REGISTERS = 0x40000000 };

typedef struct {
    HwComponent base;
    uint64_t from;
    HW_MASTER(int32_t) mem;
    HW_STREAM(int32_t) out;
} Reader;

static void read_words(Reader *self)
{
    hw_load_begin(self->mem, self->from, COUNT);
    for (int i = 0; i < COUNT; i++)
        hw_write(self->out, hw_load_next(self->mem));
}

HW_COMPONENT(Reader, HW_ON_START(read_words), HW_IN(from), HW_MASTER_PORT(mem), HW_STREAM_OUT(out));

typedef struct {
    HwComponent base;
    uint64_t to;
    HW_MASTER(int32_t) mem;
    HW_STREAM(int32_t) in;
} Writer;

static void write_words(Writer *self)
{
    hw_store_begin(self->mem, self->to);
    for (int i = 0; i < COUNT; i++)
        hw_store_next(self->mem, hw_read(self->in));
    hw_store_end(self->mem);
}

HW_COMPONENT(Writer, HW_ON_START(write_words), HW_IN(to), HW_MASTER_PORT(mem), HW_STREAM_IN(in));

typedef struct {
    HwComponent base;
    Reader reader;
    Sum sum;
    Writer writer;
} Mover;

HW_COMPOSITE(Mover, HW_MEMBER(Reader, reader), HW_MEMBER(Sum, sum), HW_MEMBER(Writer, writer),
             HW_FIFO(reader.out, sum.in, 2), HW_FIFO(sum.out, writer.in, 2));

typedef struct {
    Mover *dut;
    HwMemory *memory;
    HwCrossbar *crossbar;
} Bench;

static void host(Simulation *sim, void *arg)
{
    const Bench *bench = arg;
    int32_t x[COUNT];
    int32_t y[COUNT];
    for (int i = 0; i < COUNT; i++)
        x[i] = i * i;
    uint64_t from = hw_memory_alloc(bench->memory, "x", sizeof x);
    uint64_t to = hw_memory_alloc(bench->memory, "y", sizeof y);
    hw_memory_write(bench->memory, from, x, sizeof x);
    host_set(bench->dut, reader.from, from);
    host_set(bench->dut, writer.to, to);
    host_store(bench->crossbar, REGISTERS + host_offset(bench->dut, sum.gain), &(int8_t){5}, 1);
    host_start(bench->dut);
    host_wait(bench->dut);
    hw_memory_read(bench->memory, to, y, sizeof y);
    for (int i = 0; i < COUNT; i++)
        SIM_CHECK(sim, y[i] == 5 * (x[i] + (i ? x[i - 1] : 0)));
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    Bench bench = {HW_NEW(Mover, sim, "mover", clk),
                   hw_memory_new(sim, "dram", (HwMemoryOptions){.size = REGISTERS}),
                   hw_crossbar_new(sim, "bus", clk, (HwCrossbarOptions){0})};
    hw_crossbar_map_memory(bench.crossbar, bench.memory);
    hw_crossbar_map_registers(bench.crossbar, REGISTERS, bench.dut);
    hw_attach(bench.dut->reader.mem, bench.crossbar);
    hw_attach(bench.dut->writer.mem, bench.crossbar);
    sim_spawn(sim, "host", host, &bench);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
