// The result of one run, as the JSON object that the journal and the reports hold. It has `test`,
// `name`, `verdict`, `status` and `command`; a failure also has `message` and `output`.
#pragma once

#include "regress/pool.h"

#include <jansson.h>

// A record of a pass.
json_t *record_new(const char *test, const char *name, const char *command);
void record_fail(json_t *record, const char *verdict, ExitStatus status, const char *message);
// Adds how the job ended. `message` is for a failure whose output has no line with an error.
void record_end(json_t *record, const Ended *ended, ExitStatus status, const char *message);

// "" if it has none.
const char *record_text(const json_t *record, const char *key);
ExitStatus record_status(const json_t *record);

// Starts an `hwkit` command as a job, with --json. Once it has ended, `record_command_end` frees
// it and gives what it wrote there.
Tool *record_command_start(char **command, const char *directory, const char *work);
json_t *record_command_end(json_t *record, const Ended *ended);

// Prints a failure, with the command that repeats it.
void record_print(const json_t *record);
