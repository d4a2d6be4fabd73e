// An operator as small as a comparison costs less than the multiplexers and the cycle of a unit.
#include "opt/passes.h"

enum { SMALL_WEIGHT = 14 };

typedef struct {
    Op *operands[2];
    Op *result;
} Call;

static Op *copy_body(Rewriter *rewriter, const Op *old, void *context)
{
    Call *call = context;
    if (old->kind == OP_INPUT)
        return call->operands[old->immediate];
    if (old->kind == OP_DONE)
        call->result = rewritten(rewriter, old->args[0]);
    rewriter->builder.pos = call->operands[0]->pos;
    return op_has(old, TRAIT_EFFECT) ? NULL : rewriter_copy(rewriter, old);
}

static Op *expand(Rewriter *rewriter, const Op *old, void *context)
{
    (void)context;
    if (old->kind != OP_UNIT || old->unit->rounds || old->unit->body->memories->len ||
        region_weight(old->unit->body->entry) > SMALL_WEIGHT)
        return rewriter_copy(rewriter, old);
    Call call = {0};
    for (unsigned i = 0; i < old->arg_count; i++)
        call.operands[i] = rewritten(rewriter, old->args[i]);
    rewriter_splice(rewriter, old->unit->body->entry, copy_body, &call);
    return call.result;
}

void inline_units(Design *design)
{
    design_rewrite(design, expand, NULL);
}
