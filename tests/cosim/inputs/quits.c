// A component whose second launch ends as the testbench's argument says.
#include <hwkit/hwkit.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    HwComponent base;
    int code;
} Quits;

static void quits_on_start(Quits *self)
{
    if (self->code < 0)
        abort();
    if (self->code > 0)
        exit(self->code - 1);
}

HW_COMPONENT(Quits, HW_ON_START(quits_on_start), HW_IN(code));

static int code;

static void host(Simulation *sim, void *arg)
{
    Quits *dut = arg;
    for (int launch = 0; launch < 2; launch++) {
        host_set(dut, code, launch * code);
        host_start(dut);
        host_wait(dut);
    }
    SIM_CHECK(sim, !"the run outlives the exit");
}

int main(int argc, char **argv)
{
    code = atoi(argv[argc - 1]);
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    sim_spawn(sim, "host", host, HW_NEW(Quits, sim, "quits", clk));
    int status = sim_run(sim);
    printf("after the run: %s\n", sim_end_cause(sim));
    sim_free(sim);
    return status;
}
