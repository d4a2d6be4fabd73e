// The state of all statistics: copies of it in memory, and in a checkpoint.
#include "run.h"
#include "stats.h"

#include <math.h>
#include <string.h>

typedef struct {
    void *place;
    size_t size;
} Bytes;

struct StatsSnapshot {
    size_t count;
    SimStat *stats[]; // their states follow, in the same order
};

static Bytes state_of(SimStat *stat)
{
    switch (stat->kind) {
    case STAT_COUNTERS: return (Bytes){stat->counters, stat->size * sizeof *stat->counters};
    case STAT_REAL: return (Bytes){stat->real, sizeof *stat->real};
    case STAT_VIEW:
    case STAT_TOTAL: return (Bytes){stat->baselines, stat->size * sizeof *stat->baselines};
    case STAT_DISTRIBUTION:
    case STAT_HISTOGRAM:
        return (Bytes){stat->samples, sizeof *stat->samples + stat->size * sizeof(uint64_t)};
    case STAT_FORMULA:
    case STAT_RATIO: break;
    }
    return (Bytes){stat, 0};
}

// Turns a view's baseline into its value, and back.
static void flip_view(SimStat *stat)
{
    if (stat->kind == STAT_VIEW)
        stat->baselines[0].count = *stat->viewed - stat->baselines[0].count;
}

StatsSnapshot *sim__stats_snapshot(Simulation *sim)
{
    size_t count = 0, size = 0;
    for (SimObj *obj = &sim->root; obj; obj = object_after(obj))
        for (SimStat *stat = stat_first(obj); stat; stat = stat_next(stat), count++)
            size += sizeof(SimStat *) + state_of(stat).size;
    StatsSnapshot *snapshot = sim_alloc(sim, sizeof *snapshot + size);
    if (!snapshot)
        return NULL;
    char *contents = (char *)(snapshot->stats + count);
    for (SimObj *obj = &sim->root; obj; obj = object_after(obj)) {
        for (SimStat *stat = stat_first(obj); stat; stat = stat_next(stat)) {
            snapshot->stats[snapshot->count++] = stat;
            flip_view(stat);
            contents = mempcpy(contents, state_of(stat).place, state_of(stat).size);
            flip_view(stat);
        }
    }
    return snapshot;
}

void sim__stats_return_to(const StatsSnapshot *snapshot)
{
    const char *contents = (const char *)(snapshot->stats + snapshot->count);
    for (size_t i = 0; i < snapshot->count; i++) {
        Bytes state = state_of(snapshot->stats[i]);
        memcpy(state.place, contents, state.size);
        flip_view(snapshot->stats[i]);
        contents += state.size;
    }
}

// ---- Checkpoints ----

// A running total need not be saved by its owner: the baseline moves by as much as the total
// differs after loading.
static void archive_totals(SimArchive *archive, SimStat *stat)
{
    struct {
        Baseline reading, baseline;
    } *items = sim_alloc(stat->owner->sim, stat->size * sizeof *items);
    for (size_t i = 0; items && i < stat->size; i++) {
        items[i].reading = sim__stat_reading(stat, i);
        items[i].baseline = stat->baselines[i];
    }
    if (items)
        sim_archive_bytes(archive, stat->name, items, stat->size * sizeof *items);
    for (size_t i = 0; items && sim_archive_loading(archive) && i < stat->size; i++) {
        Baseline now = sim__stat_reading(stat, i), *baseline = &stat->baselines[i];
        if (stat->kind == STAT_VIEW)
            baseline->count = items[i].baseline.count + (now.count - items[i].reading.count);
        else
            baseline->amount = items[i].baseline.amount + (now.amount - items[i].reading.amount);
    }
    sim_dealloc(items);
}

static void archive_samples(SimArchive *archive, SimStat *stat)
{
    Samples *samples = stat->samples;
    const Samples before = *samples;
    sim_archive_bytes(archive, stat->name, samples, state_of(stat).size);
    size_t lower_half = stat->size / 2;
    bool fits = stat->kind == STAT_DISTRIBUTION
                    ? samples->low == before.low && samples->high == before.high &&
                          samples->bucket_size == before.bucket_size
                    : samples->bucket_size >= 1 && samples->bucket_size < 1e200 &&
                          (samples->low == 0 ||
                           samples->low == -(double)lower_half * samples->bucket_size) &&
                          fabs(samples->logs) <= 1100 * (double)samples->count;
    if (!fits) {
        *samples = before;
        sim_archive_refuse(archive, "the statistic '%s' has other buckets", stat->name);
    }
}

static void archive_stat(SimArchive *archive, SimStat *stat)
{
    Bytes state = state_of(stat);
    if (state.size == 0 || !sim_archive_has(archive, stat->name))
        return;
    if (stat_has_samples(stat))
        archive_samples(archive, stat);
    else if (stat->kind == STAT_VIEW || stat->kind == STAT_TOTAL)
        archive_totals(archive, stat);
    else
        sim_archive_bytes(archive, stat->name, state.place, state.size);
}

void sim__stats_checkpoint(Simulation *sim, SimArchive *archive)
{
    sim__stats_complete(sim);
    for (SimObj *obj = &sim->root; obj; obj = object_after(obj)) {
        if (!obj->engine->stats || !sim_archive_enter(archive, sim__obj_label(obj), true))
            continue;
        for (SimStat *stat = stat_first(obj); stat; stat = stat_next(stat))
            archive_stat(archive, stat);
        sim_archive_leave(archive);
    }
}
