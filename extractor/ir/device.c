// Delays of operations, composed from a table of each family's cells. docs/synthesis.md says how
// the tables are checked against synthesized designs.
#include "ir/device.h"

#include <glib.h>

// All times are picoseconds.
struct DeviceTiming {
    unsigned net;        // one net on general routing
    unsigned fanout;     // more for each doubling of a net's loads beyond FREE_LOADS
    unsigned lut[7];     // by the number of inputs used
    unsigned mux_ways;   // the widest multiplexer that fits one LUT
    unsigned carry_ends; // into a carry chain and out of it
    unsigned carry_bit;
    unsigned dsp, dsp_cascade;
    unsigned ram_read, ram_setup;
    unsigned ram_words;           // the deepest RAM that needs no multiplexer after its blocks
    unsigned clock_to_out, setup; // of a flip-flop
    unsigned cell_percent, total_percent; // shares of the period that a path may use
};

enum { FREE_LOADS = 8 };

// Cells: Project X-Ray's Artix-7 timings, as given in the specify blocks of Yosys's
// xilinx/cells_sim.v. Nets: the wire delay that Yosys's synth_xilinx assumes for this family.
static const DeviceTiming xc7_timing = {
    .net = 300,
    .lut = {0, 127, 238, 407, 472, 631, 642}, // LUT1 to LUT6, slowest pin
    .mux_ways = 4,
    .carry_ends = 528 + 334 - 2 * 114, // CARRY4 S to CO and CI to O, less those two cells' ripple
    .carry_bit = 29,                   // CARRY4 CI to CO[3] is 114
    .dsp = 2823,                       // DSP48E1 A to P
    .dsp_cascade = 1255,               // DSP48E1 PCIN to PCOUT
    .ram_read = 2454,                  // RAMB36E1 without its output register
    .ram_setup = 737,                  // RAMB36E1 data in
    .ram_words = 32768,
    .clock_to_out = 303, // FDRE
    .setup = 109,        // FDRE CE
    .cell_percent = 70,
    // ABC cannot see carry chains, so it lengthens paths that it takes for short.
    .total_percent = 94,
};

// The HX8K. Cells: as in the timing reports of nextpnr-ice40. Nets: an allowance under which the
// designs of tests/numbers/clock meet their period after place and route.
static const DeviceTiming ice40_timing = {
    .net = 900,
    .fanout = 300,
    .lut = {0, 316, 379, 400, 449},
    .mux_ways = 2,
    .carry_ends = 260 + 316,
    .carry_bit = 151, // 126 a bit, and 196 between tiles of eight
    .ram_read = 2146,
    .ram_setup = 274 + 700, // and a longer net, to reach a column of RAMs
    .ram_words = 2048,
    .clock_to_out = 540,
    .setup = 100,
    .cell_percent = 100,
    .total_percent = 90,
};

static const Device devices[] = {
    {"xc7", .lut_inputs = 6, .dsp_wide = 25, .dsp_narrow = 18, .true_dual_port = true,
     .carry_follows_lut = true, .timing = &xc7_timing},
    {"ice40", .lut_inputs = 4, .timing = &ice40_timing},
};

const Device *device_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        if (g_str_equal(devices[i].name, name))
            return &devices[i];
    return NULL;
}

static unsigned divide_up(unsigned a, unsigned b)
{
    return (a + b - 1) / b;
}

// The depth of a tree that joins `leaves` signals, `radix` at a time.
static unsigned tree_depth(unsigned leaves, unsigned radix)
{
    unsigned depth = 0;
    for (; leaves > 1; leaves = divide_up(leaves, radix))
        depth++;
    return depth;
}

static Delay then(Delay first, Delay second)
{
    return (Delay){first.cell_ps + second.cell_ps, first.total_ps + second.total_ps};
}

static Delay inside_cell(unsigned ps)
{
    return (Delay){ps, ps};
}

// `count` cells in series, each fed by a net.
static Delay cells(const Device *device, unsigned count, unsigned cell_ps)
{
    return (Delay){count * cell_ps, count * (cell_ps + device->timing->net)};
}

static Delay fanout(const Device *device, unsigned loads)
{
    return (Delay){0, tree_depth(divide_up(loads, FREE_LOADS), 2) * device->timing->fanout};
}

static Delay logic(const Device *device, unsigned inputs)
{
    Delay delay = {0};
    for (; inputs > 1; inputs = divide_up(inputs, device->lut_inputs))
        delay = then(delay, cells(device, 1, device->timing->lut[MIN(inputs, device->lut_inputs)]));
    return delay;
}

static Delay mux(const Device *device, unsigned ways, unsigned width)
{
    if (ways < 2)
        return (Delay){0};
    unsigned per_lut = device->timing->mux_ways;
    Delay delay = fanout(device, width);
    for (; ways > 1; ways = divide_up(ways, per_lut)) {
        unsigned here = MIN(ways, per_lut);
        delay = then(delay, logic(device, here + tree_depth(here, 2)));
    }
    return delay;
}

static Delay carry_chain(const Device *device, unsigned bits)
{
    const DeviceTiming *timing = device->timing;
    return cells(device, 1, timing->carry_ends + bits * timing->carry_bit);
}

static Delay add(const Device *device, unsigned width)
{
    if (2 * width <= device->lut_inputs)
        return logic(device, 2 * width);
    return then(logic(device, 2), carry_chain(device, width));
}

// Partial products are summed by layers of full adders, three rows into two, and one carry chain.
static Delay add_rows(const Device *device, unsigned rows, unsigned width)
{
    Delay delay = add(device, width);
    for (; rows > 2; rows -= rows / 3)
        delay = then(delay, logic(device, 3));
    return delay;
}

static Delay multiply(const Device *device, unsigned a, unsigned b)
{
    unsigned wide = MAX(a, b), narrow = MIN(a, b);
    if (narrow < 2)
        return logic(device, 2);
    if (!device->dsp_wide)
        return then(then(fanout(device, wide), logic(device, 2)), add_rows(device, narrow, a + b));
    // Yosys cuts operands into slices that lose a bit to the sign. It chains the DSPs of one slice
    // of the wide operand, and adds up the chains one after another; their carries overlap.
    unsigned slice = device->dsp_narrow - 1, widest = device->dsp_wide - 1;
    unsigned links = divide_up(narrow, slice) - 1;
    unsigned adders = wide > widest ? divide_up(wide - widest, slice) : 0;
    Delay delay = then(cells(device, 1, device->timing->dsp),
                       inside_cell(links * device->timing->dsp_cascade));
    for (unsigned i = 0; i < adders; i++)
        delay = then(delay, add(device, i == 0 ? a + b - slice * adders : slice));
    return delay;
}

// Yosys compares three bits in each LUT of a six-input family before the carry chain.
static Delay compare(const Device *device, unsigned width)
{
    if (device->lut_inputs < 6 || width <= 3)
        return add(device, width);
    // Those LUTs are full, so ABC often adds a level for the logic before them.
    Delay front = then(logic(device, 6), logic(device, 4));
    return then(front, carry_chain(device, divide_up(width, 3)));
}

static Delay lookup(const Device *device, unsigned address_bits)
{
    unsigned direct = MIN(address_bits, device->lut_inputs);
    Delay table = then(fanout(device, 1U << direct), logic(device, direct));
    // ABC does not see a large table as LUTs and multiplexers, and takes about a level a bit.
    return then(table,
                cells(device, address_bits - direct, device->timing->lut[device->lut_inputs]));
}

Delay device_delay(const Device *device, DelayKind kind, unsigned a, unsigned b)
{
    const DeviceTiming *timing = device->timing;
    switch (kind) {
    case DELAY_LOGIC: return logic(device, a);
    case DELAY_MUX: return mux(device, a, b);
    case DELAY_ADD: return add(device, a);
    case DELAY_COMPARE: return compare(device, a);
    case DELAY_EQUAL: return logic(device, 2 * a);
    case DELAY_SHIFT: return mux(device, 1U << MIN(b, tree_depth(a, 2) + 1), a);
    case DELAY_MULTIPLY: return multiply(device, a, b);
    case DELAY_LOOKUP: return lookup(device, a);
    case DELAY_RAM_READ:
        return then(inside_cell(timing->ram_read - timing->clock_to_out),
                    mux(device, divide_up(a, timing->ram_words), b));
    case DELAY_RAM_SETUP:
        return then(logic(device, tree_depth(divide_up(a, timing->ram_words), 2)),
                    inside_cell(timing->ram_setup - timing->setup));
    case DELAY_REGISTER: return cells(device, 1, timing->clock_to_out + timing->setup);
    }
    g_assert_not_reached();
}

unsigned device_ripple_ps(const Device *device, unsigned bits)
{
    return bits * device->timing->carry_bit;
}

Delay device_budget(const Device *device, unsigned period_ps)
{
    const DeviceTiming *timing = device->timing;
    return (Delay){(unsigned)((guint64)period_ps * timing->cell_percent / 100),
                   (unsigned)((guint64)period_ps * timing->total_percent / 100)};
}
