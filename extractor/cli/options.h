// The command line.
#pragma once

#include "base/diag.h"
#include "cli/compile.h"
#include "cli/engine_options.h"
#include "source/source.h"

// The groups of options that a command takes beside those that all take.
enum { TAKES_OUTPUT = 1, TAKES_RUN = 2, TAKES_LEVELS = 4, TAKES_RTL = 8 };

enum { HIGHEST_STALL_PERCENT = 99 };

// Lists are NULL-terminated, and NULL when empty.
typedef struct {
    SourceRequest source;
    CompileOptions compile;
    char *output_directory, *depfile;
    char **rtl_files, **rtl_maps, **rtl_headers;
    char **levels; // LEVEL or INSTANCE=LEVEL
    // Numbers that only the testbench reads stay text, and are NULL if not given.
    char *seed, *stall, *max_cycles;
    char *transfers_file, *report_file, *wave_file, *timeline_file, *profile_file;
    EngineOptions engine;
    gboolean check_timed, no_diagnosis, no_exercise, build_only;
    char **testbench_arguments;
    char **command_line; // all of it, as typed
    gint64 input_start;  // where standard input stood, so that a rerun can read it again
} Options;

// `argv[1]` is the command. Prints help and exits if asked; returns false after reporting errors.
bool options_parse(Options *options, char **argv, unsigned groups, const char *summary,
                   Diags *diags);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

// Every value is declared a file name, which GLib leaves as bytes whatever the locale.
#define OPTION_VALUE(name, letter, target, help, placeholder) \
    {name, letter, 0, G_OPTION_ARG_FILENAME, (void *)(target), help, placeholder}
#define OPTION_LIST(name, letter, target, help, placeholder) \
    {name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)(target), help, placeholder}
#define OPTION_NUMBER(name, letter, target, help) \
    {name, letter, 0, G_OPTION_ARG_INT, target, help, "N"}
#define OPTION_FLAG(name, target, help) {name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL}

// For a command that runs others: takes `entries` and --json out of the command line, and gives the
// arguments that are left, or NULL after reporting errors.
char **options_parse_own(char **argv, const char *usage, const char *summary,
                         const GOptionEntry *entries, Diags *diags);

// The value of --json, found even on a line that does not parse. It points into `argv`.
const char *options_find_json(char **argv);

// Reports `text`, the value of `option`, unless it is NULL or a whole number in the range.
void options_check_number(const char *option, const char *text, uint64_t least, uint64_t most,
                          Diags *diags);

// The period in nanoseconds that a value of --clock stands for. NULL gives the default.
double options_read_clock(const char *text, Diags *diags);

// Whether anything is to be drawn from its transfers.
bool options_draw_run(const Options *options);
// Whether a run would write files that tell of it alone.
bool options_write_reports(const Options *options);
// Whether any --level names `level`.
bool options_use_level(const Options *options, const char *level);
// Whether --level gives any instance a level by name.
bool options_name_instances(const Options *options);
// The level that --level gives to an instance, or to a plain function.
const char *options_level_of(const Options *options, const char *instance);
