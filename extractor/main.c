// The `hwkit` program: picks the command and turns its outcome into an exit status.
#include "cli/commands.h"
#include "cli/outcome.h"
#include "cli/output.h"
#include "regress/commands.h"

#include <locale.h>

typedef struct {
    const char *name;
    const char *summary;
    unsigned option_groups;
    ExitStatus (*run)(const Options *options, json_t *result, Diags *diags);
    ExitStatus (*run_own)(char **argv, json_t *result, Diags *diags); // parses its own options
    int (*run_instead)(char **argv); // stands for another program, whose exit status it gives
} Command;

static const Command commands[] = {
    {"sim", "Build and run the testbench", TAKES_RUN | TAKES_LEVELS, .run = command_sim},
    {"extract", "Write each block's C and Verilog", TAKES_OUTPUT, .run = command_extract},
    {"cosim", "Run the RTL against the model", TAKES_RUN | TAKES_RTL, .run = command_cosim},
    {"check", "Report every problem and write nothing", 0, .run = command_check},
    {"synth", "Measure area and timing with Yosys and nextpnr", 0, .run = command_synth},
    {"regress", "Run tests across seeds, stall rates and parameters", .run_own = command_regress},
    {"sweep", "Plot time against area over parameters and clocks", .run_own = command_sweep},
    {"fifos", "Find the smallest FIFO depths that keep the throughput", .run_own = command_fifos},
    {"run", "Run a RISC-V program on a simulated system", .run_instead = command_run},
    {"cc", "Compile a bare-metal RISC-V program", .run_instead = command_cc},
    {"new", "Start a CMake project", .run_own = command_new},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: hwkit COMMAND [OPTION...] FILE...\n\nCommands:\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`hwkit COMMAND --help` lists a command's options.\n", stream);
}

static const Command *find_command(const char *name, Diags *diags)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(name, commands[i].name))
            return &commands[i];
    if (name)
        diag_error(diags, "usage", nowhere, "unknown command '%s'", name);
    else
        diag_error(diags, "usage", nowhere, "no command given");
    print_usage(stderr);
    return NULL;
}

static bool asks_for(const char *word, const char *const *spellings)
{
    return word && g_strv_contains(spellings, word);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    setlocale(LC_CTYPE, ""); // for GLib's help text; numbers stay as in C
    char *command_help[] = {argv[0], argv[1] ? argv[2] : NULL, (char[]){"--help"}, NULL};
    if (asks_for(argv[1], (const char *[]){"help", NULL}) && argv[2]) {
        argv = command_help;
    } else if (asks_for(argv[1], (const char *[]){"--help", "-h", "help", NULL})) {
        print_usage(stdout);
        return STATUS_PASSED;
    }
    if (asks_for(argv[1], (const char *[]){"--version", NULL})) {
        puts("hwkit " HWKIT_VERSION);
        return STATUS_PASSED;
    }

    g_autoptr(Diags) diags = diags_new();
    json_auto_t *result = json_object();
    g_auto(Options) options = {0};
    const Command *command = find_command(argv[1], diags);
    if (command && command->run_instead)
        return command->run_instead(argv);
    if (command && command->run)
        options_parse(&options, argv, command->option_groups, command->summary, diags);
    if (command && (command->option_groups & TAKES_RUN))
        json_object_update_new(
            result, json_pack("{si si si}", "launches", 0, "cycles", 0, "end_time_ps", 0));

    const char *json_path = options_find_json(argv);
    outcome_guard(output_check_report_path("--json", json_path, diags) ? json_path : NULL);
    output_check_report_path("--transfers", options.transfers_file, diags);
    output_check_report_path("--profile", options.profile_file, diags);
    output_check_report_path("--wave", options.wave_file, diags);
    output_check_report_path("--timeline", options.timeline_file, diags);
    output_check_report_path("--report", options.report_file, diags);
    output_check_report_path("--depfile", options.depfile, diags);
    ExitStatus status = STATUS_REFUSED;
    if (command && diags->error_count == 0)
        status = command->run ? command->run(&options, result, diags)
                              : command->run_own(argv, result, diags);
    outcome_flush(diags, result);
    return (int)outcome_finish(status, result);
}
