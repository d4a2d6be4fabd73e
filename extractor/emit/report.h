// What `extract` tells of a design: its loops, and what limits each.
#pragma once

#include "ir/ir.h"

#include <jansson.h>

// The caller frees both. The JSON is an object.
char *emit_report_text(const Design *design);
json_t *emit_report_json(const Design *design);
