// The user's sources taken through the compiler: what every command but a model-level run needs.
#pragma once

#include "cli/options.h"

typedef struct {
    Sources *sources;
    GPtrArray *designs; // of Design: one for each kernel, in order
} Hardware;

// Reads and checks the sources, leaving `designs` empty. NULL after reporting errors.
Hardware *hardware_read(const Options *options, Diags *diags);
// Unless it has designs, compiles every kernel, so that one run reports every problem. False if
// there was any.
bool hardware_compile(Hardware *hardware, const Options *options, Diags *diags);
// For blocks whose Verilog comes from elsewhere: each design has pins and nothing else.
Hardware *hardware_describe(const Options *options, Diags *diags);
void hardware_free(Hardware *hardware);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hardware, hardware_free)
