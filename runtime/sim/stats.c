// Registering, reading and resetting statistics. All but samples live in their owner, so counting
// is a plain increment there.
#include "stats.h"

#include "run.h"

#include <math.h>
#include <string.h>

enum { MAX_ITEMS = 1 << 24 };

static SimStat *find_in(const SimObj *owner, const char *name)
{
    SimStat *stat = stat_first(owner);
    while (stat && strcmp(stat->name, name) != 0)
        stat = stat_next(stat);
    return stat;
}

static bool may_register(SimObj *owner, const char *name, size_t size)
{
    if (!name || !*name)
        sim_fail(owner->sim, "a statistic of '%s' has no name", owner->name);
    else if (find_in(owner, name))
        sim_fail(owner->sim, "'%s' already has a statistic '%s'", owner->name, name);
    else if (size == 0 || size > MAX_ITEMS)
        sim_fail(owner->sim, "statistic '%s' of '%s' needs from 1 to %d items or buckets", name,
                 owner->name, MAX_ITEMS);
    else
        return true;
    return false;
}

// Copies `text` to `*place` and moves that past it.
static const char *pack(char **place, const char *text)
{
    const char *copy = *place;
    *place = stpcpy(*place, text) + 1;
    return copy;
}

SimStat *sim__stat_new(SimObj *owner, StatKind kind, const char *name, const char *unit,
                       const char *description, size_t size)
{
    if (!may_register(owner, name, size))
        return NULL;
    unit = unit ? unit : "";
    description = description ? description : "";
    size_t baselines = kind == STAT_VIEW || kind == STAT_TOTAL ? size : 0;
    size_t head = sizeof(SimStat) + baselines * sizeof(Baseline);
    SimStat *stat =
        sim_alloc(owner->sim, head + strlen(name) + strlen(unit) + strlen(description) + 3);
    if (!stat)
        return NULL;
    *stat = (SimStat){.owner = owner, .kind = kind, .size = size};
    char *texts = (char *)stat + head;
    stat->name = pack(&texts, name);
    stat->unit = pack(&texts, unit);
    stat->description = pack(&texts, description);

    SimStat *last = owner->engine->stats ? owner->engine->stats : stat;
    stat->next = last->next;
    last->next = stat;
    return owner->engine->stats = stat;
}

// `source` says whether the caller gave what the statistic is read from.
static SimStat *new_read(SimObj *owner, StatKind kind, const char *name, const char *unit,
                         const char *description, bool source, size_t size)
{
    if (source)
        return sim__stat_new(owner, kind, name, unit, description, size);
    sim_fail(owner->sim, "statistic '%s' of '%s' was given NULL to read from", name ? name : "",
             owner->name);
    return NULL;
}

static SimStat *as_vector(SimStat *stat, const char *const *labels)
{
    stat->is_vector = true;
    Simulation *sim = stat->owner->sim;
    const char **copies = labels ? sim_alloc(sim, stat->size * sizeof *copies) : NULL;
    for (size_t i = 0; copies && i < stat->size; i++) {
        copies[i] = labels[i] ? sim_format(sim, "%s", labels[i]) : sim_format(sim, "%zu", i);
        if (!copies[i])
            return stat;
    }
    stat->labels = copies;
    return stat;
}

SimStat *sim_stat_scalar(SimObj *owner, const char *name, const char *unit, const char *description,
                         uint64_t *counter)
{
    SimStat *stat = new_read(owner, STAT_COUNTERS, name, unit, description, counter, 1);
    if (stat)
        stat->counters = counter;
    return stat;
}

SimStat *sim_stat_real(SimObj *owner, const char *name, const char *unit, const char *description,
                       double *value)
{
    SimStat *stat = new_read(owner, STAT_REAL, name, unit, description, value, 1);
    if (stat)
        stat->real = value;
    return stat;
}

SimStat *sim_stat_vector(SimObj *owner, const char *name, const char *unit, const char *description,
                         uint64_t *counters, size_t size, const char *const *labels)
{
    SimStat *stat = new_read(owner, STAT_COUNTERS, name, unit, description, counters, size);
    if (!stat)
        return NULL;
    stat->counters = counters;
    return as_vector(stat, labels);
}

SimStat *sim_stat_view(SimObj *owner, const char *name, const char *unit, const char *description,
                       const uint64_t *total)
{
    SimStat *stat = new_read(owner, STAT_VIEW, name, unit, description, total, 1);
    if (stat)
        stat->viewed = total;
    return stat;
}

static SimStat *new_computed(SimObj *owner, StatKind kind, const char *name, const char *unit,
                             const char *description, SimStatFn fn, void *arg)
{
    SimStat *stat = new_read(owner, kind, name, unit, description, fn, 1);
    if (stat) {
        stat->fn = fn;
        stat->arg = arg;
    }
    return stat;
}

static SimStat *new_computed_vector(SimObj *owner, StatKind kind, const char *name,
                                    const char *unit, const char *description, SimStatItemFn fn,
                                    void *arg, size_t size, const char *const *labels)
{
    SimStat *stat = new_read(owner, kind, name, unit, description, fn, size);
    if (!stat)
        return NULL;
    stat->item_fn = fn;
    stat->arg = arg;
    return as_vector(stat, labels);
}

SimStat *sim_stat_total(SimObj *owner, const char *name, const char *unit, const char *description,
                        SimStatFn total, void *arg)
{
    return new_computed(owner, STAT_TOTAL, name, unit, description, total, arg);
}

SimStat *sim_stat_totals(SimObj *owner, const char *name, const char *unit, const char *description,
                         SimStatItemFn total, void *arg, size_t size, const char *const *labels)
{
    return new_computed_vector(owner, STAT_TOTAL, name, unit, description, total, arg, size,
                               labels);
}

SimStat *sim_stat_formula(SimObj *owner, const char *name, const char *unit,
                          const char *description, SimStatFn formula, void *arg)
{
    return new_computed(owner, STAT_FORMULA, name, unit, description, formula, arg);
}

SimStat *sim_stat_formulas(SimObj *owner, const char *name, const char *unit,
                           const char *description, SimStatItemFn formula, void *arg, size_t size,
                           const char *const *labels)
{
    return new_computed_vector(owner, STAT_FORMULA, name, unit, description, formula, arg, size,
                               labels);
}

SimStat *sim_stat_ratio(SimObj *owner, const char *name, const char *unit, const char *description,
                        const SimStat *numerator, const SimStat *denominator)
{
    SimStat *stat =
        new_read(owner, STAT_RATIO, name, unit, description, numerator && denominator, 1);
    if (stat) {
        stat->numerator = numerator;
        stat->denominator = denominator;
    }
    return stat;
}

static void register_views(SimObj *obj)
{
    if (obj->engine->has_views || !obj->ops->reg_views)
        return;
    obj->engine->has_views = true;
    obj->ops->reg_views(obj);
}

void sim__stats_complete(Simulation *sim)
{
    for (SimObj *obj = &sim->root; obj != sim->awaiting[PHASE_REG_STATS]; obj = object_after(obj))
        register_views(obj);
}

// ---- Reading ----

static SimStat *find_complete(SimObj *obj, const char *name)
{
    if (!obj)
        return NULL;
    register_views(obj);
    return find_in(obj, name);
}

// Both an object's name and a statistic's may hold dots.
SimStat *sim__stat_find(Simulation *sim, const char *name)
{
    sim_instantiate(sim);
    SimStat *stat = find_complete(&sim->root, name);
    for (const char *dot = name; !stat && (dot = strchr(dot, '.')); dot++)
        stat = find_complete(sim__obj_find_prefix(sim, name, (size_t)(dot - name)), dot + 1);
    return stat;
}

static double compute(const SimStat *stat, size_t index)
{
    return stat->is_vector ? stat->item_fn(stat->arg, index) : stat->fn(stat->arg);
}

Baseline sim__stat_reading(const SimStat *stat, size_t index)
{
    return stat->kind == STAT_VIEW ? (Baseline){.count = *stat->viewed}
                                   : (Baseline){.amount = compute(stat, index)};
}

double sim_stat_item(const SimStat *stat, size_t index)
{
    if (index >= sim_stat_size(stat))
        return NAN;
    switch (stat->kind) {
    case STAT_COUNTERS: return (double)stat->counters[index];
    case STAT_REAL: return *stat->real;
    case STAT_VIEW: return (double)(*stat->viewed - stat->baselines[0].count);
    case STAT_TOTAL: return compute(stat, index) - stat->baselines[index].amount;
    case STAT_FORMULA: return compute(stat, index);
    case STAT_RATIO: return sim_stat_value(stat->numerator) / sim_stat_value(stat->denominator);
    case STAT_DISTRIBUTION:
    case STAT_HISTOGRAM: return (double)stat->samples->buckets[index];
    }
    return NAN;
}

size_t sim_stat_size(const SimStat *stat)
{
    return stat ? stat->size : 0;
}

double sim_stat_value(const SimStat *stat)
{
    if (!stat)
        return NAN;
    if (stat_has_samples(stat))
        return sim_stat_summary(stat).mean;
    double total = 0;
    for (size_t i = 0; i < stat->size; i++)
        total += sim_stat_item(stat, i);
    return total;
}

// ---- Resetting ----

static void reset(SimStat *stat)
{
    switch (stat->kind) {
    case STAT_COUNTERS: memset(stat->counters, 0, stat->size * sizeof *stat->counters); break;
    case STAT_REAL: *stat->real = 0; break;
    case STAT_VIEW:
    case STAT_TOTAL:
        for (size_t i = 0; i < stat->size; i++)
            stat->baselines[i] = sim__stat_reading(stat, i);
        break;
    case STAT_FORMULA:
    case STAT_RATIO: break;
    case STAT_DISTRIBUTION:
    case STAT_HISTOGRAM: sim__samples_reset(stat); break;
    }
}

void sim__stats_reset(Simulation *sim)
{
    sim_instantiate(sim);
    sim__stats_complete(sim);
    for (SimObj *obj = &sim->root; obj; obj = object_after(obj))
        for (SimStat *stat = stat_first(obj); stat; stat = stat_next(stat))
            reset(stat);
    if (sim->in_reset_hooks)
        return;
    sim->in_reset_hooks = true;
    for (SimObj *obj = sim->first_object; obj != sim->awaiting[PHASE_REG_STATS]; obj = obj->next)
        if (obj->ops->reset_stats)
            obj->ops->reset_stats(obj);
    sim->in_reset_hooks = false;
}
