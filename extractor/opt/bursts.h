// The loops and blocks whose loads of one memory can be a single burst.
#pragma once

#include "ir/affine.h"
#include "ir/build.h"

// Each iteration loads among `span` neighbouring words, which move on by `stride`. The burst holds
// every word from the first iteration's lowest to the last one's highest.
typedef struct {
    const Memory *memory;
    const Op *lowest; // the load at the lowest address
    unsigned loads, span, stride;
    // The loop repeats while `rising` is below `limit`, or differs from it, or has not passed it.
    const Op *rising, *limit;
    enum { REPEATS_UNEQUAL, REPEATS_BELOW, REPEATS_UP_TO } test;
    bool is_signed;
    uint64_t closing; // by how much the two approach in an iteration
} Burst;

// False unless the loop's length is known on entry, and it surely loads both ends of the burst.
bool find_burst(const Region *loop, const Memory *memory, Burst *burst);
// The same for one pass through any region that loads several neighbouring words.
bool find_block(const Region *region, const Memory *memory, Burst *burst);
// Which of the iteration's words an access is to, from 0 for the lowest.
int64_t burst_offset(const Burst *burst, const Op *access);

// These compute in a region that leads straight into the loop.
Op *build_burst_start(Builder *b, const Burst *burst);
Op *build_burst_words(Builder *b, const Burst *burst); // 32 bits
