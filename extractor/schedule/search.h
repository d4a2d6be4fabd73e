// Finds a region's best schedule.
#pragma once

#include "schedule/place.h"

typedef struct {
    unsigned interval; // cycles from one iteration to the next; the depth if it is not a loop
    unsigned depth;
    // Of a loop whose interval is above 1. The texts are interned, for the report.
    const char *limit, *advice;
    const Memory *recurrence_through; // the RAM whose stores and loads set the interval, if any
    Delay result_delay;               // of a unit's body
    bool misses_clock;                // some op is longer than the period
    SourcePos slow_pos;
} Outcome;

// Leaves the region scheduled, but for its units' instances. It may be a copy, which is how passes
// find out whether a change pays.
Outcome schedule_region(Design *design, Region *region, const Drivers *drivers,
                        const Liveness *liveness);

// Schedules the bodies of the design's units, which gives their latencies.
void schedule_units(Design *design);

// speed_up_loops.c: tries flattening, windows and forwarding on each loop, and keeps what makes it
// faster.
void speed_up_loops(Design *design);

// explain.c: fills in the outcome's account of what limits a loop.
void explain_limit(const Region *region, Limit limit, Outcome *outcome);

// bind.c: gives each unit op of a scheduled design its instance, and each port its pins.
void bind_design(Design *design);
// Whether two uses of one side, instance or stream can fall in the same cycle.
bool uses_collide(const Region *region, Logic *logic, const Op *a, const Op *b);

// verify.c: aborts if the region breaks a rule of schedule.h or of dependences.h.
void schedule_verify(const Design *design, const Region *region, const Liveness *liveness);
