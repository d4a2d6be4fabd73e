// The compiler's pipeline: extracted C to a scheduled design.
#pragma once

#include "ir/kernel.h"

typedef struct Design Design;

typedef struct {
    const char *device; // "xc7" or "ice40"
    double clock_ns;
    const char *dump_directory; // receives the IR after each pass, or NULL
} CompileOptions;

// Fills in the kernel's pins. Returns NULL after reporting errors. The design borrows `kernel`.
Design *compile_kernel(Kernel *kernel, const CompileOptions *options, Diags *diags);
