// The engine's settings from the environment, which is how `hwkit` passes its options. A list has
// an item on each line.
#include "output.h"
#include "run.h"
#include "setting_text.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_SEED = 1, DEFAULT_PROGRESS_SECONDS = 10 };

static uint64_t number_option(Simulation *sim, const char *name, uint64_t most, uint64_t otherwise)
{
    const char *text = setting_text(name);
    if (!text)
        return otherwise;
    uint64_t value;
    if (setting_parse_decimal(text, &value) && value <= most)
        return value;
    sim_fail_at(sim, STATUS_BAD_USAGE, NULL,
                "%s is '%s', which is not a decimal number from 0 to %" PRIu64, name, text, most);
    return otherwise;
}

static SimTime time_option(Simulation *sim, const char *name, SimTime otherwise)
{
    const char *text = setting_text(name);
    if (text && !sim_time_parse(text, &otherwise))
        sim_fail_at(sim, STATUS_BAD_USAGE, NULL, "%s is '%s', which is not a time such as 2.5us",
                    name, text);
    return otherwise;
}

static void for_each_item(Simulation *sim, const char *name, void (*use)(Simulation *, char *))
{
    const char *text = setting_text(name);
    char *items = text ? sim_format(sim, "%s", text) : NULL;
    for (char *item; (item = strsep(&items, "\n"));)
        if (*item && !sim_failed(sim))
            use(sim, item);
}

static void add_override(Simulation *sim, char *item)
{
    char *equals = strchr(item, '=');
    char *dot = equals ? memrchr(item, '.', (size_t)(equals - item)) : NULL;
    if (!dot) {
        sim_fail_at(sim, STATUS_BAD_USAGE, NULL,
                    "a parameter is set as OBJECT.NAME=VALUE, not as '%s'", item);
        return;
    }
    Override *override = sim_alloc(sim, sizeof *override), **end = &sim->overrides;
    if (!override)
        return;
    *equals = *dot = '\0';
    *override = (Override){.object = item, .name = dot + 1, .value = equals + 1};
    while (*end)
        end = &(*end)->next;
    *end = override;
}

void sim__options_read(Simulation *sim)
{
    sim_set_seed(sim, number_option(sim, "HWKIT_SEED", UINT64_MAX, DEFAULT_SEED));
    sim_set_stack_size(sim, number_option(sim, "HWKIT_STACK_KIB", 1 << 30, 0) << 10);
    sim_set_time_limit(sim, number_option(sim, "HWKIT_MAX_TIME_PS", SIM_NEVER, SIM_NEVER));
    sim_set_event_limit(sim, number_option(sim, "HWKIT_MAX_EVENTS", UINT64_MAX, UINT64_MAX));
    sim_set_shuffle(sim, number_option(sim, "HWKIT_SHUFFLE", UINT64_MAX, 0));
    SimTime usual = isatty(STDERR_FILENO) ? DEFAULT_PROGRESS_SECONDS * SIM_SEC : 0;
    sim_set_progress(sim, (double)time_option(sim, "HWKIT_PROGRESS", usual) / (double)SIM_SEC);
    for_each_item(sim, "HWKIT_PARAMS", add_override);
    sim->checkpoints.path = setting_text("HWKIT_RESTORE");
}

// ---- Outputs ----

bool sim__options_ask_for_output(void)
{
    return setting_text("HWKIT_STATS") || setting_text("HWKIT_STATS_PERIOD") ||
           setting_text("HWKIT_CONFIG") || setting_text("HWKIT_LOG") ||
           setting_text("HWKIT_LOG_FILE");
}

// A program's second simulation writes stats.2.txt, so that it leaves the first one's alone.
static const char *own_path(Simulation *sim, const char *path)
{
    if (sim->number == 1 || strcmp(path, "-") == 0 || strncmp(path, "/dev/", strlen("/dev/")) == 0)
        return path;
    const char *dot = strrchr(path, '.');
    if (!dot || strchr(dot, '/'))
        dot = strchr(path, '\0');
    const char *numbered = sim_format(sim, "%.*s.%u%s", (int)(dot - path), path, sim->number, dot);
    return numbered ? numbered : path;
}

static void open_stats(Simulation *sim, char *path)
{
    sim_stats_output(sim, own_path(sim, path));
}

static void enable_log(Simulation *sim, char *flags)
{
    sim_eventlog_enable(sim, flags);
}

static void dump_config(Simulation *sim, char *path)
{
    sim_config_dump(sim, own_path(sim, path));
}

static void open_log(Simulation *sim)
{
    const char *path = setting_text("HWKIT_LOG_FILE");
    if (!path && !setting_text("HWKIT_LOG"))
        return;
    if (path)
        sim_eventlog_output(sim, own_path(sim, path));
    if (!setting_text("HWKIT_LOG"))
        sim_eventlog_enable(sim, "*");
    for_each_item(sim, "HWKIT_LOG", enable_log);
    sim_eventlog_window(sim, time_option(sim, "HWKIT_LOG_FROM", 0),
                        time_option(sim, "HWKIT_LOG_UNTIL", SIM_NEVER));
}

void sim__options_open(Simulation *sim)
{
    static atomic_uint simulations;
    bool has_files = sim__options_ask_for_output() || setting_text("HWKIT_CHECKPOINT") ||
                     setting_text("HWKIT_RESTORE");
    sim->number = has_files ? ++simulations : 1;
    for_each_item(sim, "HWKIT_STATS", open_stats);
    SimTime period = time_option(sim, "HWKIT_STATS_PERIOD", 0);
    bool resets = number_option(sim, "HWKIT_STATS_RESET", 1, 0);
    if (period)
        sim_stats_schedule(sim, SIM_STATS_DUMP | (resets ? SIM_STATS_RESET : 0), period, period);
    SimTime warm_up = time_option(sim, "HWKIT_STATS_FROM", 0);
    if (warm_up)
        sim_stats_schedule(sim, SIM_STATS_RESET, warm_up, 0);
    open_log(sim);
    if (sim->checkpoints.path && sim->checkpoints.path == setting_text("HWKIT_RESTORE"))
        sim->checkpoints.path = own_path(sim, sim->checkpoints.path);
    if (setting_text("HWKIT_CHECKPOINT"))
        sim__checkpoint_at(sim, time_option(sim, "HWKIT_CHECKPOINT_AT", 0),
                           own_path(sim, setting_text("HWKIT_CHECKPOINT")));
}

void sim__options_instantiated(Simulation *sim)
{
    if (!sim_failed(sim))
        sim__params_check_overrides(sim);
    for_each_item(sim, "HWKIT_CONFIG", dump_config);
}
