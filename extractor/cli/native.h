// Compiling and linking C for this machine.
//
// A unit is preprocessed on every run and cached by the result. That costs a few milliseconds, and
// no header can then be missed, even one that newly hides another.
#pragma once

#include "base/tool.h"
#include "cli/cache.h"
#include "source/source.h"

typedef struct {
    bool is_clang; // otherwise gcc
    const char *optimisation;
    const char *const *instrumentation; // more flags, NULL-terminated; or NULL
} Compiler;

// The compiler's program, with no flags yet.
Tool *compiler_start(const Compiler *compiler);

// The preprocessed text of one of the request's files, or NULL after printing the errors.
GString *compiler_preprocess(const Compiler *compiler, const SourceRequest *request,
                             const char *file);

// The path of the cached object for preprocessed text, or NULL after printing the errors in `file`.
char *compiler_compile(const Compiler *compiler, const SourceRequest *request, const char *file,
                       const GString *text);

// The same for C that we wrote, where an error is fatal. It may include files from `directory`.
char *compiler_compile_generated(const Compiler *compiler, const char *text, const char *directory);

void compiler_add_to_key(const Compiler *compiler, CacheKey *key);
