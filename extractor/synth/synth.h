// Area and timing of generated Verilog, from Yosys and nextpnr.
#pragma once

#include "ir/kernel.h"

#include <jansson.h>

// A net on a path, and the cell that drives it.
typedef struct {
    const char *cell, *net; // interned; `net` is NULL if synthesis left it no name
    unsigned arrival_ps;
} PathStep;

typedef struct {
    unsigned luts; // those used as memory too
    unsigned ffs, dsps;
    unsigned brams; // in the device's smallest blocks: 18 Kib on xc7, 4 Kib on ice40
    // Why there is no timing, such as a design too large for the part. Interned, or NULL.
    const char *untimed;
    unsigned path_ps;      // the longest path between registers
    unsigned cell_path_ps; // on xc7, the longest by cell delays alone
    GArray *path;          // of PathStep
} Synthesis;

void synthesis_free(Synthesis *synthesis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Synthesis, synthesis_free)

// A top module, with the text of all that it holds.
typedef struct {
    const char *module;
    const GArray *pins; // of Pin
    const char *verilog;
} SynthesisTop;

// A tool that is missing or fails is fatal.
Synthesis *synthesize_xc7(const SynthesisTop *top);
Synthesis *synthesize_ice40(const SynthesisTop *top, double clock_ns);
