// A kernel that waits for each word of a slow one, which the deep FIFO between them lets run ahead.
#include <hwkit/hwkit.h>

enum { WORDS = 100 };

typedef struct {
    HwComponent base;
    HW_STREAM(uint32_t) in, out;
    uint32_t quotient;
} Slow;

static void divide(Slow *self)
{
    self->quotient = (hw_read(self->in) + 1000) / (self->quotient | 3);
    hw_write(self->out, self->quotient);
}

HW_COMPONENT(Slow, HW_FREE_RUNNING(divide), HW_STREAM_IN(in), HW_STREAM_OUT(out));

typedef struct {
    HwComponent base;
    HW_STREAM(uint32_t) in, out;
} Quick;

static void add_one(Quick *self)
{
    hw_write(self->out, hw_read(self->in) + 1);
}

HW_COMPONENT(Quick, HW_FREE_RUNNING(add_one), HW_STREAM_IN(in), HW_STREAM_OUT(out));

typedef struct {
    Slow *slow;
    Quick *quick;
} Pair;

static void host(Simulation *sim, void *arg)
{
    const Pair *pair = arg;
    uint32_t words[WORDS] = {0};
    host_send(pair->slow->in, words, WORDS);
    SIM_CHECK(sim, host_recv(pair->quick->out, words, WORDS) == WORDS);
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    Pair pair = {HW_NEW(Slow, sim, "slow", clk), HW_NEW(Quick, sim, "quick", clk)};
    hw_connect(pair.slow->out, pair.quick->in, 2 * WORDS);
    sim_spawn(sim, "host", host, &pair);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
