// For `i + 1 < n`, LLVM keeps both i and i + 1 as counters, which hides that a[i] and a[i + 1] are
// neighbours. Where two variables are always set together and a constant apart, one will do.
#include "ir/affine.h"
#include "opt/passes.h"

enum { MAX_CANDIDATES = 64 };

typedef struct {
    Variable *follower, *base;
    int64_t offset;
} Relation;

static const Op *set_of(const Region *region, const Variable *variable)
{
    FOR_EACH (Op, op, region->ops)
        if (op->kind == OP_SET && op->variable == variable)
            return op;
    return NULL;
}

// Whether the SET adds a constant to its own variable, in the low `bits` bits.
static bool is_step(const Op *set, unsigned bits, uint64_t *step)
{
    Affine next = affine_of(set->args[0]);
    const AffineTerm *term = &next.terms[0];
    *step = next.constant << (64 - bits);
    return next.count == 1 && next.bits >= bits && term->atom->kind == OP_GET &&
           term->atom->variable == set->variable && (term->factor - 1) << (64 - bits) == 0;
}

static bool step_alike(const Op *follower, const Op *base)
{
    unsigned bits = follower->variable->width;
    uint64_t steps[2];
    return is_step(follower, bits, &steps[0]) && is_step(base, bits, &steps[1]) &&
           steps[0] == steps[1];
}

// Finds the offset, which each region must either make or keep.
static bool always_holds(const Design *design, Relation *relation)
{
    bool is_made = false;
    FOR_EACH (Region, region, design->regions) {
        const Op *follower = set_of(region, relation->follower),
                 *base = set_of(region, relation->base);
        if (!follower && !base)
            continue;
        if (!follower || !base || follower->guard != base->guard)
            return false;
        if (step_alike(follower, base))
            continue;
        Affine left = affine_of(follower->args[0]), right = affine_of(base->args[0]);
        int64_t offset = 0;
        if (!affine_offset(&left, &right, relation->follower->width, &offset) ||
            (is_made && offset != relation->offset))
            return false;
        relation->offset = offset;
        is_made = true;
    }
    return is_made;
}

static bool find_relation(const Design *design, const Region *loop, Relation *relation)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    FOR_EACH (Op, op, loop->ops)
        if (op->kind == OP_SET && !op->variable->is_state && op->variable->width <= 64 &&
            sets->len < MAX_CANDIDATES)
            g_ptr_array_add(sets, op);
    FOR_EACH (Op, follower, sets) {
        FOR_EACH (Op, base, sets) {
            *relation = (Relation){follower->variable, base->variable, 0};
            if (follower != base && follower->variable->width <= base->variable->width &&
                always_holds(design, relation))
                return true;
        }
    }
    return false;
}

static Op *follow_base(Rewriter *rewriter, const Op *old, void *context)
{
    const Relation *relation = context;
    Builder *b = &rewriter->builder;
    if ((old->kind != OP_GET && old->kind != OP_SET) || old->variable != relation->follower)
        return rewriter_copy(rewriter, old);
    if (old->kind == OP_SET)
        return NULL;
    Op *base = build_slice(b, build_get(b, relation->base), 0, old->width);
    return build_with_int(b, OP_ADD, base, relation->offset);
}

void relate_counters(Design *design)
{
    Relation relation;
    FOR_EACH (Region, region, design->regions)
        while (region_is_loop(region) && find_relation(design, region, &relation))
            design_rewrite(design, follow_base, &relation);
}
