// Runs many programs, a few at a time, each with its output in a file and a limit on its time.
#pragma once

#include "base/diag.h"
#include "base/tool.h"

typedef struct {
    unsigned workers;
    unsigned timeout_seconds; // or 0
} PoolLimits;

typedef struct {
    Tool *process; // with its status; `finish` frees it
    const char *work;
    double seconds, cpu_seconds;
    bool timed_out;
} Ended;

typedef struct {
    // Gives job `index`, or NULL to pass over it. `work` is a directory that it has to itself.
    Tool *(*start)(size_t index, const char *work, void *data);
    void (*finish)(size_t index, const Ended *ended, void *data);
    void *data;
} PoolJobs;

// Reports a value of --jobs that is out of range.
void pool_check_workers(int workers, Diags *diags);

// False if the user interrupted it: the jobs under way are then killed, and not finished.
bool pool_run(size_t count, PoolJobs jobs, PoolLimits limits);
// Waits, and gives false as soon as the user interrupts.
bool pool_sleep(double seconds);

// The end of what the job printed, as UTF-8. The caller frees.
char *ended_output(const Ended *ended);
