// A kernel that overflows both before it waits for a word and after. The testbench writes into
// its struct while it waits.
#include <hwkit/fixed.h>
#include <hwkit/hwkit.h>

typedef FX_FIXED(8, 4, FX_TRN, FX_SAT) Level;

typedef struct {
    HwComponent base;
    HW_STREAM(Level) in;
    Level level;
    SIM_ONLY bool is_verbose;
} Decay;

static void decay_fire(Decay *self)
{
    Level square = fx_to(Level, fx_mul(self->level, self->level));
    Level word = hw_read(self->in);
    self->level = fx_to(Level, fx_add(square, word));
}

HW_COMPONENT(Decay, HW_FREE_RUNNING(decay_fire), HW_STREAM_IN(in), HW_OUT(level));

static void test(Simulation *sim, void *arg)
{
    Decay *dut = arg;
    for (int i = 0; i < 4; i++) {
        if (sim_stage(sim))
            host_send(dut->in, &(Level){.raw = 100}, 1);
        if (sim_stage(sim))
            SIM_SAFE_WAIT(sim, sim_wait(sim, 500 * SIM_NS));
        if (sim_stage(sim) && i == 1)
            dut->is_verbose = true;
        if (sim_stage(sim))
            SIM_SAFE_WAIT(sim, sim_wait(sim, 500 * SIM_NS));
    }
    printf("%d overflows, %s\n", (int)fx_overflow_total(), dut->is_verbose ? "verbose" : "quiet");
}

int main(void)
{
    Simulation *sim = sim_new();
    sim_spawn(sim, "test", test,
              HW_NEW(Decay, sim, "decay", sim_clock_new(sim, "clk", 10 * SIM_NS)));
    return sim_run(sim);
}
