// Writes a slice as one C file.
#pragma once

#include "source/printer.h"

// Fills in the kernel's c_text, line_origins and headers. Returns Printout.loops, which the caller
// frees.
GHashTable *slice_write(Slice *slice, Kernel *kernel);
