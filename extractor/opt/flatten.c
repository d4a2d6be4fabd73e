// A nest pays for filling and draining the pipeline each time round the outer loop. So the inner
// loop takes in what lies between its end and its next start, to do in its last iteration. The
// regions that it copies stay for the first entry, and for empty inner loops.
//
//     for (i) { P; for (j) L; Q; }   ->   P; loop { L; if (last j) { Q; P; } }
#include "opt/loops.h"

enum { MAX_REGIONS = 8, SPARE_WEIGHT = 60 };

typedef struct {
    const Region *loop;
    GPtrArray *seen, *postorder;
} Search;

static bool leads_back(const Search *search, const Region *region)
{
    return region->id == search->loop->id || g_ptr_array_find(search->postorder, region, NULL);
}

// Collects the regions through which control returns to the loop without passing another.
static void explore(Search *search, const Region *region)
{
    bool returns = false;
    FOR_EACH (Op, op, region->ops) {
        Region *next = op->kind == OP_GOTO ? op->target : NULL;
        if (!next)
            continue;
        if (!region_is_loop(next) && search->seen->len < 4 * MAX_REGIONS &&
            !g_ptr_array_find(search->seen, next, NULL)) {
            g_ptr_array_add(search->seen, next);
            explore(search, next);
        }
        returns |= leads_back(search, next);
    }
    if (returns && region != search->loop)
        g_ptr_array_add(search->postorder, (void *)region);
}

bool flatten_loop(Design *design, Region *loop, LoopFacts *outer)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    g_autoptr(GPtrArray) between = g_ptr_array_new();
    explore(&(Search){loop, seen, between}, loop);
    unsigned weight = 0;
    *outer = (LoopFacts){0};
    FOR_EACH (Region, region, between) {
        weight += region_weight(region);
        if (region->loop.pos.file && (!outer->pos.file || region->loop.pos.line < outer->pos.line))
            *outer = region->loop;
    }
    if (!between->len || between->len > MAX_REGIONS || weight > SPARE_WEIGHT + region_weight(loop))
        return false;
    FOR_EACH_REVERSE (Region, region, between)
        absorb_region(design, loop, region);
    // What was known of the inner loop's iterations does not hold across the outer one's.
    g_array_set_size(loop->independences, 0);
    loop->loop.trip_count = 0;
    loop->loop.flattened++;
    return true;
}
