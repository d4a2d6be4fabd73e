// Nested composites with every kind of member: launched and free-running, polling and blocking,
// with a window, in an array, and joined by FIFOs from one word deep.
#define HW_VARIANT Sum
#define SAMPLE int32_t
#define DEPTH 2
#include "moving_sum.h"

enum { COUNT = 60, TABLE = 80, LINK = 2 };

// Writes `count` entries of its table.
typedef struct {
    HwComponent base;
    uint32_t count;
    int32_t table[TABLE];
    HW_STREAM(int32_t) out;
} Player;

static void play(Player *self)
{
    for (uint32_t i = 0; i < self->count; i++)
        hw_write_last(self->out, self->table[i], i + 1 == self->count);
}

HW_COMPONENT(Player, HW_ON_START(play), HW_IN(count), HW_IN(table), HW_STREAM_OUT(out));

// Passes words on without ever blocking.
typedef struct {
    HwComponent base;
    uint32_t passed;
    HW_STREAM(int32_t) in;
    HW_STREAM(int32_t) out;
    int32_t word;
    bool full, last;
} Relay;

static void relay(Relay *self)
{
    if (!self->full)
        self->full = hw_try_read_last(self->in, &self->word, &self->last);
    if (self->full && hw_try_write_last(self->out, self->word, self->last)) {
        self->full = false;
        self->passed++;
    }
}

HW_COMPONENT(Relay, HW_FREE_RUNNING(relay), HW_OUT(passed), HW_STREAM_IN(in), HW_STREAM_OUT(out));

typedef struct {
    HwComponent base;
    HW_STREAM(int32_t) in[2];
    HW_STREAM(int32_t) out;
} Adder;

static void add(Adder *self)
{
    for (bool last = false; !last;) {
        int32_t first = hw_read(self->in[0]);
        int32_t second = hw_read_last(self->in[1], &last);
        hw_write_last(self->out, first + second, last);
    }
}

HW_COMPONENT(Adder, HW_ON_START(add), HW_STREAM_IN(in), HW_STREAM_OUT(out));

typedef struct {
    HwComponent base;
    Relay relays[2];
    Sum sum;
    HW_STREAM(int32_t) in;
    HW_STREAM(int32_t) out;
} Filter;

HW_COMPOSITE(Filter, HW_EXPORT(in, relays[0].in), HW_MEMBER(Relay, relays), HW_MEMBER(Sum, sum),
             HW_FIFO(relays[0].out, sum.in, 1), HW_FIFO(sum.out, relays[1].in, LINK + 1),
             HW_EXPORT(out, relays[1].out));

typedef struct {
    HwComponent base;
    Adder adder;
    Player player;
    Filter filter;
    HW_STREAM(int32_t) in;
    HW_STREAM(int32_t) out;
} Studio;

HW_COMPOSITE(Studio, HW_MEMBER(Adder, adder), HW_MEMBER(Player, player), HW_MEMBER(Filter, filter),
             HW_FIFO(player.out, filter.in, 1), HW_FIFO(filter.out, adder.in[0], LINK * 2 + 1),
             HW_EXPORT(in, adder.in[1]), HW_EXPORT(out, adder.out));

static int32_t entry(int i)
{
    return i < 0 ? 0 : i * i - 700;
}

static void check_packet(Simulation *sim, Studio *dut, int32_t previous)
{
    int32_t x[COUNT];
    int32_t y[COUNT];
    for (int i = 0; i < COUNT; i++)
        x[i] = 1000 * i;
    sim_wait(sim, 2 * SIM_US); // every FIFO fills
    host_send(dut->in, x, COUNT);
    SIM_CHECK(sim, host_recv(dut->out, y, COUNT) == COUNT);
    for (int i = 0; i < COUNT; i++)
        SIM_CHECK(sim, y[i] == x[i] + 3 * (entry(i) + (i ? entry(i - 1) : previous)));
}

// Shares the bus with the host.
static void watcher(Simulation *sim, void *arg)
{
    Studio *dut = arg;
    for (int i = 0; i < 40; i++)
        SIM_CHECK(sim, host_get(dut, filter.relays[0].passed) <= 2 * COUNT);
}

static void host(Simulation *sim, void *arg)
{
    Studio *dut = arg;
    for (int i = 0; i < COUNT; i++)
        host_set(dut, player.table[i], entry(i));
    host_set(&dut->player, count, COUNT);
    SIM_CHECK(sim, host_offset(dut, filter.sum.gain) == 0x850);
    host_write32(dut, 0x850, 3);
    SIM_CHECK(sim, host_get(&dut->filter, sum.gain) == 3);

    host_start(dut);
    check_packet(sim, dut, 0);
    host_wait(dut);
    sim_wait(sim, SIM_SEC); // all sleep, the relays too

    host_write32(&dut->adder, HW_IER, HW_INTERRUPT_DONE);
    host_write32(&dut->adder, HW_GIE, 1);
    host_start(&dut->player);
    host_start(&dut->adder);
    SIM_CHECK(sim, !host_interrupt(dut));
    check_packet(sim, dut, entry(COUNT - 1));
    host_wait_interrupt(dut);
    host_wait(dut);
    SIM_CHECK(sim, host_get(dut, filter.relays[1].passed) == 2 * COUNT);
}

int main(void)
{
    Simulation *sim = sim_new();
    Studio *dut = HW_NEW(Studio, sim, "studio", sim_clock_new(sim, "clk", 10 * SIM_NS));
    sim_spawn(sim, "host", host, dut);
    sim_spawn(sim, "watcher", watcher, dut);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
