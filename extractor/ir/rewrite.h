// The frame of every pass: a region is rebuilt op by op, and the pass replaces the ops it wants to.
#pragma once

#include "ir/build.h"

typedef struct {
    Builder builder;
    GPtrArray *old_ops;
    Op **new_of; // by the id of an old op
} Rewriter;

// Empties the region; `old_ops` lives until rewriter_finish.
void rewriter_start(Rewriter *rewriter, Design *design, Region *region);
void rewriter_finish(Rewriter *rewriter);
// Builds `old` again from its new operands.
Op *rewriter_copy(Rewriter *rewriter, const Op *old);
// The same, with `guard` added to its own.
Op *rewriter_copy_under(Rewriter *rewriter, const Op *old, Op *guard);

static inline Op *rewritten(const Rewriter *rewriter, const Op *old)
{
    return old ? rewriter->new_of[old->id] : NULL;
}

// Returns what stands for `old`: NULL if it has no result.
typedef Op *Rule(Rewriter *rewriter, const Op *old, void *context);

// Applies `rule` to each old op in order. Without one, the ops are copied.
void rewriter_run(Rewriter *rewriter, Rule *rule, void *context);
// The same for the ops of another region, which go on from what has been built.
void rewriter_splice(Rewriter *rewriter, const Region *other, Rule *rule, void *context);
void region_rewrite(Design *design, Region *region, Rule *rule, void *context);
void design_rewrite(Design *design, Rule *rule, void *context);
