// How the program ends: its messages, its exit status and the --json object, even after a crash.
#pragma once

#include "base/diag.h"
#include "base/tool.h"

#include <jansson.h>

// From here on a crash, a fatal error or a library's call of exit gives STATUS_BROKEN, and says so
// in `json_path`, which may be NULL.
void outcome_guard(const char *json_path);

// Prints the messages collected so far, moves them into `result`, and empties `diags`.
void outcome_flush(Diags *diags, json_t *result);

// `result` with the verdict added, as text that the caller frees.
char *outcome_json(ExitStatus status, json_t *result);
// Writes that, and returns the status to exit with.
ExitStatus outcome_finish(ExitStatus status, json_t *result);

// Users' text as a JSON string; bytes that are not UTF-8 become replacement characters.
json_t *outcome_text(const char *text);
