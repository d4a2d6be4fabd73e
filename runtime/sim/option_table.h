// What `hwkit` and `hwkit-run` both offer: the options that the event engine acts on, with the
// variables in which they reach options.c, and --clock.
#pragma once

#include "../include/hwkit/sim_run.h"
#include "setting_text.h"

#include <stdbool.h>
#include <string.h>

typedef enum {
    VALUE_NONE,
    VALUE_INPUT,
    VALUE_OUTPUT,
    VALUE_TIME,
    VALUE_SEED,
    VALUE_TEXT
} EngineValueKind;

typedef struct {
    const char *name, *variable;
    EngineValueKind kind;
    const char *help, *placeholder;
    bool repeats;         // the variable has a line for each; otherwise the last one counts
    bool simulates;       // it changes the run, rather than what is told of it
    const char *needs[2]; // one of these options, if there are any
} EngineOption;

static const EngineOption ENGINE_OPTIONS[] = {
    {"stats", "HWKIT_STATS", VALUE_OUTPUT, "Write statistics", "FILE.txt|FILE.json",
     .repeats = true},
    {"stats-period", "HWKIT_STATS_PERIOD", VALUE_TIME, "Also dump them this often",
     .placeholder = "TIME"},
    {"stats-reset", "HWKIT_STATS_RESET", VALUE_NONE, .help = "Reset them after each such dump",
     .needs = {"stats-period"}},
    {"stats-from", "HWKIT_STATS_FROM", VALUE_TIME, "Reset them after a warm-up",
     .placeholder = "TIME"},
    {"dump-config", "HWKIT_CONFIG", VALUE_OUTPUT, "Write the objects and their parameters",
     "FILE.ini|FILE.json", .repeats = true},
    {"param", "HWKIT_PARAMS", VALUE_TEXT, "Set an object's parameter", "OBJECT.NAME=VALUE",
     .repeats = true, .simulates = true},
    {"log", "HWKIT_LOG", VALUE_TEXT, "Log these probe points", "OBJECT[:POINT],...",
     .repeats = true},
    {"log-file", "HWKIT_LOG_FILE", VALUE_OUTPUT, "Write the event log here",
     .placeholder = "FILE.txt|FILE.csv"},
    {"log-from", "HWKIT_LOG_FROM", VALUE_TIME, "Log nothing earlier", "TIME",
     .needs = {"log", "log-file"}},
    {"log-until", "HWKIT_LOG_UNTIL", VALUE_TIME, "Log nothing later", "TIME",
     .needs = {"log", "log-file"}},
    {"checkpoint", "HWKIT_CHECKPOINT", VALUE_OUTPUT, "Save a checkpoint, and go on", "FILE",
     .needs = {"checkpoint-at"}},
    {"checkpoint-at", "HWKIT_CHECKPOINT_AT", VALUE_TIME, "As soon as possible from this time",
     "TIME", .needs = {"checkpoint"}},
    {"restore", "HWKIT_RESTORE", VALUE_INPUT, "Go on from a checkpoint", "FILE", .simulates = true},
    {"shuffle", "HWKIT_SHUFFLE", VALUE_SEED, "Shuffle events of one time and priority", "SEED",
     .simulates = true},
    {"progress", "HWKIT_PROGRESS", VALUE_TIME, "Report progress this often, in real time",
     .placeholder = "TIME"},
};
enum { ENGINE_OPTION_COUNT = sizeof ENGINE_OPTIONS / sizeof *ENGINE_OPTIONS };

#define OPTION_DEFAULT_CLOCK (10 * SIM_NS)
#define OPTION_CLOCK_FORMS "a period from 1ps to 1ms, in nanoseconds or with its unit"

// Reads "4", "3.3333" or "1.5 us", to the nearest picosecond.
static inline bool option_parse_clock(const char *text, SimTime *period)
{
    char *unit, one[16];
    double count = strtod(text, &unit);
    SimTime scale = 0;
    snprintf(one, sizeof one, "1 %s", *unit ? unit : "ns");
    double rounded = sim_time_parse(one, &scale) ? count * (double)scale + 0.5 : 0;
    bool fits = rounded >= 1 && rounded < SIM_MS + 1;
    if (fits)
        *period = (SimTime)rounded;
    return fits;
}

// An output of such a name is a slip, as in `--stats fir.c`.
static inline bool option_names_source_file(const char *path)
{
    static const char *const suffixes[] = {".c", ".h", ".v", ".sv"};
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < sizeof suffixes / sizeof *suffixes; i++)
        if (strcmp(suffix, suffixes[i]) == 0)
            return true;
    return false;
}

// What `text` should have been, to follow "takes", or NULL if it will do.
static inline const char *engine_value_fault(EngineValueKind kind, const char *text)
{
    if (kind == VALUE_TIME && !sim_time_parse(text, &(SimTime){0}))
        return "a time with its unit (ps, ns, us, ms or s), such as 2.5us";
    if (kind == VALUE_SEED && !setting_parse_decimal(text, &(uint64_t){0}))
        return "a whole number from 0 to 18446744073709551615";
    return *text && !strchr(text, '\n') ? NULL : "a value on one line";
}

// The first that is given without one that it needs, or NULL. `given` has a flag for each.
static inline const EngineOption *engine_option_in_need(const bool *given)
{
    for (size_t i = 0; i < ENGINE_OPTION_COUNT; i++) {
        const char *const *needs = ENGINE_OPTIONS[i].needs;
        bool is_met = !given[i] || !needs[0];
        for (size_t other = 0; other < ENGINE_OPTION_COUNT && !is_met; other++) {
            const char *name = ENGINE_OPTIONS[other].name;
            is_met = given[other] &&
                     (strcmp(name, needs[0]) == 0 || (needs[1] && strcmp(name, needs[1]) == 0));
        }
        if (!is_met)
            return &ENGINE_OPTIONS[i];
    }
    return NULL;
}
