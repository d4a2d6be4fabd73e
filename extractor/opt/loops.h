// Changes to one loop, which speed_up_loops.c tries on copies. Each keeps the loop's meaning,
// provided that the variables that it adds to `cleared` are 0 whenever the loop is entered.
#pragma once

#include "ir/affine.h"
#include "opt/passes.h"

// flatten.c: merges the enclosing loop into this one. Returns the facts of the enclosing loop, or
// false if there is none that holds only this loop and little else.
bool flatten_loop(Design *design, Region *loop, LoopFacts *outer);

typedef struct {
    const Steps *steps;  // of the innermost loop, before any flattening
    uint64_t row_length; // its trip count, or a guess
    unsigned max_gap;    // the most iterations that may lie between two uses of a word
    // Set by add_windows: the iterations that only fill the windows.
    unsigned bubbles_on_entry, bubbles_per_row;
} Windows;

enum { MAX_REGISTER_GAP = 16, MAX_LINE_GAP = 16384 };

// windows.c: keeps words that later iterations load again. False if there are none.
bool add_windows(Design *design, Region *loop, Windows *windows, GPtrArray *cleared);

// forward_stores.c: lets loads of `memory` take the stores of this and the last `depth` iterations
// from registers. False if it cannot.
bool forward_stores(Design *design, Region *loop, const Memory *memory, unsigned depth,
                    GPtrArray *cleared);
