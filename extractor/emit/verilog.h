// A scheduled design as one self-contained Verilog file.
#pragma once

#include "ir/ir.h"

// The caller frees the text.
char *emit_verilog(const Design *design);
