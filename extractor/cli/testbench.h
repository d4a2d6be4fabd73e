// Building the user's testbench, with whatever hardware it is to run.
#pragma once

#include "cli/options.h"

// Builds that exist to explain a mismatch.
typedef enum {
    VARIANT_NONE,
    VARIANT_SANITIZED,     // the model under the address and undefined-behaviour sanitizers
    VARIANT_UNINITIALIZED, // under the memory sanitizer, which only a plain function can be
    VARIANT_EXTRACTED,     // the extracted C in the model's place
} Variant;

typedef struct {
    bool has_rtl, has_timed;
    bool compares;      // the model runs beside the hardware
    bool observes;      // timed code reports each write and counts where cycles go
    bool shows_signals; // the RTL keeps its inner signals
    Variant variant;
} BuildPlan;

// The path of the cached program, which the caller frees, or NULL after reporting errors.
char *testbench_build(const Options *options, BuildPlan plan, Diags *diags);
