// A regression's runs as a Slurm job array. The programs and a plan go into a directory that the
// nodes share; each task takes its share of the plan and keeps a journal there.
#pragma once

#include "regress/batch.h"

typedef struct {
    gboolean is_wanted;
    int tasks;
    char **options; // for sbatch
} SlurmOptions;

// Gives a record to each case that has none: a run that no task reports is lost. False if the user
// interrupted it.
bool slurm_run(Batch *batch, const SlurmOptions *options, const char *directory, Diags *diags);
// Adds what the tasks of an earlier job there have finished to `records`.
void slurm_read_journals(const char *directory, json_t *records);

// What each task does.
ExitStatus slurm_run_task(const char *directory);
