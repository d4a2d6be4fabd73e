// What is to be tested: the designs named on the command line or declared in a CMake project, once
// for each combination of their parameters' values.
#pragma once

#include "base/tool.h"
#include "cli/options.h"

enum { MOST_CONFIGS = 10000 };

// The options that belong to one test, as opposed to the whole run.
typedef struct {
    char *name, *baseline;
    char **parameters; // NAME=VALUE,VALUE...
} TestOptions;

#define PARAMETER_OPTION(test) \
    OPTION_LIST("param", 0, &(test)->parameters, "Try each value of a macro", "NAME=VALUE,...")
#define TEST_OPTIONS(test)                                                                     \
    PARAMETER_OPTION(test), OPTION_VALUE("name", 0, &(test)->name, "The test's name", "NAME"), \
        OPTION_VALUE("baseline", 0, &(test)->baseline, "Cycles and area to keep", "FILE")

void test_options_clear(TestOptions *test);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestOptions, test_options_clear)

// One test with one value for each parameter.
typedef struct {
    char *name;        // as in "fir TAPS=8"
    char *directory;   // to run in
    char *baseline;    // or NULL
    GPtrArray *values; // NAME=VALUE for each parameter
    char **arguments;  // as `hwkit cosim` takes them
    Options options;   // the same, parsed
} Config;

GPtrArray *suite_new(void); // of Config

// Adds a test, given by `arguments` as for `hwkit cosim`.
void suite_add(GPtrArray *suite, const TestOptions *test, char **arguments, const char *directory,
               Diags *diags);
// Adds the tests of the CMake project whose source or build directory is `project`, configuring it
// under `work` if need be. `overrides` and `arguments` apply to each; `filter` may be NULL.
void suite_add_project(GPtrArray *suite, const char *project, const char *work,
                       const GRegex *filter, const TestOptions *overrides, char **arguments,
                       Diags *diags);

// A copy of `words` with `extra`, which is NULL-terminated, before any "--".
char **words_insert(char **words, const char *const *extra);
// `hwkit COMMAND`, the arguments, and `extra`.
char **config_command(const Config *config, const char *command, const char *const *extra);
// One line that a user can paste into a shell to run it.
char *command_text(char **command, const char *directory);
// The command, ready to run.
Tool *command_tool(char **command, const char *directory);
