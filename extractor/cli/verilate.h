// Verilog to an object file, in a fraction of the time of Verilator's own makefile: its runtime and
// header are compiled once and cached, and a model is one translation unit.
#pragma once

#include "cli/cache.h"

// Verilog with its includes and macros expanded and its comments gone, so that it changes only when
// the hardware does.
typedef struct {
    char *text;
    char **files; // the user's, for messages; NULL if it was generated
} Verilog;

Verilog *verilog_from_text(const char *generated);
// NULL after printing Verilator's errors.
Verilog *verilog_from_files(char **files);
void verilog_free(Verilog *verilog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verilog, verilog_free)

bool verilog_has_module(const Verilog *verilog, const char *module);

// These give the path of a cached object, which the caller frees. A model defines
// `hwkit_rtl_<module>`; it is NULL after printing Verilator's errors in the user's Verilog.
char *verilate_model(const Verilog *verilog, const char *module);
char *verilate_runtime(void);

// Adds the versions of the tools that these use.
void verilate_add_tools(CacheKey *key);
