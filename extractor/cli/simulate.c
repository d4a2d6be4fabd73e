// `hwkit sim` and `hwkit cosim`: build the testbench, run it, and give the verdict.
#include "base/files.h"
#include "cli/commands.h"
#include "cli/outcome.h"
#include "cli/reruns.h"

#include <string.h>

#define COSIM_STALL_PERCENT "30"

static const SourcePos nowhere;

static ExitStatus verdict_of(const Run *run, Diags *diags)
{
    json_int_t reported = run_figure(run, "status");
    if (reported) // the runtime has said why
        return reported == STATUS_REFUSED ? STATUS_REFUSED : STATUS_FAILED;
    if (run->process->signal)
        diag_error(diags, "testbench", nowhere, "the testbench was ended by signal %d (%s)",
                   run->process->signal, g_strsignal(run->process->signal));
    else if (run->process->status)
        diag_error(diags, "testbench", nowhere, "the testbench returned %d", run->process->status);
    return run->process->status ? STATUS_FAILED : STATUS_PASSED;
}

static void copy_figures(const Run *run, json_t *result)
{
    static const char *const keys[] = {"launches", "cycles", "end_time_ps"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set_new(result, keys[i], json_integer(run_figure(run, keys[i])));
}

static ExitStatus announce(ExitStatus status, const char *command, const Run *run)
{
    json_int_t launches = run_figure(run, "launches");
    if (status == STATUS_PASSED)
        fprintf(stderr,
                "hwkit: %s passed: %" JSON_INTEGER_FORMAT " launch%s, %" JSON_INTEGER_FORMAT
                " cycles\n",
                command, launches, launches == 1 ? "" : "es", run_figure(run, "cycles"));
    return status;
}

static bool instances_exist(const Options *options, const Run *run, Diags *diags)
{
    for (char **choice = options->levels; choice && *choice; choice++) {
        const char *equals = strrchr(*choice, '=');
        g_autofree char *name = equals ? g_strndup(*choice, (gsize)(equals - *choice)) : NULL;
        g_autofree char *key = g_strconcat("instance:", name, NULL);
        if (name && !run_figure(run, key) && g_strcmp0(name, options->source.top) != 0)
            diag_hint(diag_error(diags, "usage", nowhere, "--level names no instance: '%s'", name),
                      "use the name that HW_NEW gives it");
    }
    return diags->error_count == 0;
}

ExitStatus command_sim(const Options *options, json_t *result, Diags *diags)
{
    BuildPlan build = {.has_rtl = options_use_level(options, "rtl"),
                       .has_timed = options_use_level(options, "timed")};
    build.observes = build.has_timed &&
                     (options->transfers_file || options->profile_file || options->max_cycles);
    g_autofree char *program = testbench_build(options, build, diags);
    outcome_flush(diags, result);
    if (!program)
        return STATUS_REFUSED;

    g_autofree char *levels = options->levels ? g_strjoinv(",", options->levels) : NULL;
    RunPlan plan = {.levels = levels,
                    .stall = options->stall,
                    .transfers = options->transfers_file,
                    .profile = options->profile_file};
    g_autoptr(Run) run = run_testbench(program, options, plan);
    copy_figures(run, result);
    ExitStatus status = verdict_of(run, diags);
    if (status == STATUS_PASSED && !instances_exist(options, run, diags))
        return STATUS_REFUSED;
    if (run_figure(run, "overlaps") && !rerun_to_check_overlap(options, build, plan, diags))
        return STATUS_FAILED;
    return announce(status, "sim", run);
}

ExitStatus command_cosim(const Options *options, json_t *result, Diags *diags)
{
    BuildPlan build = {.has_rtl = true, .compares = true};
    build.has_timed = build.observes = options->check_timed;
    g_autofree char *program = testbench_build(options, build, diags);
    outcome_flush(diags, result);
    if (!program)
        return STATUS_REFUSED;

    RunPlan plan = {.levels = "rtl",
                    .compares = true,
                    .stall = options->stall ? options->stall : COSIM_STALL_PERCENT,
                    .transfers = options->transfers_file};
    g_autoptr(TempDir) work = temp_dir_new();
    g_autofree char *own_log = g_build_filename(work, "transfers", NULL);
    if (options->check_timed && !plan.transfers)
        plan.transfers = own_log;
    g_autoptr(Run) run = run_testbench(program, options, plan);
    copy_figures(run, result);
    json_object_set_new(result, "compared", json_integer(run_figure(run, "compared")));
    ExitStatus status = verdict_of(run, diags);
    if (status == STATUS_PASSED && !run_figure(run, "compared")) {
        diag_hint(
            diag_error(diags, "nothing-compared", nowhere, "the co-simulation compared nothing"),
            "the testbench must call the function, start the component or send it words");
        status = STATUS_FAILED;
    }
    if (run_figure(run, "mismatches") && !options->no_diagnosis)
        json_object_set_new(result, "fault", json_string(rerun_to_diagnose(options, plan)));
    int signal = run->process->signal;
    if ((signal == SIGSEGV || signal == SIGFPE) && !options->no_diagnosis)
        rerun_under_sanitizers(options, plan);
    if (status == STATUS_PASSED && options->check_timed &&
        !rerun_at_timed_level(program, options, plan, run, diags))
        status = STATUS_FAILED;
    return announce(status, "cosim", run);
}
