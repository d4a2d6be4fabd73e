#include "regress/baseline.h"

#include "base/each.h"
#include "base/files.h"
#include "base/texts.h"
#include "cli/output.h"
#include "regress/measure.h"

#include <string.h>

enum { BASELINE_VERSION = 1, DEFAULT_TOLERANCE_PERCENT = 2 };

static const char *const figure_names[] = {"cycles", "luts", "ffs", "dsps", "brams", NULL};

// ---- The file ----

static bool is_entry(json_t *entry)
{
    for (void *at = json_object_iter(entry); at; at = json_object_iter_next(entry, at))
        if (!g_strv_contains(figure_names, json_object_iter_key(at)) ||
            !json_is_integer(json_object_iter_value(at)))
            return false;
    return json_object_size(entry) > 0;
}

static void check_file(json_t *file, SourcePos pos, Diags *diags)
{
    int version = 0;
    double tolerance = 0;
    json_t *tests = NULL;
    json_error_t error;
    if (json_unpack_ex(file, &error, JSON_STRICT, "{si sF so}", "version", &version,
                       "tolerance_percent", &tolerance, "tests", &tests) != 0)
        diag_hint(diag_error(diags, "bad-baseline", pos, "%s", error.text),
                  "it holds `version`, a whole number; `tolerance_percent`, a number; and `tests`");
    else if (version != BASELINE_VERSION)
        diag_error(diags, "bad-baseline", pos, "its version is %d, not %d", version,
                   BASELINE_VERSION);
    else if (tolerance < 0 || !json_is_object(tests))
        diag_error(diags, "bad-baseline", pos,
                   "the tolerance is negative, or `tests` is no object");
    for (void *at = json_object_iter(tests); at; at = json_object_iter_next(tests, at))
        if (!is_entry(json_object_iter_value(at)))
            diag_error(diags, "bad-baseline", pos,
                       "'%s' must give whole numbers for some of cycles, luts, ffs, dsps and brams",
                       json_object_iter_key(at));
}

static json_t *read_file(const char *path, BaselineOptions options, Diags *diags)
{
    if (options.updates && !output_check_report_path("--baseline", path, diags))
        return NULL;
    if (options.updates && !g_file_test(path, G_FILE_TEST_EXISTS))
        return json_pack("{si si s{}}", "version", BASELINE_VERSION, "tolerance_percent",
                         DEFAULT_TOLERANCE_PERCENT, "tests");
    g_autofree char *text = file_read_users(path, diags);
    if (!text)
        return NULL;
    json_error_t error;
    json_t *file = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    SourcePos pos = {intern(path), 1, 1};
    if (file)
        check_file(file, pos, diags);
    else
        diag_error(diags, "bad-baseline",
                   (SourcePos){pos.file, MAX(error.line, 1), MAX(error.column, 1)}, "%s",
                   error.text);
    return file;
}

json_t *baselines_read(const GPtrArray *suite, BaselineOptions options, Diags *diags)
{
    json_t *baselines = json_object();
    FOR_EACH (Config, config, suite)
        if (config->baseline && !json_object_get(baselines, config->baseline))
            json_object_set_new_nocheck(baselines, config->baseline,
                                        read_file(config->baseline, options, diags));
    if (options.updates && json_object_size(baselines) == 0 && diags->error_count == 0)
        diag_error(diags, "usage", (SourcePos){0},
                   "--update-baseline needs a test with a baseline file");
    return baselines;
}

static void write_files(json_t *baselines)
{
    for (void *at = json_object_iter(baselines); at; at = json_object_iter_next(baselines, at)) {
        g_autofree char *body =
            json_dumps(json_object_iter_value(at), JSON_INDENT(2) | JSON_REAL_PRECISION(9));
        g_autofree char *text = g_strconcat(body, "\n", NULL);
        file_replace(json_object_iter_key(at), text);
    }
}

// ---- Holding figures against it ----

static json_t *tests_of(const json_t *baselines, const Config *config)
{
    return json_object_get(json_object_get(baselines, config->baseline), "tests");
}

static void update(json_t *tests, const Measurement *measurement)
{
    const char *name = measurement->config->name;
    if (!json_object_get(tests, name))
        json_object_set_new(tests, name, json_object());
    for (const char *const *key = figure_names; *key; key++)
        if (json_object_get(measurement->figures, *key))
            json_object_set(json_object_get(tests, name), *key,
                            json_object_get(measurement->figures, *key));
}

static void compare(const json_t *baselines, const Measurement *measurement, json_t *record)
{
    const Config *config = measurement->config;
    const json_t *entry = json_object_get(tests_of(baselines, config), config->name);
    const json_t *file = json_object_get(baselines, config->baseline);
    double tolerance = json_number_value(json_object_get(file, "tolerance_percent"));
    g_autoptr(GString) worse = g_string_new(entry ? "" : "the baseline has no such test; ");
    for (const char *const *key = figure_names; *key; key++) {
        const json_t *kept = json_object_get(entry, *key);
        const json_t *measured = json_object_get(measurement->figures, *key);
        double before = json_number_value(kept), now = json_number_value(measured);
        if (kept && measured && 100 * (now - before) > before * tolerance)
            g_string_append_printf(worse, "%s rose from %.0f to %.0f, by over %g%%; ", *key, before,
                                   now, tolerance);
        else if (kept && measured && 100 * (before - now) > before * tolerance)
            fprintf(stderr, "hwkit: %s: %s fell from %.0f to %.0f\n", config->name, *key, before,
                    now);
    }
    if (worse->len)
        record_fail(record, "failed", STATUS_FAILED,
                    g_string_append(worse, "--update-baseline accepts this")->str);
}

static json_t *baseline_record(const Config *config)
{
    g_auto(GStrv) words =
        config_command(config, "regress",
                       (const char *[]){"--name", config->name, "--baseline", config->baseline,
                                        "--baseline-only", NULL});
    g_autofree char *command = command_text(words, config->directory);
    return record_new(config->name, "baseline", command);
}

bool baselines_check(json_t *baselines, const GPtrArray *suite, BaselineOptions options,
                     unsigned workers, json_t *records)
{
    g_autoptr(GPtrArray) measurements = measurements_new();
    FOR_EACH (Config, config, suite) {
        if (!config->baseline)
            continue;
        const json_t *entry = json_object_get(tests_of(baselines, config), config->name);
        bool has_area = json_object_size(entry) > (json_object_get(entry, "cycles") != NULL);
        measurements_add(measurements, config,
                         !options.skips_area && (has_area || options.updates));
    }
    if (!measurements_take(measurements, workers))
        return false;
    FOR_EACH (Measurement, each, measurements) {
        json_t *record = each->record ? json_incref(each->record) : baseline_record(each->config);
        json_object_update(record, each->figures);
        if (!each->record && options.updates)
            update(tests_of(baselines, each->config), each);
        else if (!each->record)
            compare(baselines, each, record);
        if (record_status(record) != STATUS_PASSED)
            record_print(record);
        json_array_append_new(records, record);
    }
    if (options.updates)
        write_files(baselines);
    return true;
}
