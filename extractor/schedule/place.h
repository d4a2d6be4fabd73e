// Places a region's ops in stages, for one initiation interval.
#pragma once

#include "ir/delay.h"
#include "schedule/dependences.h"

// Why an interval failed.
typedef struct {
    enum { LIMIT_NONE, LIMIT_RESOURCE, LIMIT_RECURRENCE, LIMIT_REQUEST } kind;
    const Op *from, *to; // an op that found no room; or the two ends of a dependence
} Limit;

typedef struct {
    unsigned ii;         // 0 for no overlap
    bool bypass;         // a GET may take its value from the SET of the same cycle
    unsigned unit_scale; // each unit has so many times the instances that its ops strictly need
} Attempt;

typedef struct Placer Placer;

Placer *placer_new(const Design *design, Region *region, const Drivers *drivers,
                   const Liveness *liveness);
void placer_free(Placer *placer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Placer, placer_free)

bool placer_can_overlap(const Placer *placer);
// The interval below which RAM ports or streams are too few.
unsigned placer_least_ii(const Placer *placer, Limit *limit);
// On success, writes the stages, the RAM sides, `depth` and `ii` into the region.
bool placer_try(Placer *placer, Attempt attempt, Limit *limit);
// Drops the guards of loads and units that the last success did not wait for or does not need.
void placer_commit(Placer *placer);
// In the last success: an op that is too slow even with a cycle to itself, or NULL.
const Op *placer_too_slow(const Placer *placer);
// In the last success: when the op's result is ready in its stage.
Delay placer_arrival(const Placer *placer, const Op *op);
