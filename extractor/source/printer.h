// Turns the kept tokens of a slice back into C text.
#pragma once

#include "source/slice.h"

typedef struct {
    unsigned line, column;
} TextPos;

typedef struct {
    GString *text;
    GArray *origins;   // of SourcePos, one for each line
    GHashTable *loops; // the Token of each loop's keyword to its TextPos
} Printout;

// `kept` is the set from macros_choose, and `headers` (of KernelFile) are included by name.
Printout slice_print(const Slice *slice, GHashTable *kept, const GPtrArray *headers);
void printout_clear(Printout *printout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printout, printout_clear)
