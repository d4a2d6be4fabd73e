// Every region takes at least a cycle. One that is the only way on from another, or that is too
// small to matter, is done by its predecessors instead.
#include "opt/passes.h"

enum { TINY_WEIGHT = 3, TINY_OPS = 40, MAX_ROUNDS = 4 };

static void count_entries(const Region *region, unsigned *entries, int change)
{
    FOR_EACH (Op, op, region->ops)
        if (op->kind == OP_GOTO && op->target)
            entries[op->target->id] += change;
}

static bool is_tiny(const Region *region, unsigned weight)
{
    FOR_EACH (Op, op, region->ops)
        if (op->kind == OP_CAPTURE || (op->kind == OP_DONE && weight == 0))
            return false;
    return region->ops->len <= TINY_OPS && region_weight(region) <= weight;
}

static Region *next_to_absorb(const Design *design, const Region *region, const unsigned *entries)
{
    // Anything added to a loop might slow its every iteration; speed_up_loops finds out.
    bool is_loop = region_is_loop(region);
    FOR_EACH (Op, op, region->ops) {
        Region *next = op->kind == OP_GOTO ? op->target : NULL;
        if (!next || next == design->entry || region_is_loop(next))
            continue;
        if (is_loop ? next->ops->len == 1
                    : is_tiny(next, TINY_WEIGHT) || (!op->guard && entries[next->id] == 1))
            return next;
    }
    return NULL;
}

void merge_regions(Design *design)
{
    design_sweep(design);
    g_autofree unsigned *entries = g_new0(unsigned, design->regions->len);
    FOR_EACH (Region, region, design->regions)
        count_entries(region, entries, 1);
    FOR_EACH (Region, region, design->regions) {
        if (!entries[region->id] && region != design->entry)
            continue;
        // Only copies are counted, which a cycle of tiny regions could go on making.
        Region *next;
        for (int copies = 0;
             copies < MAX_ROUNDS && (next = next_to_absorb(design, region, entries));) {
            count_entries(region, entries, -1);
            absorb_region(design, region, next);
            count_entries(region, entries, 1);
            if (entries[next->id])
                copies++;
            else
                count_entries(next, entries, -1);
        }
    }
    design_sweep(design);
}
