// A scheduled design as C that gives the RTL's results in the RTL's cycles.
#pragma once

#include "ir/ir.h"

// A translation unit for clang that defines `hwkit_timed_<module>`: an HwFunctionTimed or an
// HwTimedCode. If it `observes`, it also charges cycles to source lines, and a plain function's
// heeds the cycle limit and sends every access through the runtime. The caller frees.
char *emit_timed(const Design *design, bool observes);
