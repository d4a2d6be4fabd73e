// Values as sums of multiples of other values, and what that says of two addresses.
#pragma once

#include "ir/ir.h"

enum { MAX_AFFINE_TERMS = 6 };

typedef struct {
    const Op *atom; // read as unsigned
    uint64_t factor;
} AffineTerm;

// The value is congruent to the constant plus the terms, modulo 2^bits.
typedef struct {
    AffineTerm terms[MAX_AFFINE_TERMS]; // by the atom's id
    unsigned count, bits;
    uint64_t constant;
} Affine;

Affine affine_of(const Op *op);
// Whether `a` is `b` plus a constant in all of `bits` bits. The constant is given as signed.
bool affine_offset(const Affine *a, const Affine *b, unsigned bits, int64_t *offset);
// The most that an atom can be, up to UINT32_MAX.
uint64_t atom_maximum(const Op *atom);
// The most that the form can be, if it cannot wrap in `bits` bits; otherwise UINT64_MAX.
uint64_t affine_maximum(const Affine *form, unsigned bits);
// Whether the two can be equal within one iteration.
bool affine_may_equal(const Affine *a, const Affine *b);

// How a loop's variables change from one iteration to the next.
typedef struct Steps Steps;

Steps *steps_new(const Region *loop);
void steps_free(Steps *steps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steps, steps_free)

// Whether the value is the same in every iteration.
bool steps_keep(const Steps *steps, const Op *op);

// If the value grows by a constant in each iteration, gives that, and returns in how many low bits
// it does so even when counters wrap. Otherwise returns 0.
unsigned affine_stride(const Steps *steps, const Affine *value, int64_t *stride);

enum { FAR_APART = 1024 };

// The fewest iterations after which `later` can equal what `earlier` was: 1 to FAR_APART.
unsigned affine_distance(const Steps *steps, const Affine *earlier, const Affine *later);

// HAZARD_* for an access that follows another, or 0 for two loads.
unsigned hazard_between(const Op *earlier, const Op *later);
