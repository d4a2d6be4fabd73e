// Two variants of one source, in a chain. -DDEPTH=N reaches the first.
#define HW_VARIANT FirstSum
#include "moving_sum.h"

#define HW_VARIANT WideSum
#define DEPTH 3
#define SAMPLE int32_t
#include "moving_sum.h"

enum { COUNT = 40 };

typedef struct {
    FirstSum *first;
    WideSum *wide;
} Chain;

static void moving_sum(int32_t *values, int depth, int gain)
{
    for (int i = COUNT - 1; i >= 0; i--) {
        for (int k = 1; k < depth && k <= i; k++)
            values[i] += values[i - k];
        values[i] *= gain;
    }
}

static void host(Simulation *sim, void *arg)
{
    Chain *chain = arg;
    int16_t x[COUNT];
    int32_t y[COUNT];
    int32_t want[COUNT];
    for (int i = 0; i < COUNT; i++)
        want[i] = x[i] = (int16_t)(i * 7919);
    moving_sum(want, FirstSum_depth, 5);
    moving_sum(want, WideSum_depth, -3);

    host_set(chain->first, gain, 5);
    host_set(chain->wide, gain, -3);
    host_send(chain->first->in, x, COUNT);
    SIM_CHECK(sim, host_recv(chain->wide->out, y, COUNT) == COUNT);
    for (int i = 0; i < COUNT; i++)
        SIM_CHECK(sim, y[i] == want[i]);
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    Chain chain = {HW_NEW(FirstSum, sim, "first", clk), HW_NEW(WideSum, sim, "wide", clk)};
    hw_connect(chain.first->out, chain.wide->in, 2);
    sim_spawn(sim, "host", host, &chain);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
