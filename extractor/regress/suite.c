#include "regress/suite.h"

#include "base/each.h"
#include "base/support.h"
#include "base/texts.h"

#include <string.h>

void test_options_clear(TestOptions *test)
{
    g_free(test->name);
    g_free(test->baseline);
    g_strfreev(test->parameters);
}

static void config_free(void *data)
{
    Config *config = data;
    g_free(config->name);
    g_free(config->directory);
    g_free(config->baseline);
    g_ptr_array_unref(config->values);
    g_strfreev(config->arguments);
    options_clear(&config->options);
    g_free(config);
}

GPtrArray *suite_new(void)
{
    return g_ptr_array_new_with_free_func(config_free);
}

// ---- Commands ----

char **words_insert(char **words, const char *const *extra)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (; *words && !g_str_equal(*words, "--"); words++)
        g_strv_builder_add(all, *words);
    g_strv_builder_addv(all, (const char **)extra);
    g_strv_builder_addv(all, (const char **)words);
    return g_strv_builder_end(all);
}

// Plain `hwkit` if the user's shell finds this very program by that name.
static const char *program_name(void)
{
    static const char *name;
    if (!name) {
        g_autofree char *self = support_path("bin/hwkit");
        g_autofree char *found = g_find_program_in_path("hwkit");
        name = g_strcmp0(found, self) == 0 ? "hwkit" : intern(self);
    }
    return name;
}

char **config_command(const Config *config, const char *command, const char *const *extra)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(GStrv) arguments = words_insert(config->arguments, extra);
    g_strv_builder_add_many(words, program_name(), command, NULL);
    g_strv_builder_addv(words, (const char **)arguments);
    return g_strv_builder_end(words);
}

char *command_text(char **command, const char *directory)
{
    GString *line = g_string_new(NULL);
    if (!g_str_equal(directory, ".")) {
        g_string_append(line, "cd");
        shell_append_word(line, directory);
        g_string_append(line, " &&");
    }
    for (; *command; command++)
        shell_append_word(line, *command);
    return g_string_free(line, FALSE);
}

Tool *command_tool(char **command, const char *directory)
{
    g_autofree char *self = support_path("bin/hwkit");
    Tool *tool = tool_new(self, "hwkit");
    tool_add_list(tool, "", (const char *const *)command + 1);
    tool_set_directory(tool, directory);
    return tool;
}

// ---- Configurations ----

static void parse_arguments(Config *config, Diags *diags)
{
    Options *options = &config->options;
    g_auto(GStrv) command = config_command(config, "regress", (const char *[]){NULL});
    if (!options_parse(options, command, TAKES_RUN | TAKES_RTL, NULL, diags))
        return;
    if (options->seed)
        diag_error(diags, "usage", nowhere, "choose the seeds with --seeds and --first-seed");
    if (options_write_reports(options) || options->build_only)
        diag_error(diags, "usage", nowhere,
                   "a log, trace or report of one run, or --build-only, needs `sim` or `cosim`");
}

static char *default_name(const Options *options)
{
    if (options->source.top)
        return g_strdup(options->source.top);
    char *name = g_path_get_basename(options->source.files ? options->source.files[0] : "");
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    return name;
}

// Takes `values`.
static void add_config(GPtrArray *suite, const TestOptions *test, GPtrArray *values,
                       char **arguments, const char *directory, Diags *diags)
{
    g_autoptr(GPtrArray) defines = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    FOR_EACH (char, value, values)
        g_ptr_array_add(defines, g_strconcat("-D", value, NULL));
    Config *config = g_new(Config, 1);
    *config =
        (Config){.directory = g_strdup(directory),
                 .baseline = test->baseline ? g_canonicalize_filename(test->baseline, NULL) : NULL,
                 .values = values,
                 .arguments = words_insert(arguments, (const char *const *)defines->pdata)};
    parse_arguments(config, diags);

    g_autofree char *base = test->name ? g_strdup(test->name) : default_name(&config->options);
    GString *name = g_string_new(base);
    FOR_EACH (char, value, values)
        g_string_append_printf(name, " %s", value);
    config->name = g_utf8_make_valid(name->str, -1);
    g_string_free(name, TRUE);
    g_ptr_array_add(suite, config);
}

// Gives NAME=VALUE for each value.
static char **split_parameter(const char *parameter, Diags *diags)
{
    g_autoptr(GStrvBuilder) choices = g_strv_builder_new();
    if (!g_regex_match_simple("^[A-Za-z_]\\w*=[^,]+(,[^,]+)*$", parameter, G_REGEX_RAW, 0)) {
        diag_error(diags, "usage", nowhere, "--param takes NAME=VALUE,VALUE..., not '%s'",
                   parameter);
        return g_strv_builder_end(choices);
    }
    int prefix = (int)strcspn(parameter, "=") + 1;
    g_auto(GStrv) values = g_strsplit(parameter + prefix, ",", -1);
    for (char **value = values; *value; value++) {
        g_autofree char *choice = g_strdup_printf("%.*s%s", prefix, parameter, g_strstrip(*value));
        g_strv_builder_add(choices, choice);
    }
    return g_strv_builder_end(choices);
}

static bool is_given_again(char **parameter)
{
    for (char **later = parameter + 1; *later; later++)
        if (strncmp(*later, *parameter, strcspn(*parameter, "=") + 1) == 0)
            return true;
    return false;
}

void suite_add(GPtrArray *suite, const TestOptions *test, char **arguments, const char *directory,
               Diags *diags)
{
    g_autoptr(GPtrArray) axes = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    size_t count = 1;
    for (char **each = test->parameters; each && *each && count <= MOST_CONFIGS; each++) {
        if (is_given_again(each))
            continue;
        char **choices = split_parameter(*each, diags);
        count *= g_strv_length(choices);
        g_ptr_array_add(axes, choices);
    }
    if (suite->len + count > MOST_CONFIGS)
        diag_error(diags, "usage", nowhere, "the parameters give more than %d variants",
                   MOST_CONFIGS);

    for (size_t index = 0; index < count && diags->error_count == 0; index++) {
        GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
        size_t stride = count;
        FOR_EACH (char *, choices, axes) {
            stride /= g_strv_length(choices);
            g_ptr_array_add(values, g_strdup(choices[index / stride % g_strv_length(choices)]));
        }
        add_config(suite, test, values, arguments, directory, diags);
    }
}
