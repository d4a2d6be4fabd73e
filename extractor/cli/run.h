// Running a built testbench, and reading what its runtime reports (runtime/hw/settings.h).
#pragma once

#include "base/tool.h"
#include "cli/testbench.h"

#include <jansson.h>

typedef struct {
    const char *levels; // as HWKIT_LEVEL
    bool compares;
    const char *stall;
    const char *transfers, *profile; // files, or NULL
    bool is_rerun;                   // its output is captured, and it gets no input
    unsigned cpu_seconds;            // a limit on a rerun, or 0
} RunPlan;

typedef struct {
    Tool *process;
    json_t *figures; // an integer for each key that the runtime reported
} Run;

Run *run_testbench(const char *program, const Options *options, RunPlan plan);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

// 0 if it was not reported.
json_int_t run_figure(const Run *run, const char *key);
