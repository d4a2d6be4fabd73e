#include "regress/slurm.h"

#include "base/each.h"
#include "base/files.h"
#include "base/support.h"
#include "regress/journal.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

// The version, the timeout and the number of tasks; each target's test, level, directory, program,
// identity and command; and each case's target, seed and stall rate.
#define PLAN_TYPE "(uuua(ayayayayayaay)a(utu))"

enum { PLAN_VERSION = 1, LONGEST_POLL_SECONDS = 15, SILENCE_LIMIT_SECONDS = 600 };

// ---- The plan ----

// The nodes need share neither our cache nor our compilers.
static char *copy_program(const Target *target, const char *directory)
{
    char *path = g_build_filename(directory, target->identity, NULL);
    g_autofree char *bytes = NULL;
    g_autoptr(GError) error = NULL;
    gsize length = 0;
    if (!g_file_get_contents(target->program, &bytes, &length, &error) ||
        !g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_CONSISTENT, 0777,
                                  &error))
        fatal("%s", error->message);
    return path;
}

static void write_plan(const Batch *batch, unsigned tasks, const char *directory)
{
    GVariantBuilder targets, cases;
    g_variant_builder_init(&targets, G_VARIANT_TYPE("a(ayayayayayaay)"));
    g_variant_builder_init(&cases, G_VARIANT_TYPE("a(utu)"));
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    FOR_EACH (Target, target, batch->targets) {
        if (!target->program)
            continue;
        g_autofree char *program = copy_program(target, directory);
        g_variant_builder_add(&targets, "(^ay^ay^ay^ay^ay^aay)", target->test, target->level,
                              target->directory, program, target->identity, target->command);
        g_hash_table_insert(numbers, target, GUINT_TO_POINTER(g_hash_table_size(numbers)));
    }
    FOR_EACH (Case, each, batch->cases)
        if (!each->record)
            g_variant_builder_add(&cases, "(utu)",
                                  GPOINTER_TO_UINT(g_hash_table_lookup(numbers, each->target)),
                                  each->seed, each->stall);
    g_autoptr(GVariant) plan = g_variant_ref_sink(g_variant_new(
        PLAN_TYPE, PLAN_VERSION, batch->limits.timeout_seconds, tasks, &targets, &cases));
    g_autofree char *text = g_variant_print(plan, false);
    file_put(directory, "plan", text);
}

static Batch *read_share(const char *directory, uint64_t task)
{
    g_autofree char *text = file_read(directory, "plan");
    g_autoptr(GVariant) plan = g_variant_parse(G_VARIANT_TYPE(PLAN_TYPE), text, NULL, NULL, NULL);
    g_autoptr(GVariantIter) targets = NULL, cases = NULL;
    unsigned version = 0, timeout = 0, tasks = 0;
    if (plan)
        g_variant_get(plan, PLAN_TYPE, &version, &timeout, &tasks, &targets, &cases);
    if (version != PLAN_VERSION || task >= tasks)
        fatal("the plan in '%s' is not for this hwkit or this task", directory);

    const char *cpus = g_getenv("SLURM_CPUS_PER_TASK");
    Batch *batch =
        batch_new((PoolLimits){MAX(cpus ? g_ascii_strtoull(cpus, NULL, 10) : 1, 1), timeout});
    const char *test, *level, *place;
    char *program, *identity, **command;
    while (g_variant_iter_next(targets, "(^&ay^&ay^&ay^ay^ay^aay)", &test, &level, &place, &program,
                               &identity, &command)) {
        Target *target = batch_add_target(batch, test, level, place, command);
        target->program = program;
        target->identity = identity;
    }
    // A stretch of the plan, which goes seed by seed, holds some of every test.
    uint64_t total = g_variant_iter_n_children(cases), seed = 0;
    unsigned target = 0, stall = 0;
    for (uint64_t i = 0; g_variant_iter_next(cases, "(utu)", &target, &seed, &stall); i++)
        if (i * tasks / total == task && target < batch->targets->len)
            batch_add_case(batch, batch->targets->pdata[target], seed, stall);
    return batch;
}

static char *journal_path(const char *directory, uint64_t task)
{
    return g_strdup_printf("%s/journal-%" G_GUINT64_FORMAT, directory, task);
}

ExitStatus slurm_run_task(const char *directory)
{
    const char *number = g_getenv("SLURM_ARRAY_TASK_ID");
    uint64_t task = number ? g_ascii_strtoull(number, NULL, 10) : G_MAXUINT64;
    g_autoptr(Batch) batch = read_share(directory, task);
    g_autofree char *path = journal_path(directory, task);
    batch->journal = journal_open(path);
    batch->doubts_signals = true;
    return batch_run(batch) && !batch->failed ? STATUS_PASSED : STATUS_FAILED;
}

// ---- The job ----

// Its number, or NULL after reporting errors.
static char *submit(const SlurmOptions *options, unsigned tasks, const char *directory,
                    Diags *diags)
{
    g_autofree char *self = support_path("bin/hwkit");
    g_autofree char *script = file_write(directory, "task.sh", "#!/bin/sh\nexec \"$@\"\n");
    g_autoptr(GString) logs = g_string_new(directory);
    g_string_replace(logs, "%", "%%", 0);
    g_autofree char *here = g_get_current_dir();
    g_autoptr(Tool) sbatch = tool_new("sbatch", "slurm-client");
    tool_add(sbatch, "--job-name=hwkit", NULL);
    tool_add_list(sbatch, "", (const char *const *)options->options);
    tool_add_printf(sbatch, "--array=0-%u", tasks - 1);
    tool_add_printf(sbatch, "--output=%s/task-%%a.log", logs->str);
    tool_add(sbatch, "--parsable", "--chdir", here, script, self, "regress", "--slurm-task",
             directory, NULL);
    if (tool_run(sbatch) && g_ascii_isdigit(*sbatch->out))
        return g_strndup(sbatch->out, strspn(sbatch->out, G_CSET_DIGITS));
    diag_error(diags, "slurm", nowhere, "sbatch did not take the job: %s", g_strchomp(sbatch->err));
    return NULL;
}

typedef enum { JOB_QUEUED, JOB_OVER, JOB_UNKNOWN } JobState;

static JobState job_state(const char *job)
{
    g_autoptr(Tool) squeue = tool_new("squeue", "slurm-client");
    tool_add(squeue, "--noheader", "--format=%i", "--jobs", job, NULL);
    if (tool_run(squeue))
        return *squeue->out ? JOB_QUEUED : JOB_OVER;
    return strstr(squeue->err, "Invalid job id") ? JOB_OVER : JOB_UNKNOWN;
}

static void gather(Batch *batch, const char *directory, long *offsets, unsigned tasks)
{
    json_auto_t *records = json_object();
    for (unsigned task = 0; task < tasks; task++) {
        g_autofree char *path = journal_path(directory, task);
        journal_read(path, &offsets[task], records);
    }
    journal_add_all(batch->journal, records);
    batch_adopt(batch, records);
}

static void cancel(const char *job)
{
    g_autoptr(Tool) scancel = tool_new("scancel", "slurm-client");
    tool_add(scancel, job, NULL);
    if (!tool_run(scancel))
        fprintf(stderr, "hwkit: warning: cannot cancel job %s: %s", job, scancel->err);
}

// Polls ever less often, to spare the controller.
static bool follow(Batch *batch, const char *job, unsigned tasks, const char *directory)
{
    g_autofree long *offsets = g_new0(long, tasks);
    gint64 heard = g_get_monotonic_time();
    JobState state = JOB_QUEUED;
    bool goes_on = true;
    for (unsigned polls = 0; goes_on && state != JOB_OVER && batch_goes_on(batch); polls++) {
        goes_on = pool_sleep(MIN(0.5 + 0.1 * polls, LONGEST_POLL_SECONDS));
        state = job_state(job);
        gather(batch, directory, offsets, tasks);
        if (state != JOB_UNKNOWN)
            heard = g_get_monotonic_time();
        else if (g_get_monotonic_time() - heard > (gint64)SILENCE_LIMIT_SECONDS * G_USEC_PER_SEC)
            break;
    }
    if (state != JOB_OVER && batch->ended < batch->cases->len)
        cancel(job);
    return goes_on;
}

bool slurm_run(Batch *batch, const SlurmOptions *options, const char *directory, Diags *diags)
{
    unsigned tasks = MIN((size_t)options->tasks, batch->cases->len - batch->ended);
    if (!batch_goes_on(batch))
        return true;
    g_autofree char *absolute = g_canonicalize_filename(directory, NULL);
    if (g_mkdir(absolute, 0777) != 0)
        fatal("cannot make '%s': %s", directory, g_strerror(errno));
    write_plan(batch, tasks, absolute);
    g_autofree char *job = submit(options, tasks, absolute, diags);
    if (!job) {
        batch_abandon(batch, "lost", "Slurm did not take the job");
        return true;
    }
    fprintf(stderr, "hwkit: submitted Slurm job %s, of %u tasks\n", job, tasks);
    if (!follow(batch, job, tasks, absolute))
        return false;
    g_autofree char *message = g_strdup_printf(
        "its task of Slurm job %s was lost or cancelled; see %s/task-*.log", job, directory);
    if (batch_goes_on(batch))
        diag_hint(diag_error(diags, "slurm", nowhere,
                             "job %s left %zu runs without a result: a task was lost or cancelled",
                             job, batch->cases->len - batch->ended),
                  "see %s/task-*.log; --resume submits those runs again", directory);
    batch_abandon(batch, "lost", message);
    return true;
}

void slurm_read_journals(const char *directory, json_t *records)
{
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        if (g_str_has_prefix(name, "journal-"))
            journal_read(path, &(long){0}, records);
    }
}
