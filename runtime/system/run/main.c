// `hwkit run`: one program on a default system. It links only the runtime, so it starts at once.
#include "hw/instance.h"
#include "sim/option_table.h"
#include "sim/setting_text.h"

#include <hwkit/hw_system.h>

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>

// The strings of an option that may be repeated, and a NULL.
typedef struct {
    const char **items;
    size_t count;
} List;

typedef struct {
    HwSystemOptions system;
    SimTime period, time_limit;
    List environment, folders, read_folders;
    bool wants_gdb;
    unsigned gdb_port;
    bool has_engine_option[ENGINE_OPTION_COUNT];
} Settings;

static SIM_PRINTF(1) _Noreturn void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("hwkit: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(HW_STATUS_REFUSED);
}

// ---- Values ----

static bool read_count(const char *text, unsigned most, unsigned *count)
{
    uint64_t value;
    const char *rest = setting_read_number(text, &value);
    *count = (unsigned)value;
    return rest && !*rest && value <= most;
}

static bool set_harts(Settings *settings, const char *text)
{
    return read_count(text, HW_MAX_HARTS, &settings->system.harts) && settings->system.harts;
}

static bool set_memory(Settings *settings, const char *text)
{
    return setting_parse_size(text, &settings->system.memory_size) && settings->system.memory_size;
}

static bool set_latency(Settings *settings, const char *text)
{
    return sim_time_parse(text, &settings->system.memory_latency);
}

static bool set_mode(Settings *settings, const char *text)
{
    bool is_timing = strcmp(text, "timing") == 0;
    settings->system.memory_mode = is_timing ? HW_MEMORY_TIMING : HW_MEMORY_ATOMIC;
    return is_timing || strcmp(text, "atomic") == 0;
}

static bool set_clock(Settings *settings, const char *text)
{
    if (!option_parse_clock(text, &settings->period))
        refuse("--clock takes " OPTION_CLOCK_FORMS ", not '%s'", text);
    return true;
}

static bool append(List *list, const char *text)
{
    list->items[list->count++] = text;
    return *text;
}

static bool add_folder(Settings *settings, const char *text)
{
    return append(&settings->folders, text);
}

static bool add_read_folder(Settings *settings, const char *text)
{
    return append(&settings->read_folders, text);
}

// A name alone passes on our own variable, if there is one.
static bool add_variable(Settings *settings, const char *text)
{
    if (strchr(text, '='))
        return append(&settings->environment, text) && *text != '=';
    const char *value = getenv(text);
    return value ? append(&settings->environment, value - strlen(text) - 1) : *text;
}

static bool set_gdb(Settings *settings, const char *text)
{
    return settings->wants_gdb = read_count(text, UINT16_MAX, &settings->gdb_port);
}

static bool set_time_limit(Settings *settings, const char *text)
{
    return sim_time_parse(text, &settings->time_limit);
}

static bool set_instruction_limit(Settings *settings, const char *text)
{
    const char *rest = setting_read_number(text, &settings->system.max_instructions);
    return rest && !*rest && settings->system.max_instructions;
}

static bool set_seed(Settings *settings, const char *text)
{
    (void)settings;
    return !engine_value_fault(VALUE_SEED, text) && setenv("HWKIT_SEED", text, true) == 0;
}

// ---- Options ----

typedef struct {
    const char *name, *value, *help;
    bool (*set)(Settings *settings, const char *text); // false if the value is malformed
} Option;

static const Option OPTIONS[] = {
    {"harts", "N", "Number of harts, from 1 to 64 (default 1)", set_harts},
    {"clock", "NS", "Period of the clock (default 10)", set_clock},
    {"memory", "SIZE", "Size of the memory, such as 64M (default 2G)", set_memory},
    {"memory-mode", "MODE", "atomic (default) or timing", set_mode},
    {"memory-latency", "TIME", "Latency in the timing mode, such as 80ns", set_latency},
    {"allow", "DIR", "Let a Linux program read and write files here", add_folder},
    {"allow-read", "DIR", "Let it only read files here", add_read_folder},
    {"env", "NAME[=VALUE]", "Add to its environment, which starts empty", add_variable},
    {"gdb", "PORT", "Wait for GDB on this port of 127.0.0.1; 0 picks one", set_gdb},
    {"max-time", "TIME", "Fail after this much simulated time, such as 2s", set_time_limit},
    {"max-instructions", "N", "Fail once a hart has retired this many", set_instruction_limit},
    {"seed", "N", "Seed of the program's random bytes (default 1)", set_seed},
};

// The engine's options follow those above.
enum {
    OWN_COUNT = sizeof OPTIONS / sizeof *OPTIONS,
    OPTION_COUNT = OWN_COUNT + ENGINE_OPTION_COUNT,
    FIRST_CODE = 256,
    HELP_COLUMN = 36,
};

static Option option_at(int index)
{
    if (index < OWN_COUNT)
        return OPTIONS[index];
    const EngineOption *row = &ENGINE_OPTIONS[index - OWN_COUNT];
    return (Option){row->name, row->placeholder, row->help, NULL};
}

// The engine reads the variable.
static bool set_engine_option(Settings *settings, int index, const char *text)
{
    const EngineOption *row = &ENGINE_OPTIONS[index];
    const char *wanted = engine_value_fault(row->kind, text);
    if (wanted)
        refuse("--%s takes %s, not '%s'", row->name, wanted, text);
    if (row->kind == VALUE_OUTPUT && option_names_source_file(text))
        refuse("--%s would write over the source file '%s'", row->name, text);
    bool adds = row->repeats && settings->has_engine_option[index];
    settings->has_engine_option[index] = true;
    char *lines;
    if (asprintf(&lines, "%s%s%s", adds ? getenv(row->variable) : "", adds ? "\n" : "", text) < 0)
        return false;
    setenv(row->variable, lines, true);
    free(lines);
    return true;
}

static void print_help(void)
{
    puts("Usage:\n  hwkit run [OPTION...] PROGRAM [ARG]...\n\n"
         "Run a bare-metal or static Linux RISC-V program, and exit with its status\n");
    for (int i = 0; i < OPTION_COUNT; i++) {
        Option option = option_at(i);
        int width =
            printf("  --%s", option.name) + (option.value ? printf("=%s", option.value) : 0);
        printf("%*s%s\n", HELP_COLUMN - width, "", option.help);
    }
}

// Gives the program and its arguments.
static char **parse_options(int argc, char **argv, Settings *settings)
{
    struct option table[OPTION_COUNT + 2] = {[OPTION_COUNT] = {"help", no_argument, NULL, 'h'}};
    for (int i = 0; i < OPTION_COUNT; i++)
        table[i] =
            (struct option){option_at(i).name, option_at(i).value ? required_argument : no_argument,
                            NULL, FIRST_CODE + i};
    for (int code, at = optind; (code = getopt_long(argc, argv, "+:h", table, NULL)) != -1;
         at = optind) {
        if (code == 'h') {
            print_help();
            exit(0);
        }
        if (code < FIRST_CODE)
            refuse(code == ':' ? "%s needs a value" : "unknown option %s; see `hwkit run --help`",
                   argv[at]);
        int index = code - FIRST_CODE;
        Option option = option_at(index);
        const char *text = option.value ? optarg : "1";
        if (option.set ? !option.set(settings, text)
                       : !set_engine_option(settings, index - OWN_COUNT, text))
            refuse("--%s cannot be '%s'\n  hint: %s", option.name, text, option.help);
    }
    const EngineOption *alone = engine_option_in_need(settings->has_engine_option);
    if (alone)
        refuse("--%s needs --%s", alone->name, alone->needs[0]);
    if (optind == argc)
        refuse("`hwkit run` needs a program; see `hwkit run --help`");
    return argv + optind;
}

// ---- The run ----

// The program's exit only pauses the run, so that its status passes through without a message.
static int simulate(Simulation *sim)
{
    SimStop stop = sim_simulate(sim, SIM_NEVER);
    if (stop.reason == SIM_STOP_EXIT)
        sim_simulate(sim, stop.time); // dismisses it
    int status = sim_finish(sim);
    return status == 0 && stop.reason == SIM_STOP_EXIT ? stop.code : status;
}

static int run(Simulation *sim, const Settings *settings, char **command)
{
    SimClock *clock = sim_clock_new(sim, "clock", settings->period);
    HwSystem *system = hw_system_new(sim, "system", clock, settings->system);
    HwProgramOptions program = {.arguments = (const char *const *)command + 1,
                                .environment = settings->environment.items,
                                .folders = settings->folders.items,
                                .read_folders = settings->read_folders.items};
    if (!system || sim_failed(sim) || !hw_system_load(system, command[0], program))
        return sim_status(sim);
    if (settings->time_limit != SIM_NEVER)
        sim_set_time_limit(sim, settings->time_limit);
    if (settings->wants_gdb)
        hw_system_listen_for_gdb(system, settings->gdb_port);
    return simulate(sim);
}

int main(int argc, char **argv)
{
    const char *environment[argc], *folders[argc], *read_folders[argc];
    Settings settings = {.period = OPTION_DEFAULT_CLOCK,
                         .time_limit = SIM_NEVER,
                         .environment.items = memset(environment, 0, sizeof environment),
                         .folders.items = memset(folders, 0, sizeof folders),
                         .read_folders.items = memset(read_folders, 0, sizeof read_folders)};
    char **command = parse_options(argc, argv, &settings);
    Simulation *sim = sim_new();
    int status = sim ? run(sim, &settings, command) : EXIT_FAILURE;
    sim_free(sim);
    return status;
}
