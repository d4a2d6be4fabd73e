// The commands that run many others. Each parses its own options, and hands the rest on.
#pragma once

#include "cli/commands.h"

ExitStatus command_regress(char **argv, json_t *result, Diags *diags);
ExitStatus command_sweep(char **argv, json_t *result, Diags *diags);
ExitStatus command_fifos(char **argv, json_t *result, Diags *diags);
