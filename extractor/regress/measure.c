#include "regress/measure.h"

enum { JOB_CYCLES, JOB_AREA, JOBS_EACH };

static void measurement_free(void *data)
{
    Measurement *measurement = data;
    json_decref(measurement->figures);
    json_decref(measurement->record);
    g_free(measurement);
}

GPtrArray *measurements_new(void)
{
    return g_ptr_array_new_with_free_func(measurement_free);
}

void measurements_add(GPtrArray *measurements, const Config *config, bool wants_area)
{
    Measurement each = {config, wants_area && !config->options.rtl_files, json_object(), NULL};
    g_ptr_array_add(measurements, g_memdup2(&each, sizeof each));
}

static void add_each(GStrvBuilder *words, const char *option, char **values)
{
    for (; values && *values; values++)
        g_strv_builder_add_many(words, option, *values, NULL);
}

// `synth` refuses the options of a run.
static char **synth_command(const Options *options)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *clock = g_strdup_printf("%.9g", options->compile.clock_ns);
    g_strv_builder_add_many(words, options->command_line[0], "synth", NULL);
    g_strv_builder_addv(words, (const char **)options->source.files);
    add_each(words, "-I", options->source.include_dirs);
    add_each(words, "-D", options->source.defines);
    add_each(words, "--top", (char *[]){(char *)options->source.top, NULL});
    g_strv_builder_add_many(words, "--clock", clock, "--device", options->compile.device, NULL);
    return g_strv_builder_end(words);
}

static char **job_command(const Config *config, size_t job)
{
    if (job == JOB_AREA)
        return synth_command(&config->options);
    if (config->options.rtl_files || config->options.check_timed)
        return config_command(config, "cosim", (const char *[]){"--stall", "0", NULL});
    return config_command(config, "sim", (const char *[]){"--level", "timed", NULL});
}

static Tool *start(size_t index, const char *work, void *data)
{
    const GPtrArray *measurements = data;
    const Measurement *measurement = measurements->pdata[index / JOBS_EACH];
    if (index % JOBS_EACH == JOB_AREA && !measurement->wants_area)
        return NULL;
    if (index % JOBS_EACH == JOB_CYCLES)
        fprintf(stderr, "hwkit: measuring %s (%zu of %u)\n", measurement->config->name,
                index / JOBS_EACH + 1, measurements->len);
    g_auto(GStrv) command = job_command(measurement->config, index % JOBS_EACH);
    return record_command_start(command, measurement->config->directory, work);
}

static void finish(size_t index, const Ended *ended, void *data)
{
    static const char *const keys[] = {"cycles", "launches", "luts",     "ffs",
                                       "dsps",   "brams",    "fmax_mhz", "meets_clock"};
    Measurement *measurement = ((GPtrArray *)data)->pdata[index / JOBS_EACH];
    const Config *config = measurement->config;
    g_auto(GStrv) words = job_command(config, index % JOBS_EACH);
    g_autofree char *command = command_text(words, config->directory);
    json_auto_t *record = record_new(config->name, words[1], command);
    json_auto_t *result = record_command_end(record, ended);
    if (record_status(record) != STATUS_PASSED && !measurement->record)
        measurement->record = json_incref(record);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (json_object_get(result, keys[i]))
            json_object_set(measurement->figures, keys[i], json_object_get(result, keys[i]));
}

bool measurements_take(GPtrArray *measurements, unsigned workers)
{
    return pool_run((size_t)measurements->len * JOBS_EACH, (PoolJobs){start, finish, measurements},
                    (PoolLimits){.workers = workers});
}
