// An array parameter's declared size sets its address width, as in Vitis. C does not hold a program
// to that size, so lowering leaves a spare bit, and it stays where an index can be seen to need it.
//
//     int a[4]; ... a[(x & 3) + 1]++   keeps three address bits, so that a[4] is not a[0]
#include "ir/affine.h"
#include "opt/passes.h"

static Op *fit(Rewriter *rewriter, const Op *old, void *context)
{
    (void)context;
    if (!op_is_access(old))
        return rewriter_copy(rewriter, old);
    Op *args[3];
    for (unsigned i = 0; i < old->arg_count; i++)
        args[i] = rewritten(rewriter, old->args[i]);
    args[0] = build_slice(&rewriter->builder, args[0], 0, old->memory->address_bits);
    return build_like(&rewriter->builder, old, args, rewritten(rewriter, old->guard));
}

void fit_addresses(Design *design)
{
    g_autofree bool *overruns = g_new0(bool, design->memories->len + 1);
    FOR_EACH (Region, region, design->regions) {
        FOR_EACH (Op, op, region->ops) {
            // A guard is most likely the bounds check itself.
            if (!op_is_access(op) || op->guard)
                continue;
            Affine address = affine_of(op->args[0]);
            uint64_t most = affine_maximum(&address, op->memory->address_bits);
            overruns[op->memory->id] |= most >> index_bits(op->memory->words) == 1;
        }
    }
    FOR_EACH (Memory, memory, design->memories)
        if (memory->words && !overruns[memory->id])
            memory->address_bits = index_bits(memory->words);
    design_rewrite(design, fit, NULL);
}
