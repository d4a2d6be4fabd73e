// `hwkit synth`: each block's area and clock, and their totals.
#include "synth/synth.h"
#include "base/each.h"
#include "base/texts.h"
#include "cli/commands.h"
#include "cli/hardware.h"
#include "cli/outcome.h"
#include "emit/composite.h"
#include "emit/verilog.h"
#include "ir/ir.h"

#include <math.h>

static bool is_routed(const Options *options)
{
    return g_str_equal(options->compile.device, "ice40");
}

static double fmax_mhz(const Synthesis *synthesis)
{
    return round(1e8 / synthesis->path_ps) / 100;
}

static bool meets_clock(const Synthesis *synthesis, const Options *options)
{
    return !synthesis->untimed && synthesis->path_ps <= lround(1000 * options->compile.clock_ns);
}

static json_t *figures_of(const Synthesis *synthesis, const Options *options)
{
    json_t *figures = json_pack("{si si si si sn sb}", "luts", synthesis->luts, "ffs",
                                synthesis->ffs, "dsps", synthesis->dsps, "brams", synthesis->brams,
                                "fmax_mhz", "meets_clock", meets_clock(synthesis, options));
    if (synthesis->untimed)
        return figures;
    json_object_set_new(figures, "fmax_mhz", json_real(fmax_mhz(synthesis)));
    json_object_set_new(figures, "path_ps", json_integer(synthesis->path_ps));
    if (!is_routed(options))
        json_object_set_new(figures, "cell_path_ps", json_integer(synthesis->cell_path_ps));
    return figures;
}

static json_t *report_of(const char *name, const Synthesis *synthesis, const Options *options)
{
    json_t *report = json_pack("{so}", "name", outcome_text(name)), *path = json_array();
    json_object_update_new(report, figures_of(synthesis, options));
    for (unsigned i = 0; i < synthesis->path->len; i++) {
        const PathStep *step = &g_array_index(synthesis->path, PathStep, i);
        json_array_append_new(path, json_pack("{si ss? ss?}", "arrival_ps", step->arrival_ps,
                                              "cell", step->cell, "net", step->net));
    }
    json_object_set_new(report, "critical_path", path);
    return report;
}

// The named nets of the path. Synthesis keeps names for some, and makes up long ones for others.
// Yosys names a net of its own after a neighbour's, with a suffix.
static void print_path(const Synthesis *synthesis)
{
    const char *previous = NULL;
    for (unsigned i = 0; i < synthesis->path->len; i++) {
        const PathStep *step = &g_array_index(synthesis->path, PathStep, i);
        if (!step->net || strchr(step->net, '$'))
            continue;
        const char *suffix = strstr(step->net, "_SB_");
        g_autofree char *name =
            suffix ? g_strdup_printf("near %.*s", (int)(suffix - step->net), step->net)
                   : g_strdup(step->net);
        if (intern(name) != previous)
            fprintf(stderr, "    %6.2f ns  %s\n", step->arrival_ps / 1000.0, name);
        previous = intern(name);
    }
}

static void print_summary(const char *name, const Synthesis *synthesis, const Options *options)
{
    double clock_ns = options->compile.clock_ns;
    fprintf(stderr, "%s on %s: %u LUTs, %u flip-flops, %u DSPs, %u block RAMs\n", name,
            options->compile.device, synthesis->luts, synthesis->ffs, synthesis->dsps,
            synthesis->brams);
    if (synthesis->untimed)
        return;
    fprintf(stderr, "  %.1f MHz, %s; %s the %g ns clock\n", fmax_mhz(synthesis),
            is_routed(options) ? "placed and routed" : "estimated from the netlist",
            meets_clock(synthesis, options) ? "meets" : "MISSES", clock_ns);
    if (!is_routed(options))
        fprintf(stderr, "  cells alone take %.2f ns, %.0f%% of the period\n",
                synthesis->cell_path_ps / 1000.0, synthesis->cell_path_ps / (10 * clock_ns));
    fprintf(stderr, "  the longest path takes %.2f ns:\n", synthesis->path_ps / 1000.0);
    print_path(synthesis);
}

static void add_to_total(Synthesis *total, const Synthesis *part)
{
    total->luts += part->luts;
    total->ffs += part->ffs;
    total->dsps += part->dsps;
    total->brams += part->brams;
    total->path_ps = MAX(total->path_ps, part->path_ps);
    total->cell_path_ps = MAX(total->cell_path_ps, part->cell_path_ps);
    if (part->untimed)
        total->untimed = part->untimed;
}

typedef struct {
    const Options *options;
    Diags *diags;
    Synthesis total;
    json_t *reports;
} Survey;

static void measure(Survey *survey, const char *name, SourcePos pos, const SynthesisTop *top)
{
    const Options *options = survey->options;
    g_autoptr(Synthesis) synthesis =
        is_routed(options) ? synthesize_ice40(top, options->compile.clock_ns) : synthesize_xc7(top);
    print_summary(name, synthesis, options);
    if (synthesis->untimed)
        diag_hint(diag_error(survey->diags, "does-not-fit", pos, "cannot time %s: %s", name,
                             synthesis->untimed),
                  "--device xc7 estimates the clock of a design of any size");
    json_array_append_new(survey->reports, report_of(name, synthesis, options));
    add_to_total(&survey->total, synthesis);
}

// A member of a composite is counted there, and not again by itself.
static void measure_all(Survey *survey, const Hardware *hardware)
{
    const GPtrArray *composites = hardware->sources->composites;
    FOR_EACH (Design, design, hardware->designs) {
        const Kernel *kernel = design->kernel;
        if (composites_hold(composites, kernel->type_name))
            continue;
        g_autofree char *verilog = emit_verilog(design);
        g_autoptr(GArray) pins = top_pins(kernel);
        measure(survey, kernel->name, kernel->pos,
                &(SynthesisTop){top_module_name(kernel), pins, verilog});
    }
    FOR_EACH (Composite, composite, composites) {
        if (composites_hold(composites, composite->type_name))
            continue;
        g_autoptr(CompositePins) top = composite_pins_new(composite);
        g_autofree char *verilog = emit_composite_verilog(top, hardware->designs);
        measure(survey, composite->name, composite->pos,
                &(SynthesisTop){top->module, top->pins, verilog});
    }
}

// Yosys would take hours over what no device can hold.
static bool has_modest_rams(const Hardware *hardware, Diags *diags)
{
    enum { MAX_RAM_MIB = 8 }; // the block RAM of the largest 7-series part, the XC7VX1140T
    FOR_EACH (Design, design, hardware->designs) {
        uint64_t bytes = 0;
        FOR_EACH (Memory, memory, design->memories)
            if (!memory->port || design->kernel->type_name)
                bytes += memory->words * memory->word_bytes;
        if (bytes > (uint64_t)MAX_RAM_MIB << 20)
            diag_hint(diag_error(diags, "too-large", design->kernel->pos,
                                 "%s has more than %d MiB of RAM, which is too much to synthesize",
                                 design->kernel->name, MAX_RAM_MIB),
                      "keep large data outside, behind a pointer parameter or a master port");
    }
    return !diags->error_count;
}

ExitStatus command_synth(const Options *options, json_t *result, Diags *diags)
{
    g_autoptr(Hardware) hardware = hardware_read(options, diags);
    if (!hardware || !hardware_compile(hardware, options, diags) ||
        !has_modest_rams(hardware, diags))
        return STATUS_REFUSED;
    outcome_flush(diags, result);

    Survey survey = {options, diags, .reports = json_array()};
    measure_all(&survey, hardware);
    json_object_update_new(result, figures_of(&survey.total, options));
    json_object_set_new(result, "fmax_is_measured", json_boolean(is_routed(options)));
    json_object_set_new(result, "designs", survey.reports);
    return survey.total.untimed ? STATUS_REFUSED : STATUS_PASSED;
}
