#include "cli/reruns.h"

#include "base/files.h"

#include <string.h>

enum { DIAGNOSIS_CPU_SECONDS = 60, MOST_FINDINGS = 10 };

// NULL if it cannot be built.
static Run *rerun(const Options *options, BuildPlan build, RunPlan plan)
{
    g_autoptr(Diags) repeated = diags_new();
    g_autofree char *program = testbench_build(options, build, repeated);
    plan.is_rerun = true;
    plan.compares = build.compares;
    plan.transfers = plan.profile = NULL;
    return program ? run_testbench(program, options, plan) : NULL;
}

// ---- Which stage is at fault ----

// Prints the sanitizers' findings that `pattern` matches, as its groups `place` and `what`.
static unsigned print_findings(const char *report, const char *pattern, const char *prefix)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned count = 0;
    for (g_regex_match(regex, report, 0, &match);
         g_match_info_matches(match) && count < MOST_FINDINGS; g_match_info_next(match, NULL)) {
        g_autofree char *place = g_match_info_fetch_named(match, "place");
        g_autofree char *what = g_match_info_fetch_named(match, "what");
        fprintf(stderr, "%s: error: undefined behaviour: %s%s\n", place, prefix, what);
        count++;
    }
    return count;
}

bool rerun_under_sanitizers(const Options *options, RunPlan plan)
{
    plan.cpu_seconds = DIAGNOSIS_CPU_SECONDS;
    plan.levels = "model";
    g_autoptr(Run) run = rerun(options, (BuildPlan){.variant = VARIANT_SANITIZED}, plan);
    const char *report = run ? run->process->err : "";
    // An access's place is the first frame that is neither the sanitizer's nor a library's.
    unsigned count =
        print_findings(report, "^(?<place>.+?:\\d+:\\d+): runtime error: (?<what>.*)$", "") +
        print_findings(report,
                       "ERROR: AddressSanitizer: (?<what>[\\w-]+)(?:.*\\n)+?"
                       " +#\\d+ \\S+ in \\S+ (?!.*sanitizer)(?<place>.+?:\\d+)",
                       "");
    if (count)
        return true;

    g_autoptr(Run) second = rerun(options, (BuildPlan){.variant = VARIANT_UNINITIALIZED}, plan);
    return print_findings(second ? second->process->err : "",
                          "created by an allocation of (?<what>'.*') in the stack frame\\n"
                          " +#0 \\S+ in \\S+ (?<place>.+?:\\d+)",
                          "no value was given before the use of ");
}

static const char *conclude(const char *fault, const char *explanation)
{
    fprintf(stderr, "hwkit: diagnosis: %s\n", explanation);
    return fault;
}

const char *rerun_to_diagnose(const Options *options, RunPlan plan)
{
    plan.cpu_seconds = DIAGNOSIS_CPU_SECONDS;
    if (rerun_under_sanitizers(options, plan))
        return conclude("undefined-behaviour", "the C has undefined behaviour, to which the model "
                                               "and the hardware need not give the same meaning");
    if (options->rtl_files)
        return conclude("rtl", "the sanitizers find nothing wrong with the C, so the Verilog given "
                               "by --rtl is at fault");
    BuildPlan build = {.has_rtl = true, .compares = true, .variant = VARIANT_EXTRACTED};
    g_autoptr(Run) run = rerun(options, build, plan);
    if (!run || run->process->signal)
        return conclude("unknown", "the extracted C could not be run natively");
    if (run_figure(run, "mismatches"))
        return conclude("code-generation", "the extracted C, run natively, disagrees with the RTL "
                                           "too, so code generation is at fault: a bug in hwkit");
    return conclude(
        "stripping",
        "the extracted C, run natively, agrees with the RTL, so stripping is at fault, "
        "or the C means one thing to gcc and another to clang, as with an uninitialized variable, "
        "or the testbench has changed a field of the component");
}

// ---- Arguments that overlap or are overrun ----

bool rerun_to_check_arguments(const Options *options, BuildPlan build, RunPlan plan, Diags *diags)
{
    build.compares = true;
    build.observes = build.has_timed;
    g_autoptr(Run) run = rerun(options, build, plan);
    bool overlaps = run && run_figure(run, "overlap_errors");
    if (!overlaps && !(run && run_figure(run, "overrun_errors")))
        return true;
    const char *message = strstr(run->process->err, "hwkit: error:");
    fputs(message ? message : "", stderr);
    diag_error(diags, overlaps ? "overlap" : "overrun", nowhere,
               "%s, and the hardware does not give the result of the C",
               overlaps ? "arguments overlap" : "an index passes a declared size");
    return false;
}

// ---- The timed level ----

static char *next_line(FILE *log)
{
    char *line = NULL;
    size_t room = 0;
    while (log && getline(&line, &room, log) >= 0)
        if (*line != '#')
            return g_strchomp(line);
    free(line);
    return NULL;
}

static void compare_logs(const char *rtl_path, const char *timed_path, Diags *diags)
{
    FILE *logs[] = {fopen(rtl_path, "r"), fopen(timed_path, "r")};
    for (size_t number = 1;; number++) {
        g_autofree char *rtl = next_line(logs[0]);
        g_autofree char *timed = next_line(logs[1]);
        if (g_strcmp0(rtl, timed) != 0)
            diag_error(diags, "timed-differs", nowhere,
                       "transfer %zu is `%s` in the RTL but `%s` at the timed level", number,
                       rtl ? rtl : "none", timed ? timed : "none");
        if (!rtl || diags->error_count)
            break;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++)
        if (logs[i])
            fclose(logs[i]);
}

bool rerun_at_timed_level(const char *program, const Options *options, RunPlan plan, const Run *rtl,
                          Diags *diags)
{
    static const char *const keys[] = {"launches", "cycles", "end_time_ps"};
    g_autoptr(TempDir) work = temp_dir_new();
    g_autofree char *log = g_build_filename(work, "transfers", NULL);
    const char *rtl_log = plan.transfers;
    plan.levels = "timed";
    plan.transfers = log;
    plan.is_rerun = true;
    g_autoptr(Run) timed = run_testbench(program, options, plan);

    compare_logs(rtl_log, log, diags);
    if (timed->process->status || run_figure(timed, "status"))
        diag_error(
            diags, "timed-differs", nowhere,
            "the testbench passes on the RTL but ends with status %d at the timed level:\n%s",
            timed->process->status, timed->process->err);
    for (size_t i = 0; i < G_N_ELEMENTS(keys) && !diags->error_count; i++)
        if (run_figure(rtl, keys[i]) != run_figure(timed, keys[i]))
            diag_error(diags, "timed-differs", nowhere,
                       "%s is %" JSON_INTEGER_FORMAT " in the RTL but %" JSON_INTEGER_FORMAT
                       " at the timed level",
                       keys[i], run_figure(rtl, keys[i]), run_figure(timed, keys[i]));
    return diags->error_count == 0;
}
