// The kernel waits for a word that is never sent.
#include <hwkit/hwkit.h>

typedef struct {
    HwComponent base;
    HW_STREAM(int) in;
    int got;
} Starved;

static void starved_on_start(Starved *self)
{
    self->got = hw_read(self->in);
}

HW_COMPONENT(Starved, HW_ON_START(starved_on_start), HW_STREAM_IN(in), HW_OUT(got));

static void host(Simulation *sim, void *arg)
{
    host_start((Starved *)arg);
    host_wait((Starved *)arg);
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    sim_spawn(sim, "host", host, HW_NEW(Starved, sim, "starved", clk));
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
