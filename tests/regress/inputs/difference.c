// With REORDERED its registers lie elsewhere, so that its Verilog stands for another tool's.
#include <hwkit/hwkit.h>

typedef struct {
    HwComponent base;
    int32_t a, b, result;
} Difference;

static void subtract(Difference *self)
{
    self->result = self->a - self->b;
}

#ifdef REORDERED
HW_COMPONENT(Difference, HW_ON_START(subtract), HW_OUT(result), HW_IN(b), HW_IN(a));
#else
HW_COMPONENT(Difference, HW_ON_START(subtract), HW_IN(a), HW_IN(b), HW_OUT(result));
#endif

static void host(Simulation *sim, void *arg)
{
    Difference *dut = arg;
    host_set(dut, a, 50);
    host_set(dut, b, 8);
    host_start(dut);
    host_wait(dut);
    SIM_CHECK(sim, host_get(dut, result) == 42);
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    sim_spawn(sim, "host", host, HW_NEW(Difference, sim, "dut", clk));
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
