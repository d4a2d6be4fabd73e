#include "cli/options.h"

#include "../../runtime/sim/option_table.h"
#include "base/files.h"
#include "foreign/rtl_files.h"
#include "ir/device.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

const char *options_find_json(char **argv)
{
    const char *found = NULL;
    for (; *argv && !g_str_equal(*argv, "--"); argv++) {
        if (g_str_equal(*argv, "--json"))
            found = argv[1];
        else if (g_str_has_prefix(*argv, "--json="))
            found = *argv + strlen("--json=");
    }
    return found;
}

static const char *level_of(const char *choice)
{
    const char *equals = strrchr(choice, '=');
    return equals ? equals + 1 : choice;
}

bool options_draw_run(const Options *options)
{
    return options->report_file || options->wave_file || options->timeline_file;
}

bool options_write_reports(const Options *options)
{
    return options_draw_run(options) || options->transfers_file || options->profile_file ||
           options->compile.dump_directory || engine_options_write_reports(&options->engine);
}

bool options_name_instances(const Options *options)
{
    for (char **choice = options->levels; choice && *choice; choice++)
        if (strchr(*choice, '='))
            return true;
    return false;
}

bool options_use_level(const Options *options, const char *level)
{
    for (char **choice = options->levels; choice && *choice; choice++)
        if (g_str_equal(level_of(*choice), level))
            return true;
    return false;
}

const char *options_level_of(const Options *options, const char *instance)
{
    const char *general = "model";
    const char *particular = NULL;
    g_autofree char *prefix = g_strconcat(instance, "=", NULL);
    for (char **choice = options->levels; choice && *choice; choice++) {
        if (!strchr(*choice, '='))
            general = *choice;
        else if (g_str_has_prefix(*choice, prefix))
            particular = level_of(*choice);
    }
    return particular ? particular : general;
}

// Sets the testbench's arguments aside, and splits -Idir and -DNAME, which GLib would read as runs
// of short options.
static char **own_arguments(Options *options, char **argv)
{
    g_autoptr(GStrvBuilder) own = g_strv_builder_new();
    for (argv++; *argv && !g_str_equal(*argv, "--"); argv++) {
        const char *word = *argv;
        if (word[0] == '-' && word[1] && strchr("IDojR", word[1]) && word[2])
            g_strv_builder_add_many(own, (char[]){'-', word[1], '\0'}, word + 2, NULL);
        else
            g_strv_builder_add(own, word);
    }
    if (*argv && argv[1])
        options->testbench_arguments = g_strdupv(argv + 1);
    return g_strv_builder_end(own);
}

static void declare_options(GOptionContext *context, Options *options, unsigned groups,
                            char **clock, char **json)
{
    const GOptionEntry common[] = {
        OPTION_LIST("include", 'I', &options->source.include_dirs, "Look for headers in DIR",
                    "DIR"),
        OPTION_LIST("define", 'D', &options->source.defines, "Define a macro", "NAME[=VALUE]"),
        OPTION_VALUE("top", 0, &options->source.top, "One component, or a plain C function",
                     "NAME"),
        OPTION_VALUE("clock", 0, clock, "Clock period (default 10)", "NS"),
        OPTION_VALUE("device", 0, &options->compile.device, "xc7 (the default) or ice40", "NAME"),
        OPTION_VALUE("json", 0, json, "Write the result as one JSON object", "FILE"),
        OPTION_VALUE("dump-ir", 0, &options->compile.dump_directory, "Write the IR after each pass",
                     "DIR"),
        OPTION_LIST(G_OPTION_REMAINING, 0, &options->source.files, NULL, NULL),
        G_OPTION_ENTRY_NULL};
    const GOptionEntry output[] = {OPTION_VALUE("output", 'o', &options->output_directory,
                                                "Write here (default hls_out)", "DIR"),
                                   OPTION_VALUE("depfile", 0, &options->depfile,
                                                "List the files read, as a Make rule", "FILE"),
                                   G_OPTION_ENTRY_NULL};
    const GOptionEntry run[] = {
        OPTION_VALUE("seed", 0, &options->seed, "Seed of stalls, junk and power-up (default 1)",
                     "N"),
        OPTION_VALUE("stall", 0, &options->stall, "How often each channel stalls", "PERCENT"),
        OPTION_VALUE("max-cycles", 0, &options->max_cycles,
                     "Cycles without progress that are a hang", "N"),
        OPTION_VALUE("transfers", 0, &options->transfers_file, "Log every port transfer", "FILE"),
        OPTION_VALUE("wave", 0, &options->wave_file, "Write a waveform", "FILE.vcd|FILE.fst"),
        OPTION_VALUE("timeline", 0, &options->timeline_file, "Write a timeline for Perfetto",
                     "FILE.json"),
        OPTION_VALUE("report", 0, &options->report_file, "Write a page about the run", "FILE.html"),
        OPTION_FLAG("build-only", &options->build_only, "Build the testbench and do not run it"),
        G_OPTION_ENTRY_NULL};
    const GOptionEntry levels[] = {
        OPTION_LIST("level", 0, &options->levels, "model (the default), timed or rtl",
                    "[INSTANCE=]LEVEL"),
        OPTION_VALUE("profile", 0, &options->profile_file, "Write where the cycles went", "FILE"),
        G_OPTION_ENTRY_NULL};
    const GOptionEntry rtl[] = {
        OPTION_LIST("rtl", 0, &options->rtl_files, "Use this Verilog in place of the generated",
                    "FILE|DIR"),
        OPTION_LIST("rtl-map", 0, &options->rtl_maps, "Its module, port names and parameters",
                    "FILE"),
        OPTION_LIST("rtl-registers", 0, &options->rtl_headers, "Its register offsets, from Vitis",
                    "xTOP_hw.h"),
        OPTION_FLAG("timed", &options->check_timed, "Also hold the timed level against the RTL"),
        OPTION_FLAG("no-exercise", &options->no_exercise,
                    "Make no register accesses but the testbench's"),
        OPTION_FLAG("no-diagnosis", &options->no_diagnosis,
                    "Do not rerun the testbench after a mismatch"),
        G_OPTION_ENTRY_NULL};

    g_option_context_add_main_entries(context, common, NULL);
    if (groups & TAKES_OUTPUT)
        g_option_context_add_main_entries(context, output, NULL);
    if (groups & TAKES_LEVELS)
        g_option_context_add_main_entries(context, levels, NULL);
    if (groups & TAKES_RTL)
        g_option_context_add_main_entries(context, rtl, NULL);
    if (groups & TAKES_RUN) {
        g_option_context_add_main_entries(context, run, NULL);
        engine_options_declare(&options->engine, context);
    }
}

void options_check_number(const char *option, const char *text, uint64_t least, uint64_t most,
                          Diags *diags)
{
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, NULL, NULL))
        diag_error(diags, "usage", nowhere,
                   "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                   ", not '%s'",
                   option, least, most, text);
}

double options_read_clock(const char *text, Diags *diags)
{
    SimTime period = OPTION_DEFAULT_CLOCK;
    if (text && !option_parse_clock(text, &period))
        diag_error(diags, "usage", nowhere, "--clock takes " OPTION_CLOCK_FORMS ", not '%s'", text);
    return (double)period / SIM_NS;
}

static void check_levels(const Options *options, Diags *diags)
{
    static const char *const known[] = {"model", "timed", "rtl", NULL};
    for (char **choice = options->levels; choice && *choice; choice++)
        if (!g_strv_contains(known, level_of(*choice)) || **choice == '=' || strchr(*choice, ','))
            diag_error(diags, "usage", nowhere,
                       "--level takes model, timed or rtl, alone or after INSTANCE=, not '%s'",
                       *choice);
}

static void check_inputs(char **paths, Diags *diags)
{
    for (; paths && *paths; paths++) {
        if (access(*paths, R_OK) != 0)
            diag_error(diags, "unreadable-file", nowhere, "cannot read '%s': %s", *paths,
                       g_strerror(errno));
        else if (!g_file_test(*paths, G_FILE_TEST_IS_REGULAR))
            diag_error(diags, "unreadable-file", nowhere, "'%s' is not a file", *paths);
        else
            file_check_text_size(*paths, diags);
    }
}

// The shell makes `--rtl *.v` one option and many input files.
static void claim_verilog(Options *options)
{
    g_autoptr(GStrvBuilder) c = g_strv_builder_new(), verilog = g_strv_builder_new();
    g_strv_builder_addv(verilog, (const char **)options->rtl_files);
    for (char **path = options->source.files; *path; path++)
        g_strv_builder_add(rtl_file_is_verilog(*path) ? verilog : c, *path);
    g_strfreev(options->source.files);
    g_strfreev(options->rtl_files);
    options->source.files = g_strv_builder_end(c);
    options->rtl_files = g_strv_builder_end(verilog);
    if (!*options->source.files)
        g_clear_pointer(&options->source.files, g_strfreev);
}

static void check(Options *options, unsigned groups, Diags *diags)
{
    if (!options->source.files)
        diag_error(diags, "usage", nowhere, "no input files");
    check_inputs(options->source.files, diags);
    if (!device_find(options->compile.device))
        diag_error(diags, "usage", nowhere, "--device takes xc7 or ice40, not '%s'",
                   options->compile.device);
    options_check_number("--seed", options->seed, 0, UINT64_MAX, diags);
    options_check_number("--stall", options->stall, 0, HIGHEST_STALL_PERCENT, diags);
    options_check_number("--max-cycles", options->max_cycles, 1, UINT64_MAX, diags);
    check_levels(options, diags);
    engine_options_check(&options->engine, diags);
    if (options->testbench_arguments && !(groups & TAKES_RUN))
        diag_error(diags, "usage", nowhere, "only sim and cosim take arguments after '--'");
    if ((options->check_timed || options_draw_run(options)) &&
        g_strcmp0(options->transfers_file, "-") == 0)
        diag_error(diags, "usage", nowhere, "the log is read back, so --transfers must be a file");
    if (options->wave_file &&
        !g_regex_match_simple("\\.(vcd|fst)$", options->wave_file, G_REGEX_RAW, 0))
        diag_error(diags, "usage", nowhere, "--wave takes a name that ends in .vcd or .fst");
    if ((options->rtl_maps || options->rtl_headers) && !options->rtl_files)
        diag_error(diags, "usage", nowhere, "--rtl-map and --rtl-registers need --rtl");
    if (options->check_timed && options->rtl_files)
        diag_error(diags, "usage", nowhere,
                   "--timed follows the generated RTL, so it cannot go with --rtl");
}

bool options_parse(Options *options, char **argv, unsigned groups, const char *summary,
                   Diags *diags)
{
    g_autofree char *clock = NULL;
    g_autofree char *json = NULL;
    g_autofree char *name = g_strconcat("hwkit ", argv[1], NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context =
        g_option_context_new(groups & TAKES_RUN ? "FILE... [-- ARGUMENT...]" : "FILE...");
    g_option_context_set_summary(context, summary);
    declare_options(context, options, groups, &clock, &json);

    options->command_line = g_strdupv(argv);
    options->input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    g_auto(GStrv) own = own_arguments(options, argv);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &own, &error)) {
        diag_hint(diag_error(diags, "usage", nowhere, "%s", error->message),
                  "`%s --help` lists the options", name);
        return false;
    }
    options->compile.clock_ns = options_read_clock(clock, diags);
    if (!options->compile.device)
        options->compile.device = g_strdup("xc7");
    if (!options->output_directory)
        options->output_directory = g_strdup("hls_out");
    if (options->rtl_files && options->source.files)
        claim_verilog(options);
    check(options, groups, diags);
    return diags->error_count == 0;
}

char **options_parse_own(char **argv, const char *usage, const char *summary,
                         const GOptionEntry *entries, Diags *diags)
{
    g_autofree char *json = NULL;
    const GOptionEntry common[] = {
        OPTION_VALUE("json", 0, &json, "Write the result as one JSON object", "FILE"),
        G_OPTION_ENTRY_NULL};
    g_autofree char *name = g_strconcat("hwkit ", argv[1], NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_auto(Options) aside = {0};
    g_auto(GStrv) own = own_arguments(&aside, argv);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &own, &error)) {
        diag_error(diags, "usage", nowhere, "%s", error->message);
        return NULL;
    }
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    g_strv_builder_addv(rest, (const char **)own + 1);
    if (aside.testbench_arguments) {
        g_strv_builder_add(rest, "--");
        g_strv_builder_addv(rest, (const char **)aside.testbench_arguments);
    }
    return g_strv_builder_end(rest);
}

void options_clear(Options *options)
{
    char **lists[] = {options->source.files,   options->source.include_dirs,
                      options->source.defines, options->rtl_files,
                      options->rtl_maps,       options->rtl_headers,
                      options->levels,         options->testbench_arguments,
                      options->command_line};
    const char *values[] = {options->source.top,
                            options->compile.device,
                            options->compile.dump_directory,
                            options->output_directory,
                            options->depfile,
                            options->report_file,
                            options->wave_file,
                            options->timeline_file,
                            options->seed,
                            options->stall,
                            options->max_cycles,
                            options->transfers_file,
                            options->profile_file};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        g_free((char *)values[i]);
    engine_options_clear(&options->engine);
}
