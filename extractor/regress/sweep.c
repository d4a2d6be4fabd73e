// `hwkit sweep`: time and area at each combination of parameter values and clock periods.
#include "base/each.h"
#include "base/files.h"
#include "cli/outcome.h"
#include "cli/output.h"
#include "regress/commands.h"
#include "regress/measure.h"
#include "regress/pareto.h"

#include <string.h>

static const char *const area_names[] = {"luts", "ffs", "dsps", "brams", NULL};

typedef struct {
    TestOptions test;
    char *clocks, *area, *csv, *plot;
    int workers;
} Request;

static void request_clear(Request *request)
{
    test_options_clear(&request->test);
    g_free(request->clocks);
    g_free(request->area);
    g_free(request->csv);
    g_free(request->plot);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static void set_default(char **value, const char *otherwise)
{
    if (!*value)
        *value = g_strdup(otherwise);
}

static char **parse_request(Request *request, char **argv, Diags *diags)
{
    request->workers = (int)g_get_num_processors();
    const GOptionEntry entries[] = {
        PARAMETER_OPTION(&request->test),
        OPTION_VALUE("clock", 0, &request->clocks, "Clock periods (default 10)", "NS,..."),
        OPTION_VALUE("area", 0, &request->area, "luts (the default), ffs, dsps or brams", "NAME"),
        OPTION_VALUE("csv", 0, &request->csv, "The table (default sweep.csv)", "FILE"),
        OPTION_VALUE("plot", 0, &request->plot, "The plot (default sweep.svg)", "FILE"),
        OPTION_NUMBER("jobs", 'j', &request->workers, "Jobs at a time (default: one a core)"),
        G_OPTION_ENTRY_NULL};
    char **arguments = options_parse_own(
        argv, "FILE... [-- ARGUMENT...]",
        "Measure time against area. Other options go to `hwkit sim` and `hwkit synth`.", entries,
        diags);
    set_default(&request->clocks, "10");
    set_default(&request->area, area_names[0]);
    set_default(&request->csv, "sweep.csv");
    set_default(&request->plot, "sweep.svg");
    if (!g_strv_contains(area_names, request->area))
        diag_error(diags, "usage", nowhere, "--area takes luts, ffs, dsps or brams");
    if (!*request->clocks)
        diag_error(diags, "usage", nowhere, "--clock needs a period");
    pool_check_workers(request->workers, diags);
    output_check_report_path("--csv", request->csv, diags);
    output_check_report_path("--plot", request->plot, diags);
    return arguments;
}

static void load_suite(GPtrArray *suite, const Request *request, char **arguments, Diags *diags)
{
    g_auto(GStrv) clocks = g_strsplit(request->clocks, ",", -1);
    for (char **clock = clocks; *clock && diags->error_count == 0; clock++) {
        g_autofree char *define =
            g_strdup_printf("-DHWKIT_CLOCK_PS=%.0f", 1000 * options_read_clock(*clock, diags));
        if (diags->error_count)
            return;
        g_auto(GStrv) all =
            words_insert(arguments, (const char *[]){"--clock", *clock, define, NULL});
        unsigned first = suite->len;
        suite_add(suite, &request->test, all, ".", diags);
        for (unsigned i = first; i < suite->len; i++) {
            Config *config = suite->pdata[i];
            g_autofree char *name = config->name;
            config->name = g_strdup_printf("%s at %g ns", name, config->options.compile.clock_ns);
            if (config->options.rtl_files)
                diag_error(diags, "usage", nowhere, "a sweep measures generated RTL, not --rtl");
        }
    }
}

static double figure(const Measurement *measurement, const char *key)
{
    return json_number_value(json_object_get(measurement->figures, key));
}

static Point *point_of(const Measurement *measurement, const char *area)
{
    const Config *config = measurement->config;
    Point point = {config->name, figure(measurement, "cycles") * config->options.compile.clock_ns,
                   figure(measurement, area),
                   .meets_clock =
                       json_is_true(json_object_get(measurement->figures, "meets_clock"))};
    return g_memdup2(&point, sizeof point);
}

// A row of the table, whose columns are its keys in order. `point` is NULL after a failure.
static json_t *row_of(const Measurement *measurement, const Point *point)
{
    static const char *const keys[] = {"cycles", "luts",     "ffs",        "dsps",
                                       "brams",  "fmax_mhz", "meets_clock"};
    const Config *config = measurement->config;
    json_t *row = json_object();
    FOR_EACH (char, value, config->values) {
        size_t length = strcspn(value, "=");
        json_object_setn_new(row, value, length, outcome_text(value + length + 1));
    }
    json_object_set_new(row, "clock_ns", json_real(config->options.compile.clock_ns));
    json_object_set_new(row, "time_ns", point ? json_real(point->time_ns) : json_null());
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(row, keys[i],
                        point ? json_object_get(measurement->figures, keys[i]) : json_null());
    json_object_set_new(row, "pareto", json_boolean(point && point->is_on_front));
    json_object_set_new(row, "error", json_string(record_text(measurement->record, "message")));
    return row;
}

static void append_field(GString *csv, const json_t *value)
{
    g_autofree char *encoded = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    g_autoptr(GString) text = g_string_new(json_is_string(value) ? json_string_value(value)
                                           : json_is_null(value) ? ""
                                                                 : encoded);
    g_string_replace(text, "\"", "\"\"", 0);
    g_string_append_printf(csv, strpbrk(text->str, "\",\n") ? "\"%s\"" : "%s", text->str);
}

static char *csv_of(const json_t *rows)
{
    GString *csv = g_string_new(NULL);
    for (size_t line = 0; line <= json_array_size(rows); line++) {
        json_t *row = json_array_get(rows, line ? line - 1 : 0);
        for (void *at = json_object_iter(row); at;) {
            if (line)
                append_field(csv, json_object_iter_value(at));
            else
                g_string_append(csv, json_object_iter_key(at));
            at = json_object_iter_next(row, at);
            g_string_append_c(csv, at ? ',' : '\n');
        }
    }
    return g_string_free(csv, FALSE);
}

static ExitStatus write_results(const Request *request, const GPtrArray *measurements,
                                json_t *result)
{
    g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Measurement, each, measurements)
        if (!each->record)
            g_ptr_array_add(points, point_of(each, request->area));
    pareto_mark(points);

    ExitStatus status = STATUS_PASSED;
    json_t *rows = json_array();
    unsigned next = 0;
    FOR_EACH (Measurement, each, measurements) {
        json_array_append_new(rows, row_of(each, each->record ? NULL : points->pdata[next++]));
        if (each->record) {
            record_print(each->record);
            status = MAX(status, record_status(each->record));
        }
    }
    json_object_set_new(result, "points", rows);
    g_autofree char *csv = csv_of(rows);
    g_autofree char *plot = pareto_plot(points, request->area);
    file_replace(request->csv, csv);
    file_replace(request->plot, plot);
    fprintf(stderr, "hwkit: wrote %s and %s\n", request->csv, request->plot);
    return status;
}

ExitStatus command_sweep(char **argv, json_t *result, Diags *diags)
{
    g_auto(Request) request = {0};
    g_auto(GStrv) arguments = parse_request(&request, argv, diags);
    g_autoptr(GPtrArray) suite = suite_new();
    load_suite(suite, &request, arguments, diags);
    if (diags->error_count)
        return STATUS_REFUSED;

    g_setenv("HWKIT_ANY_CLOCK", "1", TRUE); // a testbench need not follow HWKIT_CLOCK_PS
    g_autoptr(GPtrArray) measurements = measurements_new();
    FOR_EACH (Config, config, suite)
        measurements_add(measurements, config, true);
    if (measurements_take(measurements, request.workers))
        return write_results(&request, measurements, result);
    diag_error(diags, "interrupted", nowhere, "the sweep was interrupted");
    return STATUS_FAILED;
}
