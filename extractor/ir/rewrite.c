#include "ir/rewrite.h"

void rewriter_start(Rewriter *rewriter, Design *design, Region *region)
{
    rewriter->old_ops = region->ops;
    rewriter->new_of = g_new0(Op *, region->ops->len + 1);
    region->ops = op_list_new();
    region->depth = region->ii = 0;
    builder_start(&rewriter->builder, design, region);
}

void rewriter_finish(Rewriter *rewriter)
{
    builder_finish(&rewriter->builder);
    g_ptr_array_unref(rewriter->old_ops);
    g_free(rewriter->new_of);
}

Op *rewriter_copy(Rewriter *rewriter, const Op *old)
{
    return rewriter_copy_under(rewriter, old, NULL);
}

Op *rewriter_copy_under(Rewriter *rewriter, const Op *old, Op *guard)
{
    Op **args = g_newa(Op *, old->arg_count + 1);
    for (unsigned i = 0; i < old->arg_count; i++)
        args[i] = rewritten(rewriter, old->args[i]);
    guard = build_both(&rewriter->builder, guard, rewritten(rewriter, old->guard));
    return build_like(&rewriter->builder, old, args, guard);
}

void rewriter_run(Rewriter *rewriter, Rule *rule, void *context)
{
    FOR_EACH (Op, old, rewriter->old_ops) {
        rewriter->builder.pos = old->pos;
        rewriter->builder.name = old->name;
        rewriter->new_of[old->id] =
            rule ? rule(rewriter, old, context) : rewriter_copy(rewriter, old);
    }
}

void rewriter_splice(Rewriter *rewriter, const Region *other, Rule *rule, void *context)
{
    GPtrArray *old_ops = rewriter->old_ops;
    Op **new_of = rewriter->new_of;
    rewriter->old_ops = other->ops;
    rewriter->new_of = g_new0(Op *, other->ops->len);
    rewriter_run(rewriter, rule, context);
    g_free(rewriter->new_of);
    rewriter->old_ops = old_ops;
    rewriter->new_of = new_of;
}

void region_rewrite(Design *design, Region *region, Rule *rule, void *context)
{
    Rewriter rewriter;
    rewriter_start(&rewriter, design, region);
    rewriter_run(&rewriter, rule, context);
    rewriter_finish(&rewriter);
}

void design_rewrite(Design *design, Rule *rule, void *context)
{
    FOR_EACH (Region, region, design->regions)
        region_rewrite(design, region, rule, context);
}
