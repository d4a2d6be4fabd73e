// The orderings that a region's schedule must keep, beside those of operands.
#pragma once

#include "ir/liveness.h"
#include "ir/logic.h"

// stage(to) + distance * ii >= stage(from) + latency
typedef struct {
    Op *from, *to;
    unsigned latency;
    unsigned distance; // in iterations; if not 0, it binds only when they overlap
} Dependence;

typedef struct {
    GArray *within;  // of Dependence, sorted by `to`
    unsigned *first; // by op id: where those into it begin in `within`; one more at the end
    GArray *across;  // of Dependence
    Op **set_of;     // by the id of a GET: the SET of its variable, or NULL
    bool can_overlap;
} Dependences;

Dependences *dependences_new(const Design *design, const Region *region, const Liveness *liveness,
                             Logic *logic);
void dependences_free(Dependences *dependences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dependences, dependences_free)

// Whether `to` depends on `from` within an iteration, by any path.
bool dependences_lead(const Dependences *dependences, const Region *region, const Op *from,
                      const Op *to);

// Whether two ops use the same RAM, unit, stream or strobe.
bool same_resource(const Op *a, const Op *b);
bool uses_resource(const Op *op);
// For how many cycles it keeps other ops off its resource.
unsigned op_occupancy(const Op *op);
// Whether it can keep its stage waiting.
bool op_blocks(const Op *op);
