// The cycles and area of configurations, from `hwkit sim --level timed` and `hwkit synth`.
#pragma once

#include "regress/record.h"
#include "regress/suite.h"

typedef struct {
    const Config *config;
    bool wants_area;
    json_t *figures; // `cycles` and `launches`; with area, what `synth` gives in total
    json_t *record;  // of the command that failed, if one did
} Measurement;

GPtrArray *measurements_new(void);
void measurements_add(GPtrArray *measurements, const Config *config, bool wants_area);
// False if the user interrupted it.
bool measurements_take(GPtrArray *measurements, unsigned workers);
