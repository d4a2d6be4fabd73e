// What became of each loop.
#pragma once

#include "ir/ir.h"

#include <jansson.h>

// A short table. The caller frees it.
char *emit_report_text(const Design *design);
// A new object, whose `loops` has an object for each loop.
json_t *emit_report_json(const Design *design);
