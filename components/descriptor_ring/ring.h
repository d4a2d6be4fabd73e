// A ring as the host and the engine both see it in memory. The indices count up for ever, and
// index i is slot i % SLOTS.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t from, to; // multiples of 4, of ranges that do not overlap
    uint32_t words;
    uint32_t done; // the engine sets it to 1 once the copy is in memory
} Descriptor;

typedef struct {
    uint32_t head; // the host's: the next to fill
    uint32_t tail; // the engine's: the next to do
    Descriptor slots[];
} Ring;
