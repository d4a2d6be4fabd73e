// Comparing and printing C values by their layout. Padding is ignored and any NaN equals any NaN.
#pragma once

#include <hwkit/hw_design.h>

typedef struct {
    uint64_t byte;  // where the scalar starts
    char path[256]; // from the whole value to the scalar, such as "[3].re"; "" for a scalar
    char expected[160], actual[160];
} HwDifference;

// True if the values differ; the first scalar that does is then described, unless `difference` is
// NULL.
bool hw_layout_differs(const HwLayout *layout, const void *expected, const void *actual,
                       HwDifference *difference);

// The same for the scalars that overlap bytes `first` to `first + count - 1` only. Both pointers
// are still those of whole values.
bool hw_layout_part_differs(const HwLayout *layout, const void *expected, const void *actual,
                            uint64_t first, uint64_t count, HwDifference *difference);

// Writes bytes `first` to `first + count - 1` of `value` to `out`, with padding zeroed and every
// NaN alike, so that equal values have equal bytes.
void hw_layout_normalize(const HwLayout *layout, const void *value, uint64_t first, uint64_t count,
                         void *out);
