// From extracted C to our IR, through clang and LLVM's stock passes.
#pragma once

#include "ir/ir.h"

// Fills an empty design from its kernel, with a body for each floating-point unit. False after
// reporting errors. The optimised LLVM IR goes to `dump_path` unless that is NULL.
bool lower_kernel(Design *design, const char *dump_path, Diags *diags);
