// The first stage: reads the user's C, finds each block of hardware, checks it against the subset,
// strips what is only for simulation and describes the rest as a Kernel.
#pragma once

#include "ir/composite.h"

// Of an integer, and of whatever else moves as one value.
#define MAX_VALUE_BITS 32768

typedef struct {
    char **files;        // NULL-terminated, like the next two, which may also be NULL
    char **include_dirs; // without "-I"
    char **defines;      // NAME or NAME=VALUE, without "-D"
    const char *top;     // a component, a composite or a function; NULL for all but functions
} SourceRequest;

// Where a function or a global is defined. All three are interned.
typedef struct {
    const char *name;     // as the user's translation unit knows it
    const char *unit;     // the entry of SourceRequest.files whose translation unit holds it
    const char *file;     // `unit` itself, or a file that it includes, spelled as clang opened it
    const char *function; // around a static, or NULL
} Definition;

typedef struct {
    GPtrArray *kernels;    // of Kernel, in source order
    GPtrArray *composites; // of Composite, each after those that it holds
    GPtrArray *files_read; // of interned paths: every file opened, system headers included
    bool needs_clang;      // the sources use C that gcc 12 lacks, such as _BitInt
    // For a plain function only.
    Definition top;
    GArray *globals; // of Definition: one for each PORT_GLOBAL and PORT_GLOBAL_POINTER, in order
} Sources;

// Returns NULL, with at least one error in `diags`, if the input is refused. Warnings come either
// way. Call it from one thread at a time.
Sources *sources_read(const SourceRequest *request, Diags *diags);
// The same for blocks that will never be compiled: each Kernel has only its names and ports, and
// its C may be any C. A plain function's shared globals and pragmas are not found.
Sources *sources_describe(const SourceRequest *request, Diags *diags);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)
