// Wires and TKEEP, TUSER and TDEST: at the host, between components and inside a composite.
#include <hwkit/hwkit.h>

enum { COUNT = 40 };

typedef struct {
    uint8_t bytes[3];
    unsigned TKEEP : 3;
    bool TUSER;
    uint16_t TDEST;
} Beat;

// Counts while enabled, up to a limit.
typedef struct {
    HwComponent base;
    bool enable;
    uint16_t limit;
    uint16_t ticks;
    bool expired;
} Timer;

static const Timer timer_reset = {.ticks = 2, .limit = 20};

static void tick(Timer *self)
{
    self->expired = self->ticks >= self->limit;
    self->ticks += self->enable && !self->expired;
}

HW_COMPONENT(Timer, HW_FREE_RUNNING(tick), HW_WIRE_IN(enable), HW_WIRE_IN(limit),
             HW_WIRE_OUT(ticks), HW_WIRE_OUT(expired), HW_RESET(timer_reset));

// Stamps each beat with the time, and drops its first byte.
typedef struct {
    HwComponent base;
    uint16_t now;
    HW_STREAM(Beat) in;
    HW_STREAM(Beat) out;
} Stamper;

static void stamp(Stamper *self)
{
    bool last;
    Beat beat = hw_read_last(self->in, &last);
    beat.bytes[0] = beat.bytes[1];
    beat.TKEEP >>= 1;
    beat.TUSER = !beat.TUSER;
    beat.TDEST += self->now;
    hw_write_last(self->out, beat, last);
}

HW_COMPONENT(Stamper, HW_FREE_RUNNING(stamp), HW_WIRE_IN(now), HW_STREAM_IN(in),
             HW_STREAM_OUT(out));

typedef struct {
    HwComponent base;
    Stamper stampers[2];
    Timer timer;
    HW_STREAM(Beat) in;
    HW_STREAM(Beat) out;
} Unit;

HW_COMPOSITE(Unit, HW_MEMBER(Stamper, stampers), HW_MEMBER(Timer, timer),
             HW_WIRE(timer.ticks, stampers[0].now), HW_EXPORT(in, stampers[0].in),
             HW_FIFO(stampers[0].out, stampers[1].in, 2), HW_EXPORT(out, stampers[1].out));

typedef struct {
    Timer *timer;
    Unit *unit;
} Bench;

// Gives the last beat's stamp, after checking that none is earlier than the one before.
static int pass_packet(Simulation *sim, Unit *unit)
{
    Beat x[COUNT];
    Beat y[COUNT];
    for (int i = 0; i < COUNT; i++)
        x[i] = (Beat){{1, (uint8_t)i, 3}, .TKEEP = i % 8, .TUSER = i % 3, .TDEST = 1000};
    host_send(unit->in, x, COUNT);
    SIM_CHECK(sim, host_recv(unit->out, y, COUNT) == COUNT);
    for (int i = 0; i < COUNT; i++) {
        SIM_CHECK(sim, y[i].bytes[0] == i && y[i].bytes[2] == 3);
        SIM_CHECK(sim, y[i].TKEEP == i % 8 >> 2 && y[i].TUSER == x[i].TUSER);
        SIM_CHECK(sim, i == 0 || y[i].TDEST >= y[i - 1].TDEST);
    }
    return y[COUNT - 1].TDEST - 1000;
}

static void host(Simulation *sim, void *arg)
{
    const Bench *bench = arg;
    SIM_CHECK(sim, host_sense(bench->timer, ticks) == 2);
    SIM_CHECK(sim, pass_packet(sim, bench->unit) == 2 + 2);

    // The outer timer wakes the inner one, long after both have fallen asleep.
    sim_wait(sim, SIM_MS + 3 * SIM_NS);
    host_drive(bench->unit, timer.limit, 50);
    host_drive(bench->timer, enable, true);
    SIM_CHECK(sim, !host_sense(bench->timer, expired));
    SIM_CHECK(sim, pass_packet(sim, bench->unit) > 2 + 20);
    sim_wait(sim, SIM_MS);
    SIM_CHECK(sim, host_sense(bench->unit, timer.expired));
    SIM_CHECK(sim, pass_packet(sim, bench->unit) == 50 + 20);
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    Bench bench = {HW_NEW(Timer, sim, "timer", clk), HW_NEW(Unit, sim, "unit", clk)};
    hw_connect_wire(bench.timer, expired, bench.unit, timer.enable);
    hw_connect_wire(bench.timer, ticks, bench.unit, stampers[1].now);
    sim_spawn(sim, "host", host, &bench);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
