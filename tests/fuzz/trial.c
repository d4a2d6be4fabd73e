#include "trial.h"

#include "base/files.h"
#include "base/support.h"

#include <string.h>

static Tool *run_hwkit(const Trial *trial, const char *path, const char *const *command)
{
    g_autofree char *hwkit = support_path("bin/hwkit");
    Tool *tool = tool_new("timeout", "coreutils");
    tool_add(tool, "300", hwkit, NULL);
    tool_add_list(tool, "", command);
    tool_add(tool, path, NULL);
    if (trial->top)
        tool_add(tool, "--top", trial->top, NULL);
    for (char **argument = trial->arguments; argument && *argument; argument++)
        if (g_str_equal(command[0], "cosim") || !g_str_equal(*argument, "--timed"))
            tool_add(tool, *argument, NULL);
    tool_set_variable(tool, "HWKIT_OPT", "0"); // building takes far longer than running
    tool_run(tool);
    return tool;
}

Tool *trial_run(const Trial *trial, const char *text)
{
    g_autofree char *path = file_write(trial->work_dir, "trial.c", text);
    g_autoptr(Tool) cosim =
        run_hwkit(trial, path, (const char *[]){"cosim", "--no-diagnosis", NULL});
    if (cosim->status != STATUS_PASSED || !trial->top || !trial->arguments ||
        !g_strv_contains((const char *const *)trial->arguments, "--timed"))
        return g_steal_pointer(&cosim);
    // Timed code that keeps no log is written for speed, and so is not what cosim has checked.
    Tool *timed = run_hwkit(trial, path, (const char *[]){"sim", "--level", "timed", NULL});
    if (timed->status == STATUS_PASSED && !g_str_equal(timed->out, cosim->out)) {
        timed->status = STATUS_FAILED;
        g_free(timed->err);
        timed->err = g_strdup("mismatch: `sim --level timed` prints other results than cosim\n");
    }
    return timed;
}

// The number of lines from `first` to the end of the block that it opens, or 0 if it closes one.
static unsigned statement_length(char **lines, unsigned first)
{
    int depth = 0;
    for (unsigned k = first; lines[k]; k++) {
        for (const char *at = lines[k]; *at; at++) {
            depth += (*at == '{') - (*at == '}');
            if (depth < 0)
                return 0;
        }
        // Csmith puts an opening brace on the line after its statement.
        bool continues = lines[k + 1] && lines[k + 1][strspn(lines[k + 1], " ")] == '{';
        if (depth == 0 && !continues)
            return k + 1 - first;
    }
    return 0;
}

static char *without_lines(char **lines, unsigned first, unsigned count)
{
    GString *text = g_string_new("");
    for (unsigned k = 0; lines[k]; k++)
        if (*lines[k] && (k < first || k >= first + count))
            g_string_append_printf(text, "%s\n", lines[k]);
    return g_string_free(text, FALSE);
}

// Without these the program would have undefined behaviour, or test nothing.
static bool must_stay(const char *line)
{
    return line[0] != ' ' ||
           g_regex_match_simple("^ *(return|state =|FILL|launch|\\{)", line, 0, 0);
}

char *trial_reduce(const Trial *trial, const char *text, const GRegex *symptom)
{
    g_autoptr(Tool) original = trial_run(trial, text);
    if (original->status == STATUS_PASSED || !g_regex_match(symptom, original->err, 0, NULL))
        fatal("the file does not fail with that message:\n%s", original->err);

    g_auto(GStrv) all = g_strsplit(text, "\n", -1);
    char *best = without_lines(all, 0, 0);
    for (unsigned first = 0;;) {
        g_auto(GStrv) lines = g_strsplit(best, "\n", -1);
        if (!lines[first] || g_str_has_prefix(lines[first], "static const unsigned seeds"))
            return best;
        unsigned count = must_stay(lines[first]) ? 0 : statement_length(lines, first);
        g_autofree char *smaller = without_lines(lines, first, count);
        g_autoptr(Tool) run = count ? trial_run(trial, smaller) : NULL;
        if (run && run->status == original->status && g_regex_match(symptom, run->err, 0, NULL)) {
            g_free(best);
            best = g_steal_pointer(&smaller);
        } else {
            first++;
        }
    }
}
