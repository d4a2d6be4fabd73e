// Static timing analysis of a Yosys netlist with one clock, from a table of cell delays.
#pragma once

#include "synth/synth.h"

// Cell types and pins are patterns. A pin is written `PORT.bit`, as in "S.2" or "ADDRA.*".
typedef struct {
    const char *cell;
    const char *from; // NULL for the clock edge that launches `to`
    const char *to;   // NULL for the setup time of `from`
    unsigned ps;
    const char *when; // parameters that must be set, or with `!` clear: "AREG !PREG"; or NULL
} TimingArc;

typedef struct {
    const char *cell, *pin;
} CellPin;

// Lists end with a NULL cell.
typedef struct {
    const TimingArc *arcs;
    unsigned net_ps;
    const CellPin *dedicated; // inputs with wires of their own, which cost no `net_ps`
} TimingModel;

typedef struct Timing Timing;

// Borrows both. A cell of a type that the model lacks is fatal.
Timing *timing_new(json_t *module, const TimingModel *model);
void timing_free(Timing *timing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timing, timing_free)

// How long after a clock edge an input arrives, or how long before one an output must.
void timing_constrain_port(Timing *timing, const char *port, bool is_output, unsigned ps);

// Fills in the longest paths.
void timing_analyse(Timing *timing, Synthesis *synthesis);
