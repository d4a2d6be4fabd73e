#include "cli/run.h"

#include "base/files.h"

#include <string.h>

static void append_word(GString *line, const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%";
    g_autofree char *quoted = *word && !word[strspn(word, plain)] ? NULL : g_shell_quote(word);
    g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted ? quoted : word);
}

// The command line, with the seed spelled out.
static char *repeat_command(const Options *options)
{
    GString *line = g_string_new(NULL);
    char **word = options->command_line;
    for (; *word && !g_str_equal(*word, "--"); word++)
        append_word(line, *word);
    if (!options->seed)
        g_string_append(line, " --seed 1");
    for (; *word; word++)
        append_word(line, *word);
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

Run *run_testbench(const char *program, const Options *options, RunPlan plan)
{
    g_autoptr(TempDir) work = temp_dir_new();
    g_autofree char *result_path = file_write(work, "result", "");
    g_autofree char *command = repeat_command(options);
    Tool *process = tool_new(program, "hwkit");
    tool_add_list(process, "", (const char *const *)options->testbench_arguments);
    tool_set_variable(process, "HWKIT_RESULT", result_path);
    tool_set_variable(process, "HWKIT_COMMAND", command);
    tool_set_variable(process, "HWKIT_LEVEL", plan.levels);
    tool_set_variable(process, "HWKIT_COSIM", plan.compares ? "1" : NULL);
    tool_set_variable(process, "HWKIT_STALL", plan.stall);
    tool_set_variable(process, "HWKIT_SEED", options->seed);
    if (options->max_cycles)
        tool_set_variable(process, "HWKIT_PROGRESS_LIMIT", options->max_cycles);
    set_report_file(process, "HWKIT_TRANSFERS", plan.transfers);
    set_report_file(process, "HWKIT_PROFILE", plan.profile);
    if (plan.is_rerun) {
        tool_set_variable(process, "ASAN_OPTIONS", "detect_leaks=0:halt_on_error=0");
        process->cpu_seconds = plan.cpu_seconds;
        tool_run(process);
    } else {
        tool_run_attached(process);
    }

    g_autofree char *report = file_read(work, "result");
    Run *run = g_new(Run, 1);
    *run = (Run){process, read_figures(report)};
    return run;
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
