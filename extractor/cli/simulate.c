// `hwkit sim` and `hwkit cosim`: build the testbench, run it, and give the verdict.
#include "base/files.h"
#include "cli/commands.h"
#include "cli/outcome.h"
#include "cli/reruns.h"
#include "cli/traces.h"

#include <string.h>

static ExitStatus built(const char *program, json_t *result)
{
    json_object_set_new(result, "program", outcome_text(program));
    return program ? STATUS_PASSED : STATUS_REFUSED;
}

static ExitStatus announce(ExitStatus status, const char *command, const Run *run)
{
    json_int_t launches = run_figure(run, "launches"), cycles = run_figure(run, "cycles");
    if (status != STATUS_PASSED)
        return status;
    g_autoptr(GString) figures = g_string_new(NULL);
    if (launches)
        g_string_append_printf(figures, ": %" JSON_INTEGER_FORMAT " launch%s", launches,
                               launches == 1 ? "" : "es");
    if (cycles)
        g_string_append_printf(figures, "%c %" JSON_INTEGER_FORMAT " cycle%s%s",
                               launches ? ',' : ':', cycles, cycles == 1 ? "" : "s",
                               run_figure(run, "instances") > 1 ? ", summed over instances" : "");
    fprintf(stderr, "hwkit: %s passed%s\n", command, figures->str);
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

static BuildPlan build_plan_for(const Options *options, bool is_cosim)
{
    BuildPlan build = {.has_rtl = is_cosim || options_use_level(options, "rtl"),
                       .has_timed =
                           is_cosim ? options->check_timed : options_use_level(options, "timed"),
                       .compares = is_cosim,
                       .shows_signals = options->wave_file || options->report_file};
    build.observes =
        build.has_timed && (is_cosim || options->transfers_file || options_draw_run(options) ||
                            options->profile_file || options->max_cycles);
    return build;
}

static ExitStatus review_sim(const Options *options, BuildPlan build, RunPlan plan, const Run *run,
                             ExitStatus status, Diags *diags)
{
    if (status == STATUS_PASSED && !instances_exist(options, run, diags))
        return STATUS_REFUSED;
    if (run_figure(run, "doubtful_arguments") &&
        !rerun_to_check_arguments(options, build, plan, diags))
        return STATUS_FAILED;
    return status;
}

static void diagnose(const Options *options, RunPlan plan, const Run *run, json_t *result)
{
    if (run_figure(run, "mismatches"))
        json_object_set_new(result, "fault", json_string(rerun_to_diagnose(options, plan)));
    if (run->process->signal == SIGSEGV || run->process->signal == SIGFPE)
        rerun_under_sanitizers(options, plan);
}

static ExitStatus simulate(const Options *options, bool is_cosim, RunPlan plan, json_t *result,
                           Diags *diags)
{
    BuildPlan build = build_plan_for(options, is_cosim);
    g_autofree char *program = testbench_build(options, build, diags);
    outcome_flush(diags, result);
    if (!program || options->build_only)
        return built(program, result);

    g_autoptr(Run) run = run_testbench(program, options, plan);
    ExitStatus status = run_verdict(run, plan, result, diags);
    traces_write(options, plan, status, result);
    if (!is_cosim)
        return announce(review_sim(options, build, plan, run, status, diags), "sim", run);
    if (!options->no_diagnosis)
        diagnose(options, plan, run, result);
    if (status == STATUS_PASSED && options->check_timed &&
        !rerun_at_timed_level(program, options, plan, run, diags))
        status = STATUS_FAILED;
    return announce(status, "cosim", run);
}

static ExitStatus run_and_report(const Options *options, bool is_cosim, json_t *result,
                                 Diags *diags)
{
    RunPlan plan = run_plan_for(options, is_cosim);
    g_autoptr(TempDir) work = temp_dir_new();
    traces_plan(&plan, options, work);
    ExitStatus status = simulate(options, is_cosim, plan, result, diags);
    outcome_flush(diags, result);
    if (options->report_file)
        traces_write_report(options, plan, status, result);
    return status;
}

ExitStatus command_sim(const Options *options, json_t *result, Diags *diags)
{
    return run_and_report(options, false, result, diags);
}

ExitStatus command_cosim(const Options *options, json_t *result, Diags *diags)
{
    return run_and_report(options, true, result, diags);
}
