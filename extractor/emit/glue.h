// The code that joins a design to the runtime (hwkit/hw_design.h and hwkit/hw_function.h).
// Every result is text that the caller frees.
#pragma once

#include "ir/ir.h"

// What a testbench is linked with for one design.
typedef struct {
    const Design *design;
    bool has_rtl, rtl_is_foreign, has_timed;
} GlueEntry;

// C that describes each design to the runtime.
char *emit_glue(const GlueEntry *entries, size_t count);

// C++ that defines `hwkit_rtl_<module>` around the Verilated class V<module>, given its header.
char *emit_verilator_glue(const char *module, const char *class_header);

// `text` as a C string literal. It is interned.
const char *c_string(const char *text);
