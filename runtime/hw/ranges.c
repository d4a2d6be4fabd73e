#include "hw/ranges.h"

#include "sim/simulation.h"

#include <inttypes.h>
#include <string.h>

size_t hw_ranges_search(const HwRanges *ranges, uint64_t address)
{
    size_t low = 0;
    for (size_t high = ranges->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].last < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

HwRange *hw_ranges_overlap(const HwRanges *ranges, uint64_t first, uint64_t last)
{
    size_t index = hw_ranges_search(ranges, first);
    return index < ranges->count && ranges->items[index].first <= last ? &ranges->items[index]
                                                                       : NULL;
}

const HwRange *hw_ranges_nearest(const HwRanges *ranges, uint64_t address)
{
    size_t index = hw_ranges_search(ranges, address);
    const HwRange *below = index > 0 ? &ranges->items[index - 1] : NULL;
    const HwRange *above = index < ranges->count ? &ranges->items[index] : NULL;
    if (!below || !above)
        return below ? below : above;
    return above->first <= address || above->first - address < address - below->last ? above
                                                                                     : below;
}

bool hw_ranges_add(HwRanges *ranges, Simulation *sim, HwRange range)
{
    if (ranges->count == ranges->capacity) {
        size_t capacity = 2 * ranges->capacity + 8;
        HwRange *items = sim__enlarge(sim, ranges->items, ranges->count * sizeof *items,
                                      capacity * sizeof *items);
        if (!items)
            return false;
        *ranges = (HwRanges){items, ranges->count, capacity};
    }
    size_t index = hw_ranges_search(ranges, range.first);
    HwRange *place = &ranges->items[index];
    memmove(place + 1, place, (ranges->count++ - index) * sizeof *place);
    *place = range;
    return true;
}

void hw_ranges_remove(HwRanges *ranges, HwRange *range)
{
    const HwRange *end = ranges->items + --ranges->count;
    memmove(range, range + 1, (size_t)(end - range) * sizeof *range);
}

const char *hw_range_text(Simulation *sim, const HwRange *range)
{
    const char *text = sim_format(sim, "'%s' (0x%" PRIx64 " to 0x%" PRIx64 ")", range->name,
                                  range->first, range->last);
    return text ? text : "";
}
