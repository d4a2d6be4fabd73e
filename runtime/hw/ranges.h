// Named ranges of addresses that do not overlap: a memory's buffers, or a crossbar's map.
#pragma once

#include <hwkit/sim.h>

typedef struct {
    uint64_t first, last;
    const char *name;
    void *owner;
} HwRange;

typedef struct {
    HwRange *items; // by address
    size_t count, capacity;
} HwRanges;

// The index of the first range that ends at or after `address`; `count` if there is none.
size_t hw_ranges_search(const HwRanges *ranges, uint64_t address);
// The first range that holds any of these addresses, or NULL.
HwRange *hw_ranges_overlap(const HwRanges *ranges, uint64_t first, uint64_t last);
// NULL only if there are no ranges.
const HwRange *hw_ranges_nearest(const HwRanges *ranges, uint64_t address);
// The range overlaps no other. False if memory ran out.
bool hw_ranges_add(HwRanges *ranges, Simulation *sim, HwRange range);
void hw_ranges_remove(HwRanges *ranges, HwRange *range);

// "'src' (0x1000 to 0x1fff)", which lasts as long as the simulation.
const char *hw_range_text(Simulation *sim, const HwRange *range);
