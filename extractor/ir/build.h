// Making ops. The builder folds constants, applies the rules of simplify.c and reuses equal ops, so
// every pass that rebuilds a region also cleans it.
#pragma once

#include "ir/logic.h"

typedef struct {
    Design *design;
    Region *region;
    Logic *logic;
    // New ops take these.
    SourcePos pos;
    const char *name;

    GHashTable *shared;     // ops without effects
    GHashTable *conditions; // a Formula, to the first op that computes it
    GHashTable *updates;    // a Variable, to its Update
    GPtrArray *update_order;
    GArray *exits;
} Builder;

// Starts on an empty region. builder_finish writes the SETs and GOTOs and drops unused ops.
void builder_start(Builder *b, Design *design, Region *region);
void builder_finish(Builder *b);

// The same for the body of a unit, whose operands have these widths.
void unit_start(Builder *b, Unit *unit, Op **operands, const unsigned *widths, unsigned count);
void unit_finish(Builder *b, Op *const *results, unsigned count);

// An op like `model`, with other operands and guard. NULL if its guard never holds and it has no
// result.
Op *build_like(Builder *b, const Op *model, Op *const *args, Op *guard);

Op *build_const(Builder *b, unsigned width, const mpz_t value); // modulo 2^width
Op *build_int(Builder *b, unsigned width, int64_t value);
Op *build_slice(Builder *b, Op *value, unsigned low, unsigned width);
Op *build_concat(Builder *b, Op *high, Op *low); // either may be NULL
// Extends or truncates.
Op *build_resize(Builder *b, Op *value, unsigned width, bool is_signed);
Op *build_not(Builder *b, Op *value);
Op *build_negate(Builder *b, Op *value);
// Arithmetic, logic, shifts and comparisons. The result of a multiply is as wide as `x`.
Op *build_binary(Builder *b, OpKind kind, Op *x, Op *y);
Op *build_multiply(Builder *b, OpKind kind, Op *x, Op *y, unsigned width);
Op *build_with_int(Builder *b, OpKind kind, Op *x, int64_t y);
Op *build_select(Builder *b, Op *condition, Op *if_true, Op *if_false);
Op *build_sign(Builder *b, Op *value);
// For conditions, where NULL means always.
Op *build_both(Builder *b, Op *x, Op *y);
Op *build_either(Builder *b, Op *x, Op *y);
Op *build_condition(Builder *b, Op *guard);

typedef struct {
    Op *condition, *value;
} Alternative;

// The value whose condition holds, as a balanced tree. At most one may hold, and if none does the
// result is any of them. Overwrites `alternatives`.
Op *build_choice(Builder *b, Alternative *alternatives, unsigned count);
// values[index], or any of them past the end.
Op *build_indexed(Builder *b, Op *index, Op *const *values, uint64_t count);

// `old`, with the bytes of `word` that a store's `mask` selects.
Op *build_masked(Builder *b, Op *old, Op *word, Op *mask);

Op *build_load(Builder *b, Memory *memory, Op *address, Op *guard);
void build_store(Builder *b, Memory *memory, Op *address, Op *word, Op *mask, Op *guard);
Op *build_unit(Builder *b, Unit *unit, unsigned width, Op *const *args, unsigned count, Op *guard);

// The variable's value when the iteration began.
Op *build_get(Builder *b, Variable *variable);
// A later assignment overrides an earlier one.
void build_set(Builder *b, Variable *variable, Op *value, Op *guard);
// Its value after the assignments so far, given that `guard` holds.
Op *build_current(Builder *b, Variable *variable, Op *guard);
void build_goto(Builder *b, Region *target, Op *guard);

// `value` without the selects at its top that `known` decides.
Op *build_given(Builder *b, Op *value, Formula known);

bool op_is_int(const Op *op, uint64_t value);
bool op_is_all_ones(const Op *op);
// The value of a constant, read as two's complement.
void op_signed_value(mpz_t result, const Op *op);

// For build.c: an equal but simpler op, or NULL.
Op *fold_constants(Builder *b, const Op *model, Op *const *args);
Op *simplify_op(Builder *b, const Op *model, Op *const *args);
Op *simplify_wiring(Builder *b, const Op *model, Op *const *args);

// Declares a big integer that is 0 at first and is freed at the end of its scope.
#define BIG(name)                                   \
    __attribute__((cleanup(big_clear))) mpz_t name; \
    mpz_init(name)

static inline void big_clear(mpz_t *big)
{
    mpz_clear(*big);
}
