// Reads the tests that hwkit_add_component() declared: a file for each in <build>/hwkit-tests, with
// a title, the directory to run in, and then one argument of `hwkit regress` a line.
#include "base/each.h"
#include "base/files.h"
#include "base/support.h"
#include "regress/suite.h"

#include <string.h>

#define TEST_TITLE "hwkit test 1"

static bool holds(const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

// Its build directory, brought up to date; NULL after reporting errors.
static char *configure(const char *project, const char *work, Diags *diags)
{
    g_autofree char *build = g_build_filename(project, "build", NULL);
    if (!holds(project, "CMakeCache.txt") && !holds(project, "CMakeLists.txt")) {
        diag_hint(diag_error(diags, "usage", nowhere,
                             "no input files, and no CMake project in '%s'", project),
                  "name a test's sources, or start a project with `hwkit new`");
        return NULL;
    }
    g_autoptr(Tool) cmake = tool_new("cmake", "cmake");
    if (holds(project, "CMakeCache.txt")) {
        g_free(build);
        build = g_strdup(project);
    } else if (!holds(build, "CMakeCache.txt")) {
        g_autofree char *prefix = support_path("");
        g_free(build);
        build = g_build_filename(work, "build", NULL);
        tool_add(cmake, "-S", project, NULL);
        tool_add_printf(cmake, "-DCMAKE_PREFIX_PATH=%s", prefix);
        tool_add(cmake, "-B", NULL);
    }
    tool_add(cmake, build, NULL);
    if (tool_run(cmake))
        return g_steal_pointer(&build);
    fputs(cmake->err, stderr);
    diag_error(diags, "project", nowhere, "CMake cannot configure '%s'", build);
    return NULL;
}

static void add_test(GPtrArray *suite, const char *folder, const char *name,
                     const TestOptions *overrides, char **arguments, Diags *diags)
{
    g_autofree char *text = file_read(folder, name);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (g_strv_length(lines) < 3 || !g_str_equal(lines[0], TEST_TITLE)) {
        diag_error(diags, "project", nowhere, "'%s/%s' is from another version of hwkit", folder,
                   name);
        return;
    }
    g_auto(TestOptions) test = {0};
    const GOptionEntry entries[] = {TEST_OPTIONS(&test), G_OPTION_ENTRY_NULL};
    g_auto(GStrv) own = options_parse_own(lines, NULL, NULL, entries, diags);
    if (!own)
        return;
    if (overrides->parameters) {
        char **declared = test.parameters;
        test.parameters = words_insert(declared ? declared : (char *[]){NULL},
                                       (const char *const *)overrides->parameters);
        g_strfreev(declared);
    }
    if (overrides->baseline) {
        g_free(test.baseline);
        test.baseline = g_strdup(overrides->baseline);
    }
    g_auto(GStrv) all = words_insert(own, (const char *const *)arguments);
    suite_add(suite, &test, all, lines[1], diags);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void suite_add_project(GPtrArray *suite, const char *project, const char *work,
                       const GRegex *filter, const TestOptions *overrides, char **arguments,
                       Diags *diags)
{
    g_autofree char *build = configure(project, work, diags);
    if (!build)
        return;
    g_autofree char *folder = g_build_filename(build, "hwkit-tests", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!filter || g_regex_match(filter, name, 0, NULL))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, by_name);
    FOR_EACH (char, name, names)
        add_test(suite, folder, name, overrides, arguments, diags);
}
