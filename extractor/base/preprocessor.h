// Running a C or Verilog preprocessor on the user's file. A few lines of macros can ask for any
// amount of text, memory or time, so each is bounded.
#pragma once

#include "base/diag.h"
#include "base/tool.h"

// For one file. The parser has as much again.
enum { MAX_FRONT_END_MIB = 1024, MAX_FRONT_END_SECONDS = 8 };

typedef enum {
    PREPROCESSED,
    PREPROCESSOR_FAILED,  // its messages are in `err`
    PREPROCESSOR_STOPPED, // at a limit, which has been reported
} Preprocessing;

// As tool_run, for a command that preprocesses `path` to its standard output.
Preprocessing preprocessor_run(Tool *tool, const char *path, Diags *diags);
