// What a statistic is made of.
#pragma once

#include "simulation.h"

typedef enum {
    STAT_COUNTERS,
    STAT_REAL,
    STAT_VIEW,
    STAT_TOTAL,
    STAT_FORMULA,
    STAT_RATIO,
    STAT_DISTRIBUTION,
    STAT_HISTOGRAM,
} StatKind;

// It holds no pointer, so a checkpoint copies it whole.
typedef struct {
    double low, high, bucket_size; // `high` is a distribution's inclusive end
    uint64_t count, underflows, overflows;
    double first; // the sums are of distances from it, which keeps them precise
    double sum, squares;
    double logs, min, max;
    uint64_t buckets[];
} Samples;

// What a running total was at the last reset.
typedef union {
    uint64_t count; // of a view
    double amount;
} Baseline;

struct SimStat {
    SimStat *next; // of the same owner, in a ring: the owner holds the last
    SimObj *owner;
    const char *name, *unit, *description;
    StatKind kind;
    bool is_vector;
    size_t size;
    const char **labels; // or NULL
    union {
        uint64_t *counters;
        double *real;
        const uint64_t *viewed;
        struct {
            union {
                SimStatFn fn;
                SimStatItemFn item_fn; // of a vector
            };
            void *arg;
        };
        struct {
            const SimStat *numerator, *denominator;
        };
        Samples *samples;
    };
    Baseline baselines[]; // of a view or a total
};

static inline SimStat *stat_first(const SimObj *owner)
{
    return owner->engine->stats ? owner->engine->stats->next : NULL;
}

static inline SimStat *stat_next(const SimStat *stat)
{
    return stat == stat->owner->engine->stats ? NULL : stat->next;
}

static inline bool stat_has_samples(const SimStat *stat)
{
    return stat->kind == STAT_DISTRIBUTION || stat->kind == STAT_HISTOGRAM;
}

// stats.c: registers a statistic of `size` items. NULL, with the run failed, if it cannot be.
SimStat *sim__stat_new(SimObj *owner, StatKind kind, const char *name, const char *unit,
                       const char *description, size_t size);
// stats.c: calls the reg_views hooks that are due.
void sim__stats_complete(Simulation *sim);
// stats.c: what a view or a total stands at, counted from the start.
Baseline sim__stat_reading(const SimStat *stat, size_t index);

// The library's own names for the calls of stats_access.c.
SimStat *sim__stat_find(Simulation *sim, const char *name);
void sim__stats_reset(Simulation *sim);
void sim__stats_dump(Simulation *sim);
void sim__stats_print(Simulation *sim, FILE *out, SimStatsFormat format);

// stats_samples.c
void sim__samples_reset(SimStat *stat);

// stats_dump.c, stats_text.c and stats_json.c
void sim__root_reg_views(SimObj *root);
void sim__stats_print_text(Simulation *sim, FILE *out);
void sim__stats_print_json(Simulation *sim, FILE *out);

// stats_state.c: a copy of all state, to be freed by sim_dealloc. NULL if memory ran out.
// Returning to it leaves only totals as they stand, since those may follow the time.
typedef struct StatsSnapshot StatsSnapshot;
StatsSnapshot *sim__stats_snapshot(Simulation *sim);
void sim__stats_return_to(const StatsSnapshot *snapshot);
// stats_state.c: saves all statistics, or loads them once the time and the objects are loaded.
void sim__stats_checkpoint(Simulation *sim, SimArchive *archive);
