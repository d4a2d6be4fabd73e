// What both devices' flows share: running Yosys, and counting the cells of its netlist.
#pragma once

#include "synth/synth.h"

// What one cell uses, for the types that match a pattern.
typedef struct {
    const char *type;
    unsigned luts, ffs, dsps, brams;
    const char *only_input; // if given, cells that have the same net there count as one
} CellArea;

// A RAM's zeros change neither area nor timing.
#define READ_DESIGN "read_verilog -DHWKIT_NO_ZERO_FILL design.v"

// Runs `script` in `directory`, where it must write netlist.json, and returns that module of it.
json_t *netlist_synthesize(const char *directory, const char *script, const char *module);

json_t *netlist_load_json(const char *directory, const char *name);

// A result with the area of `module` and no timing yet. `areas` ends with a NULL type.
Synthesis *netlist_measure(json_t *module, const CellArea *areas);

static inline const char *member_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}
