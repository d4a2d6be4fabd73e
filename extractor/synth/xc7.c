// Xilinx 7 series. No open tool places and routes it here, so timing is an analysis of the netlist.
#include "base/files.h"
#include "emit/verilog_pins.h"
#include "emit/verilog_top.h"
#include "synth/netlist.h"
#include "synth/timing.h"

// The first pattern that matches counts. Yosys gives each flip-flop with an active-low reset an
// inverter of its own.
static const CellArea areas[] = {
    {"LUT?", .luts = 1},      {"INV", .luts = 1, .only_input = "I"},
    {"SRL*", .luts = 1},      {"RAM64X1S", .luts = 1},
    {"RAM64X1D", .luts = 2},  {"RAM128X1S", .luts = 2},
    {"RAMB18E1", .brams = 1}, {"RAMB36E1", .brams = 2},
    {"RAM*", .luts = 4},      {"FD?E", .ffs = 1},
    {"DSP48E1", .dsps = 1},   {0},
};

enum {
    FF_CLOCK_TO_OUT = 303,
    FF_SETUP = 109,
    BRAM_CLOCK_TO_OUT = 2454,
    BRAM_ADDRESS_SETUP = 566,
    BRAM_DATA_SETUP = 737,
};

#define THROUGH(cell, from, to, ps) {cell, from, to, ps, NULL}
#define CLOCKED(cell, to, ps) {cell, NULL, to, ps, NULL}
#define SETUP(cell, from, ps) {cell, from, NULL, ps, NULL}
#define DSP_SETUP(from, when, ps) {"DSP48E1", from, NULL, ps, when}
#define DSP_OUTPUT(from, when, p_ps, pcout_ps)     \
    {"DSP48E1", from, "P.*", p_ps, when},          \
    {                                              \
        "DSP48E1", from, "PCOUT.*", pcout_ps, when \
    }

// Project X-Ray's worst-case Artix-7 timings in picoseconds, as the specify blocks of Yosys's
// xilinx/cells_sim.v give them. LUT RAM and shift registers take their slowest pin's figure, and a
// pin that the library does not time takes that of a similar one.
// clang-format off
static const TimingArc arcs[] = {
    THROUGH("INV", "I.0", "O.0", 127),
    THROUGH("LUT1", "I0.0", "O.0", 127),
    THROUGH("LUT2", "I0.0", "O.0", 238), THROUGH("LUT2", "I1.0", "O.0", 127),
    THROUGH("LUT3", "I0.0", "O.0", 407), THROUGH("LUT3", "I1.0", "O.0", 238),
    THROUGH("LUT3", "I2.0", "O.0", 127),
    THROUGH("LUT4", "I0.0", "O.0", 472), THROUGH("LUT4", "I1.0", "O.0", 407),
    THROUGH("LUT4", "I2.0", "O.0", 238), THROUGH("LUT4", "I3.0", "O.0", 127),
    THROUGH("LUT5", "I0.0", "O.0", 631), THROUGH("LUT5", "I1.0", "O.0", 472),
    THROUGH("LUT5", "I2.0", "O.0", 407), THROUGH("LUT5", "I3.0", "O.0", 238),
    THROUGH("LUT5", "I4.0", "O.0", 127),
    THROUGH("LUT6", "I0.0", "O.0", 642), THROUGH("LUT6", "I1.0", "O.0", 631),
    THROUGH("LUT6", "I2.0", "O.0", 472), THROUGH("LUT6", "I3.0", "O.0", 407),
    THROUGH("LUT6", "I4.0", "O.0", 238), THROUGH("LUT6", "I5.0", "O.0", 127),
    THROUGH("MUXF7", "I?.0", "O.0", 223), THROUGH("MUXF7", "S.0", "O.0", 296),
    THROUGH("MUXF8", "I?.0", "O.0", 104), THROUGH("MUXF8", "S.0", "O.0", 273),

    THROUGH("CARRY4", "CYINIT.0", "O.0", 482), THROUGH("CARRY4", "S.0", "O.0", 223),
    THROUGH("CARRY4", "CI.0", "O.0", 222), THROUGH("CARRY4", "CYINIT.0", "O.1", 598),
    THROUGH("CARRY4", "DI.0", "O.1", 407), THROUGH("CARRY4", "S.0", "O.1", 400),
    THROUGH("CARRY4", "S.1", "O.1", 205), THROUGH("CARRY4", "CI.0", "O.1", 334),
    THROUGH("CARRY4", "CYINIT.0", "O.2", 584), THROUGH("CARRY4", "DI.0", "O.2", 556),
    THROUGH("CARRY4", "DI.1", "O.2", 537), THROUGH("CARRY4", "S.0", "O.2", 523),
    THROUGH("CARRY4", "S.1", "O.2", 558), THROUGH("CARRY4", "S.2", "O.2", 226),
    THROUGH("CARRY4", "CI.0", "O.2", 239), THROUGH("CARRY4", "CYINIT.0", "O.3", 642),
    THROUGH("CARRY4", "DI.0", "O.3", 615), THROUGH("CARRY4", "DI.1", "O.3", 596),
    THROUGH("CARRY4", "DI.2", "O.3", 438), THROUGH("CARRY4", "S.0", "O.3", 582),
    THROUGH("CARRY4", "S.1", "O.3", 618), THROUGH("CARRY4", "S.2", "O.3", 330),
    THROUGH("CARRY4", "S.3", "O.3", 227), THROUGH("CARRY4", "CI.0", "O.3", 313),
    THROUGH("CARRY4", "CYINIT.0", "CO.0", 536), THROUGH("CARRY4", "DI.0", "CO.0", 379),
    THROUGH("CARRY4", "S.0", "CO.0", 340), THROUGH("CARRY4", "CI.0", "CO.0", 271),
    THROUGH("CARRY4", "CYINIT.0", "CO.1", 494), THROUGH("CARRY4", "DI.0", "CO.1", 465),
    THROUGH("CARRY4", "DI.1", "CO.1", 445), THROUGH("CARRY4", "S.0", "CO.1", 433),
    THROUGH("CARRY4", "S.1", "CO.1", 469), THROUGH("CARRY4", "CI.0", "CO.1", 157),
    THROUGH("CARRY4", "CYINIT.0", "CO.2", 592), THROUGH("CARRY4", "DI.0", "CO.2", 540),
    THROUGH("CARRY4", "DI.1", "CO.2", 520), THROUGH("CARRY4", "DI.2", "CO.2", 356),
    THROUGH("CARRY4", "S.0", "CO.2", 512), THROUGH("CARRY4", "S.1", "CO.2", 548),
    THROUGH("CARRY4", "S.2", "CO.2", 292), THROUGH("CARRY4", "CI.0", "CO.2", 228),
    THROUGH("CARRY4", "CYINIT.0", "CO.3", 580), THROUGH("CARRY4", "DI.0", "CO.3", 526),
    THROUGH("CARRY4", "DI.1", "CO.3", 507), THROUGH("CARRY4", "DI.2", "CO.3", 398),
    THROUGH("CARRY4", "DI.3", "CO.3", 385), THROUGH("CARRY4", "S.0", "CO.3", 508),
    THROUGH("CARRY4", "S.1", "CO.3", 528), THROUGH("CARRY4", "S.2", "CO.3", 378),
    THROUGH("CARRY4", "S.3", "CO.3", 380), THROUGH("CARRY4", "CI.0", "CO.3", 114),

    CLOCKED("FD?E", "Q.0", FF_CLOCK_TO_OUT), SETUP("FD?E", "D.0", 0),
    SETUP("FD?E", "CE.0", FF_SETUP), SETUP("FDRE", "R.0", 404), SETUP("FDSE", "S.0", 404),

    CLOCKED("SRL*", "Q.0", 1472), CLOCKED("SRL*", "Q31.0", 1114), THROUGH("SRL*", "A*", "Q.0", 642),
    SETUP("SRL*", "D.0", 173), SETUP("SRL*", "CE.0", FF_SETUP),

    CLOCKED("RAM??M", "DO*", 1190), SETUP("RAM??M", "DI*", 461),
    SETUP("RAM??M", "ADDRD.*", 362), SETUP("RAM??M", "WE.0", 654),
    THROUGH("RAM??M", "ADDRA.*", "DOA.*", 642), THROUGH("RAM??M", "ADDRB.*", "DOB.*", 642),
    THROUGH("RAM??M", "ADDRC.*", "DOC.*", 642), THROUGH("RAM??M", "ADDRD.*", "DOD.*", 642),
    SETUP("RAM*X1?", "D.0", 453), SETUP("RAM*X1?", "A*", 616), SETUP("RAM*X1?", "WE.0", 654),
    CLOCKED("RAM64X1?", "*O.0", 1153), THROUGH("RAM64X1S", "A*", "O.0", 642),
    THROUGH("RAM64X1D", "A*", "SPO.0", 642), THROUGH("RAM64X1D", "DPRA*", "DPO.0", 642),
    CLOCKED("RAM128X1?", "*O.0", 1550), THROUGH("RAM128X1S", "A*", "O.0", 1010),
    THROUGH("RAM128X1D", "A*", "SPO.0", 1010), THROUGH("RAM128X1D", "DPRA*", "DPO.0", 1039),
    CLOCKED("RAM256X1S", "O.0", 1550 + 104), THROUGH("RAM256X1S", "A*", "O.0", 1039 + 104),

    // Yosys never uses a block RAM's output register.
    CLOCKED("RAMB*", "DO*", BRAM_CLOCK_TO_OUT), CLOCKED("RAMB*", "CASCADEOUT*", BRAM_CLOCK_TO_OUT),
    THROUGH("RAMB*", "CASCADEIN*", "DO*", 0),
    SETUP("RAMB*", "ADDR*", BRAM_ADDRESS_SETUP), SETUP("RAMB*", "EN*", BRAM_ADDRESS_SETUP),
    SETUP("RAMB*", "DI*", BRAM_DATA_SETUP), SETUP("RAMB*", "WE*", 532), SETUP("RAMB*", "RST*", 342),

    // A DSP's path ends at the first of its registers that is in use.
    DSP_SETUP("A.*", "AREG", 254),
    DSP_SETUP("A.*", "!AREG ADREG", 1283),
    DSP_SETUP("A.*", "!AREG !ADREG MREG", 1416),
    DSP_SETUP("A.*", "!AREG !ADREG MREG USE_DPORT", 2400),
    DSP_SETUP("A.*", "!AREG !ADREG !MREG PREG", 2739),
    DSP_SETUP("A.*", "!AREG !ADREG !MREG PREG USE_DPORT", 3723),
    DSP_SETUP("B.*", "BREG", 324),
    DSP_SETUP("B.*", "!BREG MREG", 1285),
    DSP_SETUP("B.*", "!BREG !MREG PREG", 2608),
    DSP_SETUP("C.*", "CREG", 168),
    DSP_SETUP("C.*", "!CREG PREG", 1244),
    DSP_SETUP("D.*", "DREG", 248),
    DSP_SETUP("D.*", "!DREG ADREG", 1195),
    DSP_SETUP("D.*", "!DREG !ADREG MREG", 2310),
    DSP_SETUP("D.*", "!DREG !ADREG !MREG PREG", 3635),
    DSP_SETUP("PCIN.*", "PREG", 1025),
    DSP_SETUP("OPMODE.*", "PREG", 1244),
    DSP_SETUP("CE*", NULL, 404),
    DSP_SETUP("RST*", NULL, 404),
    DSP_OUTPUT("A.*", "!AREG !ADREG !MREG !PREG", 2823, 2970),
    DSP_OUTPUT("A.*", "!AREG !ADREG !MREG !PREG USE_DPORT", 3806, 3954),
    DSP_OUTPUT("B.*", "!BREG !MREG !PREG", 2690, 2838),
    DSP_OUTPUT("C.*", "!CREG !PREG", 1325, 1474),
    DSP_OUTPUT("D.*", "!DREG !ADREG !MREG !PREG", 3717, 3700),
    DSP_OUTPUT("PCIN.*", "!PREG", 1107, 1255),
    DSP_OUTPUT("OPMODE.*", "!PREG", 1325, 1474),
    DSP_OUTPUT(NULL, "PREG", 329, 435),
    DSP_OUTPUT(NULL, "CREG !PREG", 1687, 1835),
    DSP_OUTPUT(NULL, "MREG !PREG", 1671, 1819),
    DSP_OUTPUT(NULL, "ADREG !MREG !PREG", 2958, 2859),
    DSP_OUTPUT(NULL, "AREG !ADREG !MREG !PREG", 2952, 3098),
    DSP_OUTPUT(NULL, "AREG !ADREG !MREG !PREG USE_DPORT", 3935, 4083),
    DSP_OUTPUT(NULL, "BREG !MREG !PREG", 2813, 2960),
    DSP_OUTPUT(NULL, "DREG !ADREG !MREG !PREG", 3908, 4056),
    {0},
};
// clang-format on

static const CellPin dedicated[] = {
    {"CARRY4", "CI.0"}, {"MUXF?", "I?.0"}, {"DSP48E1", "PCIN.*"}, {"RAMB*", "CASCADEIN*"}, {0},
};

// A net takes the wire delay that Yosys's synth_xilinx assumes for this family.
static const TimingModel model = {arcs, .net_ps = 300, dedicated};

// Behind a memory port is a block RAM, and behind any other a register.
static unsigned outside_delay(const Pin *pin)
{
    switch (pin->role) {
    case PIN_Q: return BRAM_CLOCK_TO_OUT;
    case PIN_D: return BRAM_DATA_SETUP;
    case PIN_ADDRESS:
    case PIN_CE:
    case PIN_WE: return BRAM_ADDRESS_SETUP;
    default: return pin->is_output ? FF_SETUP : FF_CLOCK_TO_OUT;
    }
}

Synthesis *synthesize_xc7(const SynthesisTop *top)
{
    g_autoptr(TempDir) work = temp_dir_new();
    file_put(work, "design.v", top->verilog);
    g_autofree char *script =
        g_strdup_printf(READ_DESIGN "; synth_xilinx -flatten -noiopad -noclkbuf -top %s; "
                                    "delete =A:blackbox; write_json netlist.json",
                        top->module);
    json_auto_t *module = netlist_synthesize(work, script, top->module);
    Synthesis *synthesis = netlist_measure(module, areas);

    g_autoptr(Timing) timing = timing_new(module, &model);
    const GArray *pins = top->pins;
    for (unsigned i = 0; i < pins->len; i++) {
        const Pin *pin = &g_array_index(pins, Pin, i);
        timing_constrain_port(timing, pin->name, pin->is_output, outside_delay(pin));
    }
    timing_analyse(timing, synthesis);
    return synthesis;
}
