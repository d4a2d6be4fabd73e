// Prints a slice as one C file.
#pragma once

#include "source/slice.h"

typedef struct {
    unsigned line, column;
} TextPos;

// Fills in the kernel's c_text, line_origins and headers. Returns a table, which the caller frees,
// from the Token of each loop keyword to its TextPos in c_text.
GHashTable *slice_write(Slice *slice, Kernel *kernel);
