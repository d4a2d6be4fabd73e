// When a clock's edges are, and the processes that sleep until one.
#include "clock.h"

#include <inttypes.h>
#include <string.h>

// Defined beside the calls that change clocks, so it is in just the programs that use one of them.
extern const bool sim__clock_control __attribute__((weak));

bool sim_clocks_may_change(void)
{
    return &sim__clock_control != NULL;
}

// ---- Conversions ----

// The last stretch whose member at `key` is at most `value`. That is nearly always the very last.
static const Stretch *find_stretch(const Clock *clock, size_t key, uint64_t value)
{
    size_t low = 0, high = clock->stretch_count;
    for (size_t probe = high - 1; low + 1 < high; probe = (low + high) / 2) {
        if (*(const uint64_t *)((const char *)&clock->stretches[probe] + key) <= value)
            low = probe;
        else
            high = probe;
    }
    return &clock->stretches[low];
}

SimTime sim_clock_find_edge(const SimClock *clock, uint64_t cycle)
{
    for (const Clock *each = clock_of(clock); each && cycle != SIM_NEVER; each = each->parent) {
        const Stretch *stretch = find_stretch(each, offsetof(Stretch, cycle), cycle);
        if (__builtin_mul_overflow(cycle - stretch->cycle, stretch->step, &cycle) ||
            __builtin_add_overflow(cycle, stretch->tick, &cycle))
            return SIM_NEVER;
    }
    return cycle;
}

uint64_t sim_clock_find_cycle(const SimClock *clock, SimTime time)
{
    const Clock *node = clock_of(clock);
    uint64_t tick = node->parent ? sim_clock_cycle_at(&node->parent->base, time) : time;
    const Stretch *stretch = find_stretch(node, offsetof(Stretch, tick), tick);
    uint64_t cycle = stretch->cycle + (tick - stretch->tick) / stretch->step;
    bool is_last = stretch == &node->stretches[node->stretch_count - 1];
    return is_last || cycle < stretch[1].cycle ? cycle : stretch[1].cycle - 1;
}

// The gate that stops a clock, or NULL.
static const Clock *shut_gate(const Clock *clock)
{
    while (clock && clock->stretches[clock->stretch_count - 1].tick != SIM_NEVER)
        clock = clock->parent;
    return clock;
}

bool sim_clock_is_running(const SimClock *clock)
{
    return clock->is_steady || !shut_gate(clock_of(clock));
}

const SimClock *sim_clock_domain(const SimClock *clock)
{
    const Clock *node = clock_of(clock);
    while (node->gated)
        node = node->parent;
    return &node->base;
}

// ---- Sleepers ----

static void describe_sleeper(const void *subject, FILE *out)
{
    const Clock *gate = shut_gate(subject);
    if (gate)
        fprintf(out, "for a clock edge of %s, which is %s", gate->gated->name,
                sim_power_state_name(sim_obj_power_state(gate->gated)));
    else
        fputs("for a time that never comes", out);
}

// As from sim_obj_clock, for an object that has none.
static __attribute__((cold)) void refuse_null_clock(void)
{
    static const char message[] = "cannot wait for a NULL clock; see sim_obj_set_clock";
    Simulation *sim = sim__running_simulation();
    if (!sim) {
        fprintf(stderr, "hwkit: error: %s\n", message);
        return;
    }
    sim_fail(sim, "%s", message);
    if (sim->current) // or a loop around the wait would spin
        sim_wait_until(sim, SIM_NEVER);
}

void sim_wait_until_cycle(const SimClock *clock, uint64_t cycle)
{
    if (!clock) {
        refuse_null_clock();
        return;
    }
    Simulation *sim = clock->obj.sim;
    SimProcess *self = sim->current;
    SimTime time;
    if (!clock->is_steady || __builtin_mul_overflow(cycle, clock->period, &time))
        time = sim_clock_find_edge(clock, cycle);
    if (time <= sim->queue.now)
        return;
    if (!self || !sim_clocks_may_change()) {
        sim_wait_until(sim, time);
        return;
    }
    if (time != SIM_NEVER) {
        if (agenda_try_skip_to(sim, &self->entry, time))
            return;
        agenda_add(sim, &self->entry, time);
    }
    process_note_wait(self, describe_sleeper, clock, NULL);
    self->plain_waiter.item = &cycle;
    self->awaits_edge = true;
    list_append(&clock_of(clock)->sleepers, &self->plain_waiter.link);
    sim__suspend(sim, self);
    list_remove(&self->plain_waiter.link);
    self->awaits_edge = false;
}

void sim_wait_cycles(const SimClock *clock, uint64_t cycles)
{
    if (!clock) {
        refuse_null_clock();
        return;
    }
    uint64_t cycle;
    if (cycles == 0)
        cycle = sim_clock_cycle_from(clock, sim_now(clock->obj.sim));
    else if (__builtin_add_overflow(sim_clock_cycle(clock), cycles, &cycle))
        cycle = UINT64_MAX;
    sim_wait_until_cycle(clock, cycle);
}

static void move_sleepers(Clock *clock)
{
    Simulation *sim = clock->base.obj.sim;
    for (Link *link = clock->sleepers.next; link != &clock->sleepers; link = link->next) {
        Waiter *waiter = CONTAINER_OF(link, Waiter, link);
        QueueEntry *entry = &plain_waiter_process(waiter)->entry;
        SimTime time = sim_clock_edge(&clock->base, *(const uint64_t *)waiter->item);
        if (queue_holds(entry) && entry->time != time)
            agenda_remove(sim, entry);
        if (!queue_holds(entry) && time != SIM_NEVER && time >= sim->queue.now)
            agenda_add(sim, entry, time);
    }
}

// ---- Changes ----

static bool reserve_stretches(Clock *clock, size_t count)
{
    if (count <= clock->stretch_capacity)
        return true;
    Stretch *stretches =
        sim__enlarge(clock->base.obj.sim, clock->stretches,
                     clock->stretch_count * sizeof *stretches, 2 * count * sizeof *stretches);
    if (!stretches)
        return false;
    clock->stretches = stretches;
    clock->stretch_capacity = 2 * count;
    return true;
}

static void derive_period(Clock *clock)
{
    const SimClock *parent = clock->parent ? &clock->parent->base : NULL;
    uint64_t step = clock->stretches[clock->stretch_count - 1].step;
    clock->base.is_steady = clock->stretch_count == 1 && (!parent || parent->is_steady);
    if (__builtin_mul_overflow(step, parent ? parent->period : 1, &clock->base.period)) {
        sim_fail(clock->base.obj.sim, "the period of clock '%s' is longer than all time",
                 clock->base.obj.name);
        clock->base.period = SIM_NEVER;
    }
}

static void retime(Clock *top)
{
    for (Clock *clock = top; clock; clock = clock_next_under(top, clock)) {
        derive_period(clock);
        move_sleepers(clock);
    }
}

void sim__clock_continue_as(Clock *clock, Stretch stretch)
{
    if (!reserve_stretches(clock, clock->stretch_count + 1))
        return;
    clock->stretch_count -= clock->stretches[clock->stretch_count - 1].cycle == stretch.cycle;
    clock->stretches[clock->stretch_count++] = stretch;
    retime(clock);
}

void sim__clock_announce(Clock *top)
{
    for (Clock *clock = top; clock; clock = clock_next_under(top, clock)) {
        SimObj *obj = clock->gated;
        if (obj && obj->ops->clock_changed)
            obj->ops->clock_changed(obj);
        SIM_PROBE_NOTIFY(&clock->probe,
                         &(SimPowerChange){clock->base.period, sim_clock_voltage(&clock->base),
                                           obj ? sim_obj_power_state(obj) : SIM_POWER_ON});
    }
}

// ---- Checkpoints ----

static bool history_valid(const Clock *clock)
{
    const Stretch *stretches = clock->stretches;
    bool valid = stretches->cycle == 0 && stretches->tick == 0 && stretches->step > 0;
    for (const Stretch *each = stretches + 1; each < stretches + clock->stretch_count; each++)
        valid = valid && each->cycle > each[-1].cycle && each->tick > each[-1].tick &&
                each->step > 0 && (clock->gated || each->tick != SIM_NEVER);
    return valid;
}

static void load_history(Clock *clock, SimArchive *archive, const void *bytes, size_t size)
{
    size_t count = size / sizeof(Stretch);
    if (count == 0 || size % sizeof(Stretch)) {
        sim_archive_refuse(archive, "the clock's history has %zu bytes", size);
    } else if (reserve_stretches(clock, count)) {
        memcpy(clock->stretches, bytes, size);
        clock->stretch_count = count;
        if (!history_valid(clock) || (!sim_clocks_may_change() && count > 1)) {
            sim_archive_refuse(archive, "this program cannot have given the clock its history");
            clock->stretches[0] = (Stretch){.step = 1};
            clock->stretch_count = 1;
        }
        retime(clock);
    }
}

void sim__clock_checkpoint(SimObj *obj, SimArchive *archive)
{
    Clock *clock = (Clock *)obj;
    sim_archive_require(archive, "parent", "%s", clock->parent ? clock->parent->base.obj.name : "");
    if (clock->parent || !sim_clocks_may_change())
        sim_archive_require(archive, clock->parent ? "divider" : "period", "%" PRIu64,
                            clock->stretches->step);
    const void *bytes = clock->stretches;
    size_t size = clock->stretch_count * sizeof(Stretch);
    sim_archive_view(archive, "history", &bytes, &size);
    if (sim_archive_loading(archive) && !sim_archive_failed(archive))
        load_history(clock, archive, bytes, size);
    SIM_ARCHIVE(archive, clock, volts);
    if (clock->dvfs)
        sim__dvfs_checkpoint(clock->dvfs, archive);
}

// ---- Making one ----

static void print_change(const SimProbe *probe, const void *data, FILE *out)
{
    (void)probe;
    const SimPowerChange *change = data;
    fprintf(out, "%s, period %s, %g V", sim_power_state_name(change->state),
            sim_time_text(change->period).text, change->volts);
}

bool sim__clock_init(Clock *clock, Simulation *sim, const char *name, const SimObjOps *ops,
                     Clock *parent, uint64_t step)
{
    static const SimProbeFormat format = {.print = print_change};
    sim_obj_init(&clock->base.obj, sim, name, ops);
    sim_probe_init(&clock->probe, &clock->base.obj, "change");
    sim_probe_set_format(&clock->probe, &format);
    list_init(&clock->sleepers);
    clock->source = parent ? parent->source : clock;
    clock->parent = parent;
    clock->volts = 1;
    if (!reserve_stretches(clock, 1))
        return false;
    clock->stretches[clock->stretch_count++] = (Stretch){.step = step};
    if (parent) {
        *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = clock;
        parent->last_child = clock;
    }
    derive_period(clock);
    return true;
}

static double period_of(void *clock)
{
    return (double)sim_clock_period(clock);
}

static void reg_stats(SimObj *obj)
{
    sim_stat_formula(obj, "clock", "Tick", "Present period", period_of, obj);
    if (((Clock *)obj)->dvfs)
        sim__dvfs_reg_stats((Clock *)obj);
}

static void describe(SimObj *obj, SimConfig *config)
{
    const Clock *clock = (Clock *)obj;
    sim_config_number(config, "period_ps", clock->base.period);
    sim_config_real(config, "volts", sim_clock_voltage(&clock->base));
    if (clock->parent) {
        sim_config_text(config, "parent", clock->parent->base.obj.name);
        sim_config_number(config, "divider", clock->stretches->step);
    }
    if (clock->voltage)
        sim_config_text(config, "voltage_domain", ((const SimObj *)clock->voltage)->name);
    if (clock->dvfs)
        sim__dvfs_describe(clock, config);
}

static SimClock *clock_new(Simulation *sim, const char *name, Clock *parent, uint64_t step)
{
    static const SimObjOps ops = {.type = "SimClock",
                                  .describe = describe,
                                  .reg_views = reg_stats,
                                  .checkpoint = sim__clock_checkpoint};
    if (step == 0) {
        sim_fail(sim, "clock '%s' needs a %s", name,
                 parent ? "divider of at least 1" : "period of at least 1 ps");
        step = 1; // callers go on to divide by it before the run reports the failure
    }
    Clock *clock = sim_alloc(sim, sizeof *clock);
    return clock && sim__clock_init(clock, sim, name, &ops, parent, step) ? &clock->base : NULL;
}

SimClock *sim_clock_new(Simulation *sim, const char *name, SimTime period)
{
    return clock_new(sim, name, NULL, period);
}

SimClock *sim_clock_new_derived(const SimClock *parent, const char *name, uint64_t divider)
{
    return clock_new(parent->obj.sim, name, clock_of(parent), divider);
}
