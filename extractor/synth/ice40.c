// Lattice iCE40 HX8K: synthesized by Yosys, then placed, routed and timed by nextpnr.
#include "base/files.h"
#include "base/texts.h"
#include "base/tool.h"
#include "emit/verilog_pins.h"
#include "emit/verilog_top.h"
#include "synth/netlist.h"

#include <math.h>
#include <signal.h>

enum { PART_LOGIC_CELLS = 7680, PART_BLOCK_RAMS = 32 };

static const CellArea areas[] = {
    {"SB_LUT4", .luts = 1}, {"SB_DFF*", .ffs = 1}, {"SB_RAM40_4K*", .brams = 1}, {0}};

// Puts a register behind every port, so that paths through ports are timed and any number of
// ports needs three pins. Inputs come from a shift register. Outputs fold into another, three to a
// stage, which keeps them from being optimised away.
static char *wrapper_for(const SynthesisTop *top)
{
    const GArray *pins = top->pins;
    g_autoptr(GString) connections = g_string_new(".ap_clk(clock)");
    unsigned inputs = 0, outputs = 0;
    for (unsigned i = 0; i < pins->len; i++) {
        const Pin *pin = &g_array_index(pins, Pin, i);
        if (pin->is_tap || g_str_equal(pin->name, "ap_clk"))
            continue;
        unsigned *used = pin->is_output ? &outputs : &inputs;
        g_string_append_printf(connections, ", .\\%s (%s[%u +: %u])", pin->name,
                               pin->is_output ? "outputs" : "inputs", *used, pin->width);
        *used += pin->width;
    }
    return g_strdup_printf("module hwkit$wrapper(input clock, input first, output last);\n"
                           "    localparam INPUTS = %u, OUTPUTS = %u, STAGES = (OUTPUTS + 2) / 3;\n"
                           "    reg [INPUTS-1:0] inputs;\n"
                           "    wire [OUTPUTS-1:0] outputs;\n"
                           "    reg [3*STAGES-1:0] captured;\n"
                           "    reg [STAGES-1:0] folded;\n"
                           "    always @(posedge clock) begin\n"
                           "        inputs <= {inputs, first};\n"
                           "        captured <= outputs;\n"
                           "        folded <= (folded << 1) ^ captured ^ (captured >> STAGES) ^ "
                           "(captured >> 2*STAGES);\n"
                           "    end\n"
                           "    assign last = folded[STAGES-1];\n"
                           "    (* keep_hierarchy *) \\%s block(%s);\n"
                           "endmodule\n",
                           inputs, outputs, top->module, connections->str);
}

// The report has a path for each pair of clocks, where the three pins count as a clock too.
static json_t *clocked_path(json_t *report)
{
    size_t index;
    json_t *path;
    json_array_foreach (json_object_get(report, "critical_paths"), index, path) {
        if (g_str_equal(member_text(path, "from"), member_text(path, "to")))
            return json_object_get(path, "path");
    }
    return NULL;
}

static void read_timing(Synthesis *synthesis, json_t *report)
{
    json_t *clock = json_object_iter_value(json_object_iter(json_object_get(report, "fmax")));
    double mhz = json_number_value(json_object_get(clock, "achieved"));
    if (mhz <= 0)
        fatal("nextpnr reported no clock frequency");
    synthesis->path_ps = lround(1e6 / mhz);

    double ns = 0;
    size_t index;
    json_t *segment;
    json_array_foreach (clocked_path(report), index, segment) {
        const char *net = member_text(segment, "net");
        const char *port = member_text(json_object_get(segment, "from"), "port");
        PathStep step = {intern(port), intern(net), lround(1000 * ns)};
        if (net)
            g_array_append_val(synthesis->path, step);
        ns += json_number_value(json_object_get(segment, "delay"));
    }
}

// nextpnr's router never finishes if a carry cell has one net on both inputs. Such a cell only
// passes that net on, and this rule for Yosys's techmap says so.
static const char CARRY_RULE[] =
    "module SB_CARRY(output CO, input I0, I1, CI);\n"
    "    parameter _TECHMAP_BITS_CONNMAP_ = 0;\n"
    "    parameter _TECHMAP_CONNMAP_I0_ = 0, _TECHMAP_CONNMAP_I1_ = 1;\n"
    "    wire _TECHMAP_FAIL_ = _TECHMAP_CONNMAP_I0_ != _TECHMAP_CONNMAP_I1_ || "
    "_TECHMAP_CONNMAP_I0_ < 4;\n"
    "    assign CO = I0;\n"
    "endmodule\n";

// False if the design does not fit. LUTs, flip-flops and carries share logic cells only in some
// patterns, so the counts alone do not always tell. The router also loops on rare placements, so
// each seed gets many times the CPU time that it should need.
static bool place_and_route(const char *directory, double clock_ns, unsigned cells)
{
    enum { SEEDS = 3, KILLED = 128 + SIGKILL };
    g_autofree char *program = tool_find("nextpnr-ice40", "nextpnr-ice40");
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(Tool) nextpnr = tool_new("prlimit", "util-linux");
        tool_add_printf(nextpnr, "--cpu=%u", 30 + cells / 20);
        tool_add(nextpnr, program, "--quiet", "--hx8k", "--package", "ct256", "--json",
                 "netlist.json", "--report", "report.json", "--timing-allow-fail", NULL);
        tool_add_printf(nextpnr, "--freq=%.3f", 1000 / clock_ns);
        tool_add_printf(nextpnr, "--seed=%u", seed);
        tool_set_directory(nextpnr, directory);
        if (tool_run(nextpnr))
            return true;
        if (g_regex_match_simple("(Unable|Failed) to (place|expand|find legal|route)", nextpnr->err,
                                 G_REGEX_CASELESS, 0))
            return false;
        if (nextpnr->status != KILLED)
            fatal("nextpnr-ice40 failed:\n%s", nextpnr->err);
    }
    fatal("nextpnr-ice40 did not finish with any of %d seeds", SEEDS);
}

Synthesis *synthesize_ice40(const SynthesisTop *top, double clock_ns)
{
    g_autoptr(TempDir) work = temp_dir_new();
    g_autofree char *wrapper = wrapper_for(top);
    file_put(work, "design.v", top->verilog);
    file_put(work, "wrapper.v", wrapper);
    file_put(work, "carry.v", CARRY_RULE);
    json_auto_t *module = netlist_synthesize(
        work,
        READ_DESIGN " wrapper.v; synth_ice40 -top hwkit$wrapper; "
                    "techmap -map carry.v t:SB_CARRY; opt_clean; write_json netlist.json",
        top->module);
    Synthesis *synthesis = netlist_measure(module, areas);

    if (MAX(synthesis->luts, synthesis->ffs) > PART_LOGIC_CELLS ||
        synthesis->brams > PART_BLOCK_RAMS ||
        !place_and_route(work, clock_ns, synthesis->luts + synthesis->ffs)) {
        synthesis->untimed = "with a register on each port, it does not fit the iCE40 HX8K's "
                             "7680 logic cells and 32 block RAMs";
        return synthesis;
    }
    json_auto_t *report = netlist_load_json(work, "report.json");
    read_timing(synthesis, report);
    return synthesis;
}
