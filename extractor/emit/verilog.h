// A scheduled design as Verilog.
#pragma once

#include "ir/ir.h"

// The whole of <name>.v. The caller frees.
char *emit_verilog(const Design *design);
