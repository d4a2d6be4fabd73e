// Right as it stands. Each test replaces one of these macros, and must then fail before time
// starts.
#include <hwkit/hwkit.h>

#include <stdio.h>

#ifndef ENTRIES
#define ENTRIES HW_FIFO(a.out, b.in, 2), HW_EXPORT(out, b.out)
#endif
#ifndef JOIN
#define JOIN hw_connect(pair->out, single->in, 2), hw_connect_wire(pair, a.busy, single, enable)
#endif
#ifndef RESET
#define RESET .gain = 3
#endif
#ifndef WORD
#define WORD int
#endif

typedef struct {
    HwComponent base;
    int gain, table[100];
    bool enable, busy;
    HW_STREAM(int) in;
    HW_STREAM(int) out;
    HW_STREAM(WORD) spare[1];
} Stage;

static const Stage stage_reset = {RESET};

static void fire(Stage *self)
{
    hw_write(self->out, hw_read(self->in) * self->gain);
}

HW_COMPONENT(Stage, HW_FREE_RUNNING(fire), HW_IN(gain), HW_IN(table), HW_WIRE_IN(enable),
             HW_WIRE_OUT(busy), HW_STREAM_IN(in), HW_STREAM_OUT(out), HW_STREAM_OUT(spare),
             HW_RESET(stage_reset));

typedef struct {
    HwComponent base;
    Stage a, b;
    HW_STREAM(int) in;
    HW_STREAM(int) out;
    HW_STREAM(WORD) spare[2];
} Pair;

HW_COMPOSITE(Pair, HW_MEMBER(Stage, a), HW_MEMBER(Stage, b), HW_EXPORT(in, a.in),
             HW_EXPORT(spare[0], a.spare[0]), HW_EXPORT(spare[1], b.spare[0]),
             HW_WIRE(a.busy, b.enable), ENTRIES);

static void host(Simulation *sim, void *single)
{
    int word = 0;
    puts("started");
    host_recv(((Stage *)single)->out, &word, 1);
    SIM_CHECK(sim, word == 27);
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    Pair *pair = HW_NEW(Pair, sim, "pair", clk);
    Stage *single = HW_NEW(Stage, sim, "single", clk);
    if (!sim_failed(sim)) {
        JOIN;
        hw_require_connections(sim);
        host_drive(pair, a.enable, true);
        host_claim(pair->in);
        host_claim(pair->spare[0]);
        host_claim(pair->spare[1]);
        host_claim(single->out);
        host_claim(single->spare[0]);
        host_send(pair->in, &(int){1}, 1);
        sim_spawn(sim, "host", host, single);
    }
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
