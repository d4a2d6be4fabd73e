// Try operations, arrays of streams and references to them: a merger that polls its inputs feeds a
// gate that drops what it cannot write. Both sleep through long silences.
#include <hwkit/hwkit.h>

enum { LANES = 3, WORDS = 40 };

typedef struct {
    uint8_t lane;
    uint32_t value; // after padding
} Tagged;

typedef struct {
    HwComponent base;
    HW_STREAM(uint32_t) lanes[LANES];
    HW_STREAM(Tagged) out;
} Merger;

static void forward(HW_STREAM_REF(uint32_t) from, HW_STREAM_REF(Tagged) to, uint8_t lane)
{
    uint32_t value;
    if (hw_try_read(from, &value))
        hw_write(to, (Tagged){lane, value});
}

static void merge(Merger *self)
{
    for (int lane = 0; lane < LANES; lane++)
        forward(self->lanes[lane], self->out, (uint8_t)lane);
}

HW_COMPONENT(Merger, HW_FREE_RUNNING(merge), HW_STREAM_IN(lanes), HW_STREAM_OUT(out));

typedef struct {
    HwComponent base;
    bool lossy;
    uint32_t dropped;
    HW_STREAM(Tagged) in, out;
    Tagged held;
    bool holding;
} Gate;

static void pass(Gate *self)
{
    if (!self->holding)
        self->holding = hw_try_read(self->in, &self->held);
    if (!self->holding)
        return;
    if (hw_try_write(self->out, self->held)) {
        self->holding = false;
    } else if (self->lossy) {
        self->holding = false;
        self->dropped++;
    }
}

HW_COMPONENT(Gate, HW_FREE_RUNNING(pass), HW_IN(lossy), HW_OUT(dropped), HW_STREAM_IN(in),
             HW_STREAM_OUT(out));

typedef struct {
    Merger *merger;
    Gate *first, *second;
} Design;

static void send_all(const Design *design)
{
    uint32_t values[WORDS];
    for (int i = 0; i < WORDS; i++)
        values[i] = i;
    for (int lane = 0; lane < LANES; lane++)
        host_send(design->merger->lanes[lane], values, WORDS);
}

static void host(Simulation *sim, void *arg)
{
    Design *design = arg;
    Tagged words[LANES * WORDS];
    for (int round = 0; round < 4; round++) {
        sim_wait(sim, SIM_SEC + round * 10 * SIM_NS);
        send_all(design);
        sim_wait(sim, round % 2 * SIM_MS);
        SIM_CHECK(sim, host_recv(design->second->out, words, LANES * WORDS) == LANES * WORDS);
        uint32_t next[LANES] = {0};
        for (int i = 0; i < LANES * WORDS; i++)
            SIM_CHECK(sim, words[i].value == next[words[i].lane]++);
    }

    // With no receiver, the second gate fills its output register and holds one word more. The FIFO
    // before it takes one, the first gate's register included, and the rest is dropped.
    send_all(design);
    sim_wait(sim, SIM_MS);
    host_set(design->first, lossy, true);
    sim_wait(sim, SIM_MS);
    SIM_CHECK(sim, host_get(design->first, dropped) == LANES * WORDS - 3);
    SIM_CHECK(sim, host_recv(design->second->out, words, 3) == 3);
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    Design design = {HW_NEW(Merger, sim, "merger", clk), HW_NEW(Gate, sim, "first", clk),
                     HW_NEW(Gate, sim, "second", clk)};
    hw_connect(design.merger->out, design.first->in, 3);
    hw_connect(design.first->out, design.second->in, 1);
    sim_spawn(sim, "host", host, &design);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
