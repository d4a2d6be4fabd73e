// What place.c shares with its reservation table and its timing of chained ops.
#pragma once

#include "schedule/place.h"
#include "schedule/schedule.h"

typedef struct {
    Delay arrival;  // of the result, in its first stage
    bool is_fickle; // the result can change while its stage stalls
    // If the result comes from a LUT that has inputs to spare: how many it uses, and when they
    // arrive.
    unsigned lut_inputs;
    Delay lut_start;
    // A sum's lowest bit is ready this much sooner, and each next bit one carry later.
    unsigned head_start_ps;
} Timing;

typedef struct Resource Resource;

typedef struct {
    Timing timing;
    Delay delay;
    uint64_t height;
    Resource *resource;
    Op *next_in_slot;
    bool is_guarded; // a load or unit whose guard is there in time
    bool shares_slot;
    bool has_several_users;
    // The lower bound from other iterations.
    unsigned least_stage, raises;
    const Op *raised_by;
    unsigned raised_across; // iterations
    Delay least_arrival;
} Node;

struct Resource {
    GPtrArray *ops;
    unsigned demand; // slots that its ops need at least
    unsigned lanes;
    GPtrArray *slots; // the first op in each, by slot * lanes + lane
};

struct Placer {
    const Design *design;
    Region *region;
    const Drivers *drivers;
    Logic *logic;
    Dependences *dependences;
    Node *nodes;
    GPtrArray *order, *resources;
    Attempt attempt;
};

static inline Node *node_of(const Placer *placer, const Op *op)
{
    return &placer->nodes[op->id];
}

static inline bool guard_is_optional(const Op *op)
{
    return op->kind == OP_LOAD || op->kind == OP_UNIT;
}

static inline unsigned required_inputs(const Op *op)
{
    return op->arg_count + (op->guard && !guard_is_optional(op));
}

// reservations.c
void resource_free(void *data);
void join_resource(Placer *placer, Op *op);
void clear_table(Placer *placer);
bool reserve(Placer *placer, Op *op);

// chaining.c
// When the op's work would end in its present stage. The carries of chained sums ripple together,
// also through bitwise logic.
Timing time_op(const Placer *placer, const Op *op);
bool starts_from_registers(const Placer *placer, const Op *op);
bool guard_arrives(const Placer *placer, const Op *op);
