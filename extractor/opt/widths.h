// How many bits each value can have and how many are used, over the whole design.
#pragma once

#include "ir/ir.h"

typedef struct {
    unsigned unsigned_bits; // the value is below 2^unsigned_bits
    unsigned signed_bits;   // it is the sign extension of so many bits
    unsigned zeros;         // its lowest bits that are 0
    unsigned used;          // the low bits that can make a difference
} Bits;

typedef struct {
    Bits **of_op;      // by region id, then op id
    Bits *of_variable; // by id
    Bits *of_memory;   // by id: of its words
    unsigned region_count;
} Widths;

Widths *widths_new(const Design *design);
void widths_free(Widths *widths);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Widths, widths_free)
