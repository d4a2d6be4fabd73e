// Cycles and area that must not grow, kept in a JSON file (docs/regress.md).
#pragma once

#include "base/diag.h"

#include <jansson.h>

typedef struct {
    gboolean updates, skips_area;
} BaselineOptions;

// Reads the files that the suite's configurations name, into an object keyed by path.
json_t *baselines_read(const GPtrArray *suite, BaselineOptions options, Diags *diags);
// Measures each configuration that has a baseline, and adds a record for it to `records`. False if
// the user interrupted it.
bool baselines_check(json_t *baselines, const GPtrArray *suite, BaselineOptions options,
                     unsigned workers, json_t *records);
