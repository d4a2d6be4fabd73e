// LLVM hoists the start of each row of a stencil out of the inner loop, which hides that the rows
// are a constant apart. Variables that are only ever set together, to values a constant apart,
// become one.
//
//     set above, 40 * y - 40; set below, 40 * y + 40   ->   get below = get above + 80
#include "ir/affine.h"
#include "opt/passes.h"
#include "opt/widths.h"

enum { MAX_CANDIDATES = 64 };

typedef struct {
    unsigned sets;
    Variable *base;
    int64_t offset;
} Relation;

static void relate_within(const Region *region, const Widths *widths, Relation *relations)
{
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    g_autoptr(GArray) forms = g_array_new(false, false, sizeof(Affine));
    FOR_EACH (Op, set, region->ops) {
        if (set->kind != OP_SET || set->variable->is_state || set->variable->width > 64 ||
            relations[set->variable->id].sets != 1)
            continue;
        Relation *relation = &relations[set->variable->id];
        Affine form = affine_of(set->args[0]);
        unsigned used = MAX(widths->of_variable[set->variable->id].used, 1);
        for (unsigned i = 0; i < bases->len && !relation->base; i++) {
            const Op *base = bases->pdata[i];
            if (base->guard == set->guard && base->variable->width == set->variable->width &&
                affine_offset(&form, &g_array_index(forms, Affine, i), used, &relation->offset))
                relation->base = base->variable;
        }
        if (!relation->base && bases->len < MAX_CANDIDATES) {
            g_ptr_array_add(bases, set);
            g_array_append_val(forms, form);
        }
    }
}

static Op *read_base(Rewriter *rewriter, const Op *old, void *context)
{
    const Relation *relation = old->kind == OP_GET ? (Relation *)context + old->variable->id : NULL;
    if (!relation || !relation->base)
        return rewriter_copy(rewriter, old);
    Builder *b = &rewriter->builder;
    return build_with_int(b, OP_ADD, build_get(b, relation->base), relation->offset);
}

void relate_variables(Design *design)
{
    g_autoptr(Widths) widths = widths_new(design);
    g_autofree Relation *relations = g_new0(Relation, design->variables->len + 1);
    FOR_EACH (Region, region, design->regions)
        FOR_EACH (Op, op, region->ops)
            if (op->kind == OP_SET)
                relations[op->variable->id].sets++;
    FOR_EACH (Region, region, design->regions)
        relate_within(region, widths, relations);
    design_rewrite(design, read_base, relations);
}
