// What testbench.c and testbench_levels.c share.
#pragma once

#include "cli/hardware.h"
#include "cli/native.h"
#include "cli/testbench.h"
#include "cli/verilate.h"

typedef struct {
    const Options *options;
    BuildPlan plan;
    Diags *diags;
    Compiler compiler;  // of the user's C
    GPtrArray *units;   // of GString: each of the user's files, preprocessed
    Verilog *foreign;   // from --rtl, or NULL
    GPtrArray *maps;    // of RtlMap, with it; the last names no block
    Hardware *hardware; // NULL at the model level
    GPtrArray *objects; // paths to link
} Build;

// The kernel, if the hardware is a plain function.
static inline const Kernel *build_function(const Build *build)
{
    const Kernel *first = build->hardware ? build->hardware->sources->kernels->pdata[0] : NULL;
    return first && first->kind == KERNEL_FUNCTION ? first : NULL;
}

// For a build with --rtl (testbench_foreign.c). The first fills in `foreign` and `maps`.
bool foreign_read(Build *build);
Hardware *foreign_read_hardware(const Build *build);
const RtlMap *foreign_map(const Build *build, const char *module);
bool foreign_replaces(const Build *build, const char *module);

// The hardware's objects are built on other threads while the user's C compiles. Finishing adds
// them to the build, or reports errors.
typedef struct LevelJobs LevelJobs;
LevelJobs *level_jobs_start(Build *build);
void level_jobs_finish(LevelJobs *jobs);
