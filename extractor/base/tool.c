#include "base/tool.h"

#include "base/each.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { SIGNAL_STATUS_BASE = 128 };

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "hwkit: error: %s\n", message);
    exit(STATUS_BROKEN);
}

G_NORETURN static void lacks_program(const char *program, const char *package)
{
    fatal("cannot find the program '%s'; install the package %s", program, package);
}

char *tool_find(const char *program, const char *package)
{
    char *path = g_find_program_in_path(program);
    if (!path)
        lacks_program(program, package);
    return path;
}

Tool *tool_new(const char *program, const char *package)
{
    Tool *tool = g_new0(Tool, 1);
    tool->argv = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_ptr_array_add(tool->argv, tool_find(program, package));
    return tool;
}

void tool_free(Tool *tool)
{
    g_ptr_array_unref(tool->argv);
    g_free(tool->directory);
    g_strfreev(tool->environment);
    g_free(tool->out);
    g_free(tool->err);
    g_free(tool);
}

void tool_add(Tool *tool, ...)
{
    va_list arguments;
    va_start(arguments, tool);
    for (const char *next; (next = va_arg(arguments, const char *));)
        g_ptr_array_add(tool->argv, g_strdup(next));
    va_end(arguments);
}

void tool_add_printf(Tool *tool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(tool->argv, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void tool_add_all(Tool *tool, const GPtrArray *arguments)
{
    FOR_EACH (const char, argument, arguments)
        tool_add(tool, argument, NULL);
}

void tool_add_list(Tool *tool, const char *prefix, const char *const *values)
{
    for (; values && *values; values++)
        tool_add_printf(tool, "%s%s", prefix, *values);
}

void tool_set_directory(Tool *tool, const char *directory)
{
    g_free(tool->directory);
    tool->directory = g_strdup(directory);
}

void tool_set_variable(Tool *tool, const char *name, const char *value)
{
    char **before = tool->environment ? tool->environment : g_get_environ();
    tool->environment =
        value ? g_environ_setenv(before, name, value, TRUE) : g_environ_unsetenv(before, name);
}

void tool_set_wait_status(Tool *tool, int status)
{
    tool->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    tool->status = tool->signal ? SIGNAL_STATUS_BASE + tool->signal : WEXITSTATUS(status);
}

static bool spawn(Tool *tool, GSpawnFlags flags, GSpawnChildSetupFunc setup, char **out, char **err)
{
    g_autoptr(GError) error = NULL;
    int status = 0;
    // Leaving descriptors open lets GLib use posix_spawn, which does not copy our address space.
    if (!g_spawn_sync(tool->directory, (char **)tool->argv->pdata, tool->environment,
                      flags | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, setup, tool, out, err, &status,
                      &error))
        fatal("%s", error->message);
    tool_set_wait_status(tool, status);
    return tool->status == 0;
}

static void limit_child(void *data)
{
    const Tool *tool = data;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (tool->cpu_seconds)
        setrlimit(RLIMIT_CPU, &(struct rlimit){tool->cpu_seconds, tool->cpu_seconds});
}

// Tools have places of their own to look for the programs that they run, so only their complaint
// tells that one is missing.
static void name_missing_helper(const Tool *tool)
{
    static const struct {
        const char *complaint, *program, *package;
    } helpers[] = {
        {"fatal error: cannot execute [^a-z]+as[^a-z]+: execvp: No such", "as", "binutils"},
        {"collect2: fatal error: cannot find [^a-z]+ld[^a-z.]", "ld", "binutils"},
        {"error: unable to execute command: Executable \"ld\"", "ld", "binutils"},
        {"unable to find a build program corresponding to \"Unix", "make", "make"},
        {"unable to find a build program corresponding to \"Ninja", "ninja", "ninja-build"},
        {"ERROR: ABC: .*berkeley-abc.* return code 127", "berkeley-abc", "berkeley-abc"},
        {"ERROR: ABC: .*yosys-abc\\W* -s .* return code 127", "yosys-abc", "yosys"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(helpers); i++)
        if (g_regex_match_simple(helpers[i].complaint, tool->err, G_REGEX_RAW, 0))
            lacks_program(helpers[i].program, helpers[i].package);
}

bool tool_run(Tool *tool)
{
    g_clear_pointer(&tool->out, g_free);
    g_clear_pointer(&tool->err, g_free);
    if (spawn(tool, tool->reads_input ? G_SPAWN_CHILD_INHERITS_STDIN : G_SPAWN_DEFAULT,
              tool->cpu_seconds ? limit_child : NULL, &tool->out, &tool->err))
        return true;
    name_missing_helper(tool);
    return false;
}

void tool_run_or_die(Tool *tool)
{
    if (!tool_run(tool))
        fatal("%s failed with status %d:\n%s%s", (const char *)tool->argv->pdata[0], tool->status,
              tool->out, tool->err);
}

static volatile sig_atomic_t attached;

static void pass_signal_on(int signal)
{
    kill(attached, signal);
}

bool tool_run_attached(Tool *tool, bool outlives)
{
    g_autoptr(GError) error = NULL;
    GPid child = 0;
    if (!g_spawn_async(tool->directory, (char **)tool->argv->pdata, tool->environment,
                       G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                           G_SPAWN_DO_NOT_REAP_CHILD,
                       limit_child, tool, &child, &error))
        fatal("%s", error->message);
    attached = child;
    struct sigaction action = {.sa_handler = pass_signal_on, .sa_flags = SA_RESTART}, before[2];
    sigaction(SIGINT, outlives ? &action : NULL, &before[0]);
    sigaction(SIGTERM, outlives ? &action : NULL, &before[1]);
    int status = 0;
    if (waitpid(child, &status, 0) != child)
        fatal("cannot wait for '%s'", (const char *)tool->argv->pdata[0]);
    sigaction(SIGINT, &before[0], NULL);
    sigaction(SIGTERM, &before[1], NULL);
    tool_set_wait_status(tool, status);
    return tool->status == 0;
}

void shell_append_word(GString *line, const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%";
    g_autofree char *quoted = *word && !word[strspn(word, plain)] ? NULL : g_shell_quote(word);
    g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted ? quoted : word);
}
