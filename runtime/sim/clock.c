#include <hwkit/sim_clock.h>
#include <hwkit/sim_process.h>

SimClock *sim_clock_new(Simulation *sim, const char *name, SimTime period)
{
    if (period == 0) {
        sim_fail(sim, "clock '%s' needs a period of at least 1 ps", name);
        period = 1; // callers go on to divide by it before the run reports the failure
    }
    SimClock *clock = sim_alloc(sim, sizeof *clock);
    if (clock)
        *clock = (SimClock){.sim = sim, .name = sim_format(sim, "%s", name), .period = period};
    return clock;
}

void sim_wait_cycles(const SimClock *clock, uint64_t cycles)
{
    SimTime into_cycle = sim_now(clock->sim) % clock->period;
    if (cycles == 0) {
        if (into_cycle != 0)
            sim_wait(clock->sim, clock->period - into_cycle);
        return;
    }
    SimTime span;
    bool too_long = __builtin_mul_overflow(cycles, clock->period, &span);
    sim_wait(clock->sim, too_long ? SIM_NEVER : span - into_cycle);
}
