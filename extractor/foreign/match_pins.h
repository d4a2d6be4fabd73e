// Gives the pins of foreign Verilog the names by which the runtime looks for them. What stays
// missing or has the wrong width, the runtime names.
#pragma once

#include "foreign/rtl_map.h"

// `pins` is of ModelPin (emit/glue.h), and `wanted` of Pin: those of the module that hwkit would
// write. Faults in the map are reported.
void match_pins(GPtrArray *pins, const GArray *wanted, const RtlMap *map, Diags *diags);
