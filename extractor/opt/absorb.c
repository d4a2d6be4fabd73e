// Appends a copy of one region to another, under the guard of the GOTO that led to it.
#include "opt/passes.h"

typedef struct {
    const Region *next;
    Op *guard;
} Absorption;

static Op *drop_exit(Rewriter *rewriter, const Op *old, void *context)
{
    Absorption *absorption = context;
    if (old->kind != OP_GOTO || old->target != absorption->next)
        return rewriter_copy(rewriter, old);
    absorption->guard = build_condition(&rewriter->builder, rewritten(rewriter, old->guard));
    return NULL;
}

static Op *copy_under_guard(Rewriter *rewriter, const Op *old, void *context)
{
    Builder *b = &rewriter->builder;
    Op *guard = ((Absorption *)context)->guard;
    if (old->kind == OP_GET) // all of which precede the region's own SETs
        return build_current(b, old->variable, guard);
    if (op_has(old, TRAIT_EFFECT) || old->kind == OP_LOAD || old->kind == OP_UNIT)
        return rewriter_copy_under(rewriter, old, guard);
    return rewriter_copy(rewriter, old);
}

void absorb_region(Design *design, Region *region, const Region *next)
{
    Absorption absorption = {next, NULL};
    Rewriter rewriter;
    rewriter_start(&rewriter, design, region);
    rewriter_run(&rewriter, drop_exit, &absorption);
    if (absorption.guard)
        rewriter_splice(&rewriter, next, copy_under_guard, &absorption);
    rewriter_finish(&rewriter);
}
