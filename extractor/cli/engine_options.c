#include "cli/engine_options.h"

#include "../../runtime/sim/option_table.h"
#include "cli/options.h"
#include "cli/output.h"

#include <string.h>

G_STATIC_ASSERT((int)ENGINE_OPTION_COUNT <= ENGINE_OPTION_ROOM);

void engine_options_declare(EngineOptions *options, GOptionContext *context)
{
    GOptionEntry entries[ENGINE_OPTION_COUNT + 1] = {0};
    for (size_t i = 0; i < ENGINE_OPTION_COUNT; i++) {
        const EngineOption *row = &ENGINE_OPTIONS[i];
        entries[i] = row->kind == VALUE_NONE
                         ? (GOptionEntry)OPTION_FLAG(row->name, &options->flags[i], row->help)
                         : (GOptionEntry)OPTION_LIST(row->name, 0, &options->values[i], row->help,
                                                     row->placeholder);
    }
    g_option_context_add_main_entries(context, entries, NULL);
}

static bool is_given(const EngineOptions *options, const char *name)
{
    size_t i = 0;
    while (!g_str_equal(ENGINE_OPTIONS[i].name, name))
        i++;
    return options->values[i] || options->flags[i];
}

static void check_value(const EngineOption *row, const char *value, Diags *diags)
{
    g_autofree char *option = g_strconcat("--", row->name, NULL);
    const char *wanted = engine_value_fault(row->kind, value);
    if (wanted)
        diag_error(diags, "usage", nowhere, "%s takes %s, not '%s'", option, wanted, value);
    else if (row->kind == VALUE_OUTPUT)
        output_check_report_path(option, value, diags);
}

void engine_options_check(const EngineOptions *options, Diags *diags)
{
    for (size_t i = 0; i < ENGINE_OPTION_COUNT; i++)
        for (char **value = options->values[i]; value && *value; value++)
            check_value(&ENGINE_OPTIONS[i], *value, diags);
    bool given[ENGINE_OPTION_COUNT];
    for (size_t i = 0; i < ENGINE_OPTION_COUNT; i++)
        given[i] = is_given(options, ENGINE_OPTIONS[i].name);
    const EngineOption *alone = engine_option_in_need(given);
    if (alone)
        diag_error(diags, "usage", nowhere, "--%s needs --%s", alone->name, alone->needs[0]);
}

void engine_options_clear(EngineOptions *options)
{
    for (size_t i = 0; i < ENGINE_OPTION_COUNT; i++)
        g_strfreev(options->values[i]);
}

bool engine_options_write_reports(const EngineOptions *options)
{
    for (size_t i = 0; i < ENGINE_OPTION_COUNT; i++)
        if (options->values[i] && ENGINE_OPTIONS[i].kind == VALUE_OUTPUT)
            return true;
    return false;
}

bool engine_options_use_checkpoints(const EngineOptions *options)
{
    return is_given(options, "checkpoint") || is_given(options, "restore");
}

// One to a line. Paths are absolute, since the testbench may change its directory.
static char *join_values(const EngineOption *row, char **values)
{
    GString *text = g_string_new(NULL);
    for (char **value = row->repeats ? values : values + g_strv_length(values) - 1; *value;
         value++) {
        bool is_file =
            (row->kind == VALUE_OUTPUT || row->kind == VALUE_INPUT) && !g_str_equal(*value, "-");
        g_autofree char *item = is_file ? g_canonicalize_filename(*value, NULL) : g_strdup(*value);
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", item);
    }
    return g_string_free(text, FALSE);
}

void engine_options_pass(const EngineOptions *options, Tool *process, bool is_rerun)
{
    for (size_t i = 0; i < ENGINE_OPTION_COUNT; i++) {
        const EngineOption *row = &ENGINE_OPTIONS[i];
        g_autofree char *text = options->values[i] ? join_values(row, options->values[i]) : NULL;
        if (is_rerun && !row->simulates)
            tool_set_variable(process, row->variable, NULL);
        else if (text || options->flags[i])
            tool_set_variable(process, row->variable, text ? text : "1");
    }
}
