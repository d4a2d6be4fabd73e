// Compiling and linking C for this machine.
//
// A unit is preprocessed on every run and cached by the result. That costs a few milliseconds, and
// no header can then be missed, even one that newly hides another.
#pragma once

#include "base/tool.h"
#include "cli/cache.h"
#include "source/source.h"

typedef enum {
    INSTRUMENT_NOTHING,
    INSTRUMENT_ACCESSES, // calls the hooks in runtime/cosim/function_hooks.c
    INSTRUMENT_UNDEFINED,
    INSTRUMENT_UNINITIALIZED, // needs clang
} Instrumentation;

typedef struct {
    bool is_clang; // otherwise gcc
    const char *optimisation;
    Instrumentation instrumentation;
    // Position-independent, as a simulation must be for a checkpoint to tell pointers from data.
    bool is_movable;
    bool describes_types; // in debug information, where a checkpoint finds the fields of a struct
} Compiler;

// The flag for compiling timed code or a Verilated model: `usual`, unless HWKIT_OPT chooses one.
const char *hardware_optimisation(const char *usual);

// The start of a command that links its objects.
Tool *compiler_start_link(const Compiler *compiler);

// The preprocessed text of one of the request's files, or NULL after reporting errors.
GString *compiler_preprocess(const Compiler *compiler, const SourceRequest *request,
                             const char *file, Diags *diags);

// The path of the cached object for preprocessed text, or NULL after printing the errors in `file`.
char *compiler_compile(const Compiler *compiler, const SourceRequest *request, const char *file,
                       const GString *text);

// The same for C that we wrote, where an error is fatal. It may include files from `directory`.
char *compiler_compile_generated(const Compiler *compiler, const char *text, const char *directory);

void compiler_add_to_key(const Compiler *compiler, CacheKey *key);
