// One run of `hwkit cosim` on a generated file, and the shrinking of a file that fails.
#pragma once

#include "base/tool.h"

typedef struct {
    const char *work_dir;
    const char *top;  // or NULL
    char **arguments; // more of hwkit's, NULL-terminated; may be NULL
} Trial;

// Returns the finished run, which the caller frees.
Tool *trial_run(const Trial *trial, const char *text);

// Deletes lines and blocks of `text` while hwkit ends with the same status and its messages match
// `symptom`. The caller frees the result.
char *trial_reduce(const Trial *trial, const char *text, const GRegex *symptom);
