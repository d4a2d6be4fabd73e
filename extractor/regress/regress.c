// `hwkit regress`: every test, at each level, parameter value, stall rate and seed.
#include "base/each.h"
#include "base/files.h"
#include "cli/outcome.h"
#include "cli/output.h"
#include "regress/baseline.h"
#include "regress/batch.h"
#include "regress/commands.h"
#include "regress/journal.h"
#include "regress/junit.h"
#include "regress/slurm.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    DEFAULT_SEEDS = 10,
    DEFAULT_SLURM_TASKS = 16,
    DEFAULT_TIMEOUT_SECONDS = 600,
    MOST_RUNS = 500000
};

#define DEFAULT_STALLS "0,30,80"
#define DEFAULT_WORK "hwkit-regress"

typedef struct {
    TestOptions test;
    char **arguments; // those that are handed on
    char *project, *filter, *work, *junit, *level_list, *stall_list;
    char **levels, **stalls;
    gint64 first_seed;
    int seeds, workers, timeout;
    gboolean resumes, only_baseline, fails_fast;
    BaselineOptions baseline;
    SlurmOptions slurm;
    char *slurm_task;
} Request;

static void request_clear(Request *request)
{
    test_options_clear(&request->test);
    char *texts[] = {request->project, request->filter,     request->work,
                     request->junit,   request->level_list, request->stall_list};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(request->arguments);
    g_free(request->slurm_task);
    g_strfreev(request->slurm.options);
    g_strfreev(request->levels);
    g_strfreev(request->stalls);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

// ---- The command line ----

static void check_request(const Request *request, Diags *diags)
{
    static const char *const levels[] = {"model", "timed", "rtl", "cosim", NULL};
    for (char **level = request->levels; *level; level++)
        if (!g_strv_contains(levels, *level))
            diag_error(diags, "usage", nowhere,
                       "--level takes model, timed, rtl and cosim, not '%s'", *level);
    for (char **stall = request->stalls; *stall; stall++)
        options_check_number("--stall", *stall, 0, HIGHEST_STALL_PERCENT, diags);
    if (request->seeds < 0 || request->timeout < 0 || request->first_seed < 0 ||
        request->first_seed > G_MAXINT64 - request->seeds)
        diag_error(diags, "usage", nowhere, "--seeds, --first-seed or --timeout is out of range");
    if (request->slurm.tasks < 1)
        diag_error(diags, "usage", nowhere, "--slurm-tasks must be at least 1");
    pool_check_workers(request->workers, diags);
    output_check_report_path("--junit", request->junit, diags);
}

static bool parse_request(Request *request, char **argv, Diags *diags)
{
    *request = (Request){.first_seed = 1,
                         .slurm.tasks = DEFAULT_SLURM_TASKS,
                         .seeds = DEFAULT_SEEDS,
                         .workers = (int)g_get_num_processors(),
                         .timeout = DEFAULT_TIMEOUT_SECONDS};
    const GOptionEntry entries[] = {
        OPTION_NUMBER("seeds", 0, &request->seeds, "How many seeds (default 10)"),
        {"first-seed", 0, 0, G_OPTION_ARG_INT64, &request->first_seed,
         "The first of them (default 1)", "N"},
        OPTION_VALUE("stall", 0, &request->stall_list, "Stall rates (default " DEFAULT_STALLS ")",
                     "PERCENT,..."),
        OPTION_VALUE("level", 0, &request->level_list, "model, timed, rtl, cosim (the default)",
                     "LEVEL,..."),
        TEST_OPTIONS(&request->test),
        OPTION_FLAG("update-baseline", &request->baseline.updates,
                    "Write the baselines, and run nothing else"),
        OPTION_FLAG("baseline-only", &request->only_baseline,
                    "Check the baselines, and run nothing else"),
        OPTION_FLAG("no-area", &request->baseline.skips_area, "Leave synthesis out of baselines"),
        OPTION_VALUE("project", 0, &request->project, "A CMake project (default .)", "DIR"),
        OPTION_VALUE("tests", 'R', &request->filter, "Only the project's tests that match",
                     "REGEX"),
        OPTION_NUMBER("jobs", 'j', &request->workers, "Runs at a time (default: one a core)"),
        OPTION_NUMBER("timeout", 0, &request->timeout,
                      "Seconds for each run (default 600; 0 for no limit)"),
        OPTION_FLAG("fail-fast", &request->fails_fast, "Start no run after the first failure"),
        OPTION_FLAG("resume", &request->resumes, "Keep the results of the runs that have ended"),
        OPTION_VALUE("work", 0, &request->work,
                     "For the journal and reports (default " DEFAULT_WORK ")", "DIR"),
        OPTION_VALUE("junit", 0, &request->junit, "Write JUnit XML here", "FILE"),
        OPTION_FLAG("slurm", &request->slurm.is_wanted, "Run as a Slurm job array"),
        OPTION_NUMBER("slurm-tasks", 0, &request->slurm.tasks, "Its tasks (default 16)"),
        OPTION_LIST("slurm-option", 0, &request->slurm.options, "An option for sbatch", "OPTION"),
        {"slurm-task", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &request->slurm_task, NULL,
         NULL},
        G_OPTION_ENTRY_NULL};
    request->arguments = options_parse_own(
        argv, "[FILE...] [-- ARGUMENT...]",
        "Run tests across seeds, stall rates and parameters. Other options go to `hwkit cosim`.",
        entries, diags);
    request->levels = g_strsplit(request->level_list ? request->level_list : "cosim", ",", -1);
    request->stalls =
        g_strsplit(request->stall_list ? request->stall_list : DEFAULT_STALLS, ",", -1);
    if (!request->work)
        request->work = g_strdup(DEFAULT_WORK);
    check_request(request, diags);
    return diags->error_count == 0;
}

static bool names_files(char **arguments)
{
    g_auto(GStrv) command =
        words_insert((char *[]){"hwkit", "cosim", NULL}, (const char *const *)arguments);
    g_auto(Options) options = {0};
    g_autoptr(Diags) reported_later = diags_new();
    options_parse(&options, command, TAKES_RUN | TAKES_RTL, NULL, reported_later);
    return options.source.files || !options.compile.device; // a line that does not parse, too
}

static void load_suite(GPtrArray *suite, const Request *request, Diags *diags)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) filter =
        request->filter ? g_regex_new(request->filter, G_REGEX_RAW, 0, &error) : NULL;
    if (error)
        diag_error(diags, "usage", nowhere, "%s", error->message);
    else if (!names_files(request->arguments))
        suite_add_project(suite, request->project ? request->project : ".", request->work, filter,
                          &request->test, request->arguments, diags);
    else if (request->project || filter)
        diag_error(diags, "usage", nowhere, "--project and --tests do not go with input files");
    else
        suite_add(suite, &request->test, request->arguments, ".", diags);

    uint64_t runs =
        (uint64_t)suite->len * g_strv_length(request->levels) * g_strv_length(request->stalls);
    if (runs > MOST_RUNS || runs * (uint64_t)request->seeds > MOST_RUNS)
        diag_hint(diag_error(diags, "usage", nowhere, "that is more than %d runs", MOST_RUNS),
                  "split it with --first-seed");
}

// ---- The runs ----

// The lock lasts until we exit.
static void claim_work_directory(const char *work, Diags *diags)
{
    int descriptor = g_mkdir_with_parents(work, 0777) == 0 ? open(work, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        diag_error(diags, "unwritable-output", nowhere, "cannot make '%s': %s", work,
                   g_strerror(errno));
    else if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        diag_hint(diag_error(diags, "usage", nowhere, "another regression is using '%s'", work),
                  "give each its own --work");
}

static void add_targets(Batch *batch, const GPtrArray *suite, char **levels)
{
    FOR_EACH (Config, config, suite) {
        for (char **level = levels; *level; level++) {
            bool is_cosim = g_str_equal(*level, "cosim");
            if (!is_cosim && config->options.rtl_files)
                continue;
            char **command =
                config_command(config, is_cosim ? "cosim" : "sim",
                               (const char *[]){is_cosim ? NULL : "--level", *level, NULL});
            batch_add_target(batch, config->name, *level, config->directory, command);
        }
    }
}

// Seed by seed, so that a fault in any test shows early.
static void add_cases(Batch *batch, const Request *request)
{
    for (int i = 0; i < request->seeds; i++)
        FOR_EACH (Target, target, batch->targets)
            for (char **stall = request->stalls; target->program && *stall; stall++)
                batch_add_case(batch, target, (uint64_t)(request->first_seed + i),
                               (unsigned)g_ascii_strtoull(*stall, NULL, 10));
}

// A job may have gone on after we were killed, so its journals are taken over before they go.
static void open_journal(Batch *batch, const Request *request, const char *job_directory)
{
    g_autofree char *path = g_build_filename(request->work, "journal", NULL);
    if (!request->resumes)
        unlink(path);
    batch->journal = journal_open(path);
    if (request->resumes) {
        json_auto_t *records = json_object();
        slurm_read_journals(job_directory, records);
        journal_add_all(batch->journal, records);
        journal_read(path, &(long){0}, records);
        batch_adopt(batch, records);
        fprintf(stderr, "hwkit: %zu of %u runs had ended\n", batch->ended, batch->cases->len);
    }
    file_remove_tree(job_directory);
}

// False if the user interrupted it.
static bool run_cases(Batch *batch, const GPtrArray *suite, const Request *request, Diags *diags)
{
    add_targets(batch, suite, request->levels);
    if (!batch_build(batch))
        return false;
    add_cases(batch, request);
    g_autofree char *job_directory = g_build_filename(request->work, "hwkit-slurm", NULL);
    open_journal(batch, request, job_directory);
    bool ended = request->slurm.is_wanted ? slurm_run(batch, &request->slurm, job_directory, diags)
                                          : batch_run(batch);
    batch_abandon(batch, "interrupted", "the regression was interrupted before this run ended");
    return ended;
}

// ---- The verdict ----

static ExitStatus conclude(const json_t *records, bool ended, json_t *result, Diags *diags)
{
    ExitStatus status = STATUS_PASSED;
    size_t passed = 0, total = json_array_size(records);
    for (size_t i = 0; i < total; i++) {
        ExitStatus each = record_status(json_array_get(records, i));
        passed += each == STATUS_PASSED;
        status = MAX(status, each);
    }
    if (!ended)
        diag_hint(diag_error(diags, "interrupted", nowhere, "the regression was interrupted"),
                  "the same command with --resume goes on from here");
    else if (total == 0)
        diag_error(diags, "no-tests", nowhere, "no test was run");
    if (diags->error_count)
        status = MAX(status, STATUS_FAILED);
    outcome_flush(diags, result);
    json_object_update_new(result, json_pack("{sI sI sO}", "passed", (json_int_t)passed, "failed",
                                             (json_int_t)(total - passed), "runs", records));
    fprintf(stderr, "hwkit: regress %s: %zu of %zu runs passed\n",
            status == STATUS_PASSED ? "passed" : "FAILED", passed, total);
    return status;
}

static void write_reports(const Request *request, const json_t *records, ExitStatus status,
                          json_t *result)
{
    g_autofree char *own_junit = g_build_filename(request->work, "junit.xml", NULL);
    g_autofree char *junit = junit_report(records);
    file_replace(own_junit, junit);
    if (request->junit)
        file_replace(request->junit, junit);
    g_autofree char *own_json = g_build_filename(request->work, "results.json", NULL);
    g_autofree char *json = outcome_json(status, result);
    file_replace(own_json, json);
    if (status != STATUS_PASSED)
        fprintf(stderr, "hwkit: every run is in %s and %s\n", own_json, own_junit);
}

ExitStatus command_regress(char **argv, json_t *result, Diags *diags)
{
    g_auto(Request) request = {0};
    if (!parse_request(&request, argv, diags))
        return STATUS_REFUSED;
    if (request.slurm_task)
        return slurm_run_task(request.slurm_task);
    g_autoptr(GPtrArray) suite = suite_new();
    load_suite(suite, &request, diags);
    json_auto_t *baselines = baselines_read(suite, request.baseline, diags);
    if (diags->error_count == 0)
        claim_work_directory(request.work, diags);
    if (diags->error_count)
        return STATUS_REFUSED;

    g_autoptr(Batch) batch = batch_new((PoolLimits){request.workers, request.timeout});
    batch->fails_fast = request.fails_fast;
    bool ended = request.only_baseline || request.baseline.updates ||
                 run_cases(batch, suite, &request, diags);
    ended = ended &&
            baselines_check(baselines, suite, request.baseline, request.workers, batch->others);

    json_auto_t *records = json_copy(batch->others);
    FOR_EACH (Case, each, batch->cases)
        if (each->record)
            json_array_append(records, each->record);
    ExitStatus status = conclude(records, ended, result, diags);
    write_reports(&request, records, status, result);
    return status;
}
