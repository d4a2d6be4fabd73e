// Verilog to an object file, through Verilator.
#pragma once

#include "cli/cache.h"
#include "foreign/rtl_map.h"

// Verilog with its includes and macros expanded and its comments gone, so that it changes only when
// the hardware does.
typedef struct {
    char *text;
    bool is_generated;
} Verilog;

// With `keeps_places`, it says which file each line came from, as line coverage needs.
Verilog *verilog_from_text(const char *module, const char *generated, bool keeps_places);
// It keeps its places, for messages. NULL after reporting errors.
Verilog *verilog_from_files(char **files, char **include_dirs, Diags *diags);
void verilog_free(Verilog *verilog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verilog, verilog_free)

bool verilog_has_module(const Verilog *verilog, const char *module);

typedef struct {
    const Verilog *verilog;
    const char *module;
    // Of foreign Verilog, and otherwise NULL: how it differs, and the Pins that ours would have.
    const RtlMap *map;
    const GArray *wanted;
    bool shows_signals; // keeps them all, and counts lines; it then runs more slowly
} ModelRequest;

// The path of a cached object that defines `hwkit_rtl_<module>`, which the caller frees; or NULL
// after printing Verilator's errors in the user's Verilog.
char *verilate_model(const ModelRequest *model);
