#include "cli/run.h"

#include "base/files.h"
#include "base/texts.h"
#include "cli/input.h"
#include "cli/outcome.h"

#include <string.h>
#include <unistd.h>

#define FAILURE_KEY "failure:"
#define COSIM_STALL_PERCENT "30"

// The command line, with the seed spelled out.
static char *repeat_command(const Options *options)
{
    GString *line = g_string_new(NULL);
    char **word = options->command_line;
    for (; *word && !g_str_equal(*word, "--"); word++)
        shell_append_word(line, *word);
    if (!options->seed)
        g_string_append(line, " --seed 1");
    for (; *word; word++)
        shell_append_word(line, *word);
    return g_string_free(line, FALSE);
}

// The runtime appends, from whichever directory the testbench has moved to.
static void set_report_file(Tool *process, const char *variable, const char *path)
{
    bool is_file = path && !g_str_equal(path, "-");
    g_autofree char *absolute = is_file ? g_canonicalize_filename(path, NULL) : g_strdup(path);
    if (is_file &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR) == g_file_test(path, G_FILE_TEST_EXISTS))
        file_put("/", absolute, "");
    tool_set_variable(process, variable, absolute);
}

static json_t *read_figures(const char *text)
{
    json_t *figures = json_object();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *space = strrchr(*line, ' ');
        if (!space)
            continue;
        *space = '\0';
        json_int_t value = g_ascii_strtoll(space + 1, NULL, 10);
        json_int_t before = json_integer_value(json_object_get(figures, *line));
        bool takes_largest = g_str_equal(*line, "status") || g_str_equal(*line, "end_time_ps");
        json_object_set_new_nocheck(
            figures, *line, json_integer(takes_largest ? MAX(before, value) : before + value));
    }
    return figures;
}

RunPlan run_plan_for(const Options *options, bool is_cosim)
{
    RunPlan plan = {.levels = "rtl",
                    .compares = is_cosim,
                    .stall = is_cosim && !options->stall ? COSIM_STALL_PERCENT : options->stall,
                    .transfers = options->transfers_file,
                    .profile = options->profile_file};
    if (!is_cosim) {
        g_autofree char *levels = options->levels ? g_strjoinv(",", options->levels) : NULL;
        plan.levels = intern(levels);
    }
    plan.may_be_rerun = is_cosim ? options->check_timed || !options->no_diagnosis
                                 : options->source.top && options->levels;
    return plan;
}

Tool *run_prepare(const char *program, const Options *options, RunPlan plan, const char *work)
{
    g_autofree char *result_path = file_write(work, "result", "");
    g_autofree char *command = repeat_command(options);
    Tool *process = tool_new(program, "hwkit");
    tool_add_list(process, "", (const char *const *)options->testbench_arguments);
    tool_set_variable(process, "HWKIT_RESULT", result_path);
    tool_set_variable(process, "HWKIT_COMMAND", command);
    tool_set_variable(process, "HWKIT_LEVEL", plan.levels);
    tool_set_variable(process, "HWKIT_COSIM", plan.compares ? "1" : NULL);
    tool_set_variable(process, "HWKIT_NO_EXERCISE", options->no_exercise ? "1" : NULL);
    tool_set_variable(process, "HWKIT_STALL", plan.stall);
    tool_set_variable(process, "HWKIT_DEPTHS", plan.depths);
    tool_set_variable(process, "HWKIT_SEED", options->seed);
    if (options->max_cycles)
        tool_set_variable(process, "HWKIT_PROGRESS_LIMIT", options->max_cycles);
    g_autofree char *traced = g_strdup_printf("%u", plan.traced);
    tool_set_variable(process, "HWKIT_TRACE", plan.is_rerun ? NULL : plan.trace);
    tool_set_variable(process, "HWKIT_TRACED", traced);
    engine_options_pass(&options->engine, process, plan.is_rerun);
    set_report_file(process, "HWKIT_TRANSFERS", plan.transfers);
    set_report_file(process, "HWKIT_PROFILE", plan.profile);
    return process;
}

Run *run_collect(Tool *process, const char *work)
{
    g_autofree char *report = file_read(work, "result");
    Run *run = g_new(Run, 1);
    *run = (Run){process, read_figures(report)};
    return run;
}

Run *run_testbench(const char *program, const Options *options, RunPlan plan)
{
    g_autoptr(TempDir) work = temp_dir_new();
    Tool *process = run_prepare(program, options, plan, work);
    InputRecorder *recorder = plan.may_be_rerun ? input_recorder_start() : NULL;
    if (plan.is_rerun) {
        tool_set_variable(process, "ASAN_OPTIONS", "detect_leaks=0:halt_on_error=0");
        process->cpu_seconds = plan.cpu_seconds;
        process->reads_input =
            recorder || lseek(STDIN_FILENO, MAX(options->input_start, 0), SEEK_SET) >= 0;
        tool_run(process);
    } else {
        tool_run_attached(process, true);
    }
    input_recorder_stop(recorder);
    return run_collect(process, work);
}

void run_free(Run *run)
{
    tool_free(run->process);
    json_decref(run->figures);
    g_free(run);
}

json_int_t run_figure(const Run *run, const char *key)
{
    return json_integer_value(json_object_get(run->figures, key));
}

static ExitStatus verdict_of(const Run *run, Diags *diags)
{
    json_int_t reported = run_figure(run, "status");
    if (reported == STATUS_REFUSED || reported == STATUS_INTERRUPTED ||
        reported == STATUS_TERMINATED)
        return (ExitStatus)reported;
    if (reported) // the runtime has said why
        return STATUS_FAILED;
    int returned = (int)run_figure(run, "returned"); // if an exit status cannot hold it
    if (run->process->signal)
        diag_error(diags, "testbench", nowhere, "the testbench was ended by signal %d (%s)",
                   run->process->signal, g_strsignal(run->process->signal));
    else if (run->process->status)
        diag_error(diags, "testbench", nowhere, "the testbench returned %d",
                   returned ? returned : run->process->status);
    return run->process->status ? STATUS_FAILED : STATUS_PASSED;
}

ExitStatus run_verdict(const Run *run, RunPlan plan, json_t *result, Diags *diags)
{
    static const char *const keys[] = {"launches", "cycles", "end_time_ps"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set_new(result, keys[i], json_integer(run_figure(run, keys[i])));
    if (plan.compares)
        json_object_set_new(result, "compared", json_integer(run_figure(run, "compared")));
    for (void *at = json_object_iter(run->figures); at;
         at = json_object_iter_next(run->figures, at))
        if (g_str_has_prefix(json_object_iter_key(at), FAILURE_KEY) &&
            !json_object_get(result, "failure"))
            json_object_set_new(result, "failure",
                                outcome_text(json_object_iter_key(at) + strlen(FAILURE_KEY)));
    ExitStatus status = verdict_of(run, diags);
    if (status == STATUS_PASSED && run_figure(run, "set_up") && !run_figure(run, "runs")) {
        diag_hint(diag_error(diags, "never-ran", nowhere, "the testbench's processes never ran"),
                  "call sim_run once they are spawned, and return its result from main");
        return STATUS_FAILED;
    }
    if (status != STATUS_PASSED || !plan.compares || run_figure(run, "compared"))
        return status;
    diag_hint(diag_error(diags, "nothing-compared", nowhere, "the co-simulation compared nothing"),
              "the testbench must call the function, start the component or send it words");
    return STATUS_FAILED;
}
