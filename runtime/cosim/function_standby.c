#include "cosim/function_standby.h"

#include "sim/run.h"

#include <inttypes.h>
#include <stdlib.h>

// A launch is computed in one go, before time is let pass over it, so statistics show copies.
typedef struct Counter {
    struct Counter *next;
    const uint64_t *live;
    uint64_t shown;
} Counter;

static struct {
    SimObj obj;
    const char *level;
    SimTime period;
    bool is_wanted;
    SimProbe control;
    uint64_t launches, busy_cycles;
    Counter *counters;
} standby;

static double clock_cycles(void *sim)
{
    uint64_t cycles = sim_now(sim) / standby.period;
    return (double)cycles;
}

static void reg_stats(SimObj *obj)
{
    const SimStat *launches =
        sim_stat_view(obj, "launches", "Count", "Finished launches", &standby.launches);
    if (!standby.period)
        return;
    const SimStat *elapsed =
        sim_stat_total(obj, "clock_cycles", "Cycle", "Edges of its clock", clock_cycles, obj->sim);
    const SimStat *busy =
        sim_stat_view(obj, "busy_cycles", "Cycle", "From start to done, over finished launches",
                      &standby.busy_cycles);
    sim_stat_ratio(obj, "utilization", "Ratio", "Busy cycles over clock cycles", busy, elapsed);
    sim_stat_ratio(obj, "latency", "Cycle/Count", "Mean cycles of a launch", busy, launches);
}

static void describe(SimObj *obj, SimConfig *config)
{
    (void)obj;
    sim_config_text(config, "level", standby.level);
    if (standby.period)
        sim_config_number(config, "period", standby.period);
}

bool hw_standby_is_wanted(void)
{
    return sim__options_ask_for_output() || getenv("HWKIT_PARAMS") || getenv("HWKIT_PROGRESS");
}

void hw_standby_open(const char *name, const char *level, SimTime period, uint64_t *bound)
{
    static const SimObjOps ops = {.type = "Function", .describe = describe, .reg_stats = reg_stats};
    Simulation *sim = sim_new();
    if (!sim)
        return;
    standby.level = level;
    standby.period = period;
    standby.is_wanted = hw_standby_is_wanted();
    sim_obj_init(&standby.obj, sim, name, &ops);
    sim_probe_init_messages(&standby.control, &standby.obj, "control");
    sim__interrupt_watch(bound);
    if (standby.is_wanted)
        sim_instantiate(sim);
}

uint64_t hw_standby_seed(void)
{
    return standby.obj.sim ? sim_seed(standby.obj.sim) : 0;
}

void hw_standby_counter(const char *port, const char *name, const char *unit,
                        const char *description, const uint64_t *counter)
{
    Simulation *sim = standby.obj.sim;
    Counter *added = standby.is_wanted ? sim_alloc(sim, sizeof *added) : NULL;
    if (!added)
        return;
    *added = (Counter){.next = standby.counters, .live = counter};
    standby.counters = added;
    sim_stat_view(&standby.obj, sim_format(sim, "%s.%s", port, name), unit, description,
                  &added->shown);
}

void hw_standby_check(void)
{
    Simulation *sim = standby.obj.sim;
    if (!sim)
        return;
    sim__interrupt_check(sim);
    if (sim_failed(sim))
        exit(sim_status(sim));
}

// Makes the observations that come before `cycle`, and goes there.
static void pass_time(Simulation *sim, uint64_t cycle)
{
    SimTime time = cycle * standby.period;
    sim__progress_check(sim);
    while (sim__next_observation(sim) < time)
        sim__observe_next(sim);
    sim__queue_advance(&sim->queue, later(time, sim_now(sim)));
}

void hw_standby_launch(uint64_t start_cycle, uint64_t done_cycle)
{
    if (standby.is_wanted) {
        pass_time(standby.obj.sim, start_cycle);
        SIM_LOG(&standby.control, "cycle %" PRIu64 ": %s start", start_cycle, standby.obj.name);
        pass_time(standby.obj.sim, done_cycle);
        SIM_LOG(&standby.control, "cycle %" PRIu64 ": %s done", done_cycle, standby.obj.name);
        standby.launches++;
        standby.busy_cycles += done_cycle > start_cycle ? done_cycle - start_cycle : 1;
        for (Counter *counter = standby.counters; counter; counter = counter->next)
            counter->shown = *counter->live;
    }
    hw_standby_check();
}

void hw_standby_close(uint64_t cycle)
{
    if (!standby.is_wanted)
        return;
    pass_time(standby.obj.sim, cycle);
    sim__outputs_close(standby.obj.sim);
}
