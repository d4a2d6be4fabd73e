// What a run leaves to be looked at: waveforms, the timeline and the report.
#pragma once

#include "base/files.h"
#include "cli/run.h"

// Adds to the plan what the options need recorded in `work`.
void traces_plan(RunPlan *plan, const Options *options, const char *work);
// Writes them, and after a failed co-simulation the cycles before the failure.
void traces_write(const Options *options, RunPlan plan, ExitStatus status, json_t *result);
// Once the verdict is known. `plan` is as traces_plan left it, whether or not anything ran.
void traces_write_report(const Options *options, RunPlan plan, ExitStatus status, json_t *result);
