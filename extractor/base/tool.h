// Running other programs, always by argument vector, and failing when the machine lets us down.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    STATUS_PASSED,
    STATUS_FAILED,            // the user's test failed
    STATUS_REFUSED,           // bad input or usage
    STATUS_BROKEN,            // a tool is missing, or hwkit itself failed
    STATUS_INTERRUPTED = 130, // by SIGINT, as a shell says it
    STATUS_TERMINATED = 143,  // by SIGTERM
} ExitStatus;

// Prints `hwkit: error: ...` and exits with STATUS_BROKEN, through the atexit handlers.
G_NORETURN void fatal(const char *format, ...) G_GNUC_PRINTF(1, 2);

// The path of `program`, which the caller frees. If it is missing, that is fatal, and the message
// names the Debian package.
char *tool_find(const char *program, const char *package);

typedef struct {
    GPtrArray *argv;
    char *directory;      // to run in, or NULL for the current one
    char **environment;   // or NULL for ours
    unsigned cpu_seconds; // after which it is killed, or 0
    // After tool_run. `status` is 128 plus the signal's number if one ended the program.
    char *out, *err;
    int status, signal;
    bool reads_input; // tool_run gives it our standard input
} Tool;

// Starts a command line, finding the program as tool_find does.
Tool *tool_new(const char *program, const char *package);
void tool_free(Tool *tool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tool, tool_free)

void tool_add(Tool *tool, ...) G_GNUC_NULL_TERMINATED;
void tool_add_printf(Tool *tool, const char *format, ...) G_GNUC_PRINTF(2, 3);
void tool_add_all(Tool *tool, const GPtrArray *arguments);
// Adds each of `values`, which is NULL or NULL-terminated, with `prefix` before it.
void tool_add_list(Tool *tool, const char *prefix, const char *const *values);
void tool_set_directory(Tool *tool, const char *directory);
void tool_set_variable(Tool *tool, const char *name, const char *value); // NULL unsets it

// Runs it with no input and captures its output as text. True if it exited with 0. If it lacks a
// program of its own, such as the assembler, that is fatal as in tool_find.
bool tool_run(Tool *tool);
// The same for a run that only our own fault can fail: failure is fatal and shows the output.
void tool_run_or_die(Tool *tool);
// Runs it on our own standard input, output and error. It is killed if we are. With
// `outlives`, SIGINT and SIGTERM end it and not us.
bool tool_run_attached(Tool *tool, bool outlives);
// For a caller that has waited for it itself.
void tool_set_wait_status(Tool *tool, int status);

// Adds a word to a command line that is shown to the user, quoted if a shell would need that.
void shell_append_word(GString *line, const char *word);
