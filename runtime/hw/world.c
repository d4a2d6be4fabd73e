// Kernels are daemons, so the engine would end the run without them. This keeps it going for as
// long as they make progress.
#include "hw/world.h"

#include "hw/power.h"
#include "hw/recorder.h"
#include "sim/run.h"

enum {
    QUANTUM_CYCLES = 1 << 14,
    // With no one left to wait for a result, kernels get this long to drain the words in flight.
    DRAIN_CYCLES = 100000,
};

// Whether a process or a launch is still waiting for the hardware.
static bool is_attended(const HwWorld *world)
{
    for (const HwInstance *instance = world->first; instance; instance = instance->next)
        if (hw_instance_owes_done(instance))
            return true;
    return sim_ordinary_processes(world->obj.sim) > 0;
}

// Any word counts while someone waits. After that only the host's do, or a source that feeds a sink
// would run for ever.
static SimTime last_progress(const HwWorld *world, bool attended)
{
    SimTime time = hw_later(world->last_access, world->busy_until);
    for (const HwInstance *instance = world->first; instance; instance = instance->next) {
        if (!sim_clock_is_running(instance->clock)) // it was stopped later than all of these
            continue;
        if (!instance->control.auto_restart)
            time = hw_later(time, hw_instance_edge(instance, instance->control.done_cycle));
        for (size_t i = 0; i < instance->port_count; i++)
            if (attended || !instance->ports[i].peer)
                time = hw_later(time, hw_instance_edge(instance, instance->ports[i].ring.next));
        // Not loads, or polling a flag in memory would be progress.
        for (size_t i = 0; attended && i < instance->master_count; i++)
            time = hw_later(time, hw_instance_edge(instance, instance->masters[i].link.last_write));
    }
    return time;
}

static SimTime allowance(const HwWorld *world, bool attended)
{
    uint64_t cycles = world->settings.progress_limit;
    if (!attended && cycles > DRAIN_CYCLES)
        cycles = DRAIN_CYCLES;
    SimTime time;
    return __builtin_mul_overflow(cycles, world->slowest_period, &time) ? SIM_NEVER : time;
}

// RTL takes some cycles to notice that it is idle, and a kernel may poll memory for ever. Neither
// is part of the run.
static SimTime end_of_work(const HwWorld *world)
{
    SimTime end = sim_last_work_time(world->obj.sim);
    for (const HwInstance *instance = world->first; instance; instance = instance->next)
        end = hw_later(end, hw_instance_last_transfer(instance));
    return end;
}

static SimTime on_idle(Simulation *sim, void *arg)
{
    HwWorld *world = arg;
    SimTime next = sim_next_time(sim);
    if (next == SIM_NEVER) { // ahead of the engine's deadlock report, since a hang tells more
        hw_world_conclude(world);
        if (sim_failed(sim))
            sim_print_processes(sim, sim_log(sim));
    }
    if (!world->first || next == SIM_NEVER)
        return 0;
    if (world->due_links && sim_ordinary_processes(sim) == 0)
        sim__may_have_ended(sim, end_of_work(world));
    if (next <= world->checked_until)
        return world->checked_until;

    bool attended = is_attended(world);
    SimTime allowed = allowance(world, attended);
    if (attended && next - sim_now(sim) >= allowed / 2)
        world->busy_until = next;
    SimTime progress = hw_later(last_progress(world, attended), sim_last_work_time(sim));
    SimTime reached = next / world->quantum * world->quantum;
    if (reached > progress && reached - progress >= allowed) {
        if (attended)
            hw_report_no_progress(world);
        return 0;
    }
    world->checked_until = hw_world_barrier(world, next) - 1;
    return world->checked_until;
}

void hw_world_note_poll(HwWorld *world)
{
    SimTime now = sim_now(world->obj.sim);
    if (now <= world->checked_until)
        return;
    world->checked_until = hw_world_barrier(world, now) - 1;
    SimTime progress = last_progress(world, true);
    // A timed or model kernel that waits for a later cycle will certainly get there.
    for (const HwInstance *instance = world->first; instance; instance = instance->next) {
        SimTime arrival = hw_instance_edge(instance, instance->arriving);
        if (instance->control.start && instance->level_kind != HW_LEVEL_RTL &&
            arrival > now + world->quantum && arrival != SIM_NEVER)
            progress = world->busy_until = arrival;
    }
    if (now > progress && now - progress >= allowance(world, true))
        hw_report_no_progress(world);
}

// ---- Being watched. At a pause or a dump of statistics, every level shows what has happened by
// then and no more. ----

uint64_t hw_world_barrier_cycle(const HwInstance *instance, SimTime time)
{
    SimTime barrier = hw_world_barrier(instance->world, time);
    SimTime look = hw_later(sim__next_look(instance->sim), time);
    return sim_clock_cycle_from(instance->clock, look < barrier ? look + 1 : barrier);
}

// A launched model otherwise moves its words without ever looking at the barrier.
static void pace_if_watched(HwInstance *instance)
{
    const Simulation *sim = instance->sim;
    bool is_watched = sim->stats_scheduled || (sim->stats_outputs && sim->pause_at != SIM_NEVER);
    instance->waits_for_edges = instance->in_lockstep || sim__may_look_unannounced(sim);
    for (HwPort *port = instance->ports; port < instance->ports + instance->port_count; port++) {
        port->checked |=
            instance->waits_for_edges || (is_watched && instance->level_kind == HW_LEVEL_MODEL);
        port->ring.readable = port->ring.writable = 0;
    }
}

static void rein_in(Simulation *sim, void *arg)
{
    const HwWorld *world = arg;
    for (HwInstance *instance = world->first; instance; instance = instance->next) {
        uint64_t barrier = hw_world_barrier_cycle(instance, sim_now(sim));
        if (barrier < instance->timed.barrier)
            instance->timed.barrier = barrier;
        instance->timed.quiet = 0;
        pace_if_watched(instance);
    }
}

// ---- The lifecycle ----

static void describe(SimObj *obj, SimConfig *config)
{
    const HwSettings *settings = &((HwWorld *)obj)->settings;
    sim_config_number(config, "stall_percent", settings->stall);
    sim_config_number(config, "progress_limit", settings->progress_limit);
}

static void pre_sim(SimObj *obj)
{
    for (const HwInstance *instance = ((HwWorld *)obj)->first; instance; instance = instance->next)
        hw_instance_take_period(instance); // a checkpoint may have set another
    if (((HwWorld *)obj)->requires_connections)
        hw_report_unconnected((HwWorld *)obj);
}

static void post_sim(SimObj *obj)
{
    if (sim_end(obj->sim) == SIM_END_NO_WORK)
        hw_report_leftovers((HwWorld *)obj);
}

static void on_end(Simulation *sim, void *arg)
{
    HwWorld *world = arg;
    uint64_t launches = 0, cycles = 0, instances = 0;
    for (const HwInstance *instance = world->first; instance; instance = instance->next) {
        instances++;
        launches += instance->launches;
        cycles += hw_instance_cycles(instance);
    }
    if (sim_end(sim) == SIM_END_NO_WORK)
        sim_set_end_time(sim, end_of_work(world));
    if (world->recorder)
        hw_recorder_finish(world->recorder);
    sim_result_add("launches", launches);
    sim_result_add("cycles", cycles);
    sim_result_add("instances", instances);
    if (world->settings.cosim)
        sim_result_add("compared", world->compared);
}

static void destroy(SimObj *obj)
{
    HwWorld *world = (HwWorld *)obj;
    if (world->recorder)
        hw_recorder_free(world->recorder);
}

static void checkpoint(SimObj *obj, SimArchive *archive)
{
    HwWorld *world = (HwWorld *)obj;
    SIM_ARCHIVE(archive, world, slowest_period);
    SIM_ARCHIVE(archive, world, last_access);
    SIM_ARCHIVE(archive, world, busy_until);
    SIM_ARCHIVE(archive, world, compared);
}

static const SimObjOps world_ops = {.type = "Hardware",
                                    .describe = describe,
                                    .pre_sim = pre_sim,
                                    .post_sim = post_sim,
                                    .checkpoint = checkpoint,
                                    .destroy = destroy};

HwWorld *hw_world_of(Simulation *sim)
{
    for (SimObj *obj = sim_objects(sim); obj; obj = obj->next)
        if (obj->ops == &world_ops)
            return (HwWorld *)obj;
    HwWorld *world = SIM_OBJ_NEW(HwWorld, sim, "hardware", &world_ops);
    if (!world)
        return NULL;
    const char *malformed = hw_settings_read(&world->settings);
    if (malformed)
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "%s has a malformed value", malformed);
    else if (world->settings.transfers || world->settings.profile)
        world->recorder = hw_recorder_new(world);
    sim->rein_in = rein_in;
    sim->rein_in_arg = world;
    sim_on_idle(sim, on_idle, world);
    sim_on_end(sim, on_end, world);
    return world;
}

void hw_world_add(HwWorld *world, HwInstance *instance)
{
    SimTime period = sim_clock_period(instance->clock);
    if (!world->first)
        world->quantum = period < SIM_SEC ? period * QUANTUM_CYCLES : period;
    world->slowest_period = hw_later(world->slowest_period, period);
    instance->number = world->instance_count++;
    *(world->first ? &world->last->next : &world->first) = instance;
    world->last = instance;
    pace_if_watched(instance);
    if (world->recorder)
        hw_recorder_add(world->recorder, instance);
    hw_world_note_name(world, instance->name);
}

void hw_world_note_name(const HwWorld *world, const char *name)
{
    if (world->settings.levels && strchr(world->settings.levels, '='))
        sim_result_add(sim_format(world->obj.sim, "instance:%s", name), 1);
}

void hw_require_connections(Simulation *sim)
{
    HwWorld *world = hw_world_of(sim);
    if (world)
        world->requires_connections = true;
}

const SimClock *hw_usable_clock(Simulation *sim, const char *owner, const SimClock *clock)
{
    if (clock && clock->obj.sim == sim)
        return clock;
    sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "%s needs a clock of its own simulation", owner);
    return sim_clock_new(sim, "none", SIM_NS);
}

SimEvent *hw_daemon_event(Simulation *sim, const char *description, SimFn fn, void *arg,
                          int priority)
{
    SimEvent *event = sim_event_new(sim, description, fn, arg);
    if (event) {
        sim_event_set_daemon(event, true);
        sim_event_set_transient(event);
        sim_event_set_priority(event, priority);
    }
    return event;
}

void hw_set_progress_limit(Simulation *sim, uint64_t cycles)
{
    HwWorld *world = hw_world_of(sim);
    if (world)
        world->settings.progress_limit = cycles;
}
