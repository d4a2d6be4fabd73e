#include "emit/verilog_ram.h"

#include <inttypes.h>

enum { HUGE_TABLE_WORDS = 1 << 15 };
// Yosys spends a millisecond on each initial word, so users may leave out more zeros than this.
enum { LARGE_RAM_WORDS = 1024 };
// Yosys takes time quadratic in the length of one initial block, even as a loop.
enum { SHORT_LOOP = 128 };

const char *ram_take_name(Namer *namer, const char *wanted)
{
    static const char *const SUFFIXES[] = {"address0", "ce0", "we0", "d0", "q0",   "address1",
                                           "ce1",      "we1", "d1",  "q1", "word", NULL};
    return namer_take_family(namer, wanted, SUFFIXES);
}

unsigned ram_address_bits(uint64_t words)
{
    return g_bit_storage(words - 1);
}

static unsigned bytes_per_word(const Ram *ram)
{
    return (ram->width + 7) / 8;
}

static unsigned lane_count(const Ram *ram)
{
    return ram->byte_enables ? bytes_per_word(ram) : 1;
}

// The byte at `index` of a word, without any bits beyond the word's width.
static unsigned content_byte(const Ram *ram, uint64_t word, unsigned index)
{
    unsigned bits = MIN(8, ram->width - 8 * index);
    return ram->contents[word * bytes_per_word(ram) + index] & ((1U << bits) - 1);
}

// The number of bytes in a word once its leading zeros are dropped.
static unsigned significant_bytes(const Ram *ram, uint64_t word)
{
    unsigned count = bytes_per_word(ram);
    while (count > 0 && content_byte(ram, word, count - 1) == 0)
        count--;
    return count;
}

static void emit_digits(GString *out, const Ram *ram, uint64_t word, unsigned bytes)
{
    while (bytes-- > 0)
        g_string_append_printf(out, "%02x", content_byte(ram, word, bytes));
}

static void emit_word(GString *out, const Ram *ram, uint64_t word)
{
    unsigned top = MAX(significant_bytes(ram, word), 1) - 1;
    g_string_append_printf(out, "    initial %s[%" PRIu64 "] = %u'h%x", ram->name, word, ram->width,
                           content_byte(ram, word, top));
    emit_digits(out, ram, word, top);
    g_string_append(out, ";\n");
}

static bool is_huge_table(const Ram *ram)
{
    uint64_t nonzero = 0;
    for (uint64_t word = 0; ram->contents && word < ram->words; word++)
        nonzero += significant_bytes(ram, word) > 0;
    return nonzero > HUGE_TABLE_WORDS;
}

// Verilator spends about 0.1 ms on each statement, so a huge table is copied from long constants.
static void emit_packed_contents(GString *out, const Ram *ram)
{
    enum { CONSTANT_BITS = 32768 };
    unsigned stride = 8 * bytes_per_word(ram);
    unsigned most = CLAMP(CONSTANT_BITS / stride, 1, SHORT_LOOP);
    for (uint64_t first = 0; first < ram->words; first += most) {
        unsigned count = (unsigned)MIN(most, ram->words - first);
        g_string_append_printf(out,
                               "    initial begin : %s\n        localparam [%u:0] ap_words = %u'h",
                               verilog_identifier("ap_%s_from%" PRIu64, ram->name, first),
                               count * stride - 1, count * stride);
        for (unsigned i = count; i-- > 0;)
            emit_digits(out, ram, first + i, bytes_per_word(ram));
        g_string_append_printf(out,
                               ";\n        integer ap_word;\n"
                               "        for (ap_word = 0; ap_word < %u; ap_word = ap_word + 1)\n"
                               "            %s[%" PRIu64
                               " + ap_word] = ap_words[%u * ap_word +: %u];\n"
                               "    end\n",
                               count, ram->name, first, stride, ram->width);
    }
}

// Each word gets its own initial block, and a run of zeros is cut into short loops. Those grow only
// in a RAM too large for an FPGA, where their number would slow simulators down.
static void emit_contents(GString *out, const Ram *ram)
{
    enum { SHORTEST_LOOP = 8, MOST_LOOPS = 1024 };
    const char *counter = verilog_identifier("%s_word", ram->name);
    bool declared = false;
    for (uint64_t word = 0; word < ram->words;) {
        uint64_t limit = MIN(ram->words, word + MAX(SHORT_LOOP, ram->words / MOST_LOOPS));
        uint64_t end = ram->contents ? word : limit;
        while (end < limit && significant_bytes(ram, end) == 0)
            end++;
        if (ram->contents && end - word < SHORTEST_LOOP) {
            emit_word(out, ram, word++);
            continue;
        }
        if (!declared)
            g_string_append_printf(out, "    integer %s;\n", counter);
        declared = true;
        g_string_append_printf(out,
                               "    initial for (%s = %" PRIu64 "; %s < %" PRIu64 "; %s = %s + 1)\n"
                               "        %s[%s] = %u'h0;\n",
                               counter, word, counter, end, counter, counter, ram->name, counter,
                               ram->width);
        word = end;
    }
}

static void emit_side(GString *out, const Ram *ram, unsigned k)
{
    MemorySide side = ram->sides[k];
    const char *address = memory_signal_name(ram->name, PIN_ADDRESS, k);
    const char *ce = memory_signal_name(ram->name, PIN_CE, k);
    const char *we = memory_signal_name(ram->name, PIN_WE, k);
    const char *d = memory_signal_name(ram->name, PIN_D, k);
    const char *q = memory_signal_name(ram->name, PIN_Q, k);
    unsigned lanes = lane_count(ram);

    g_string_append_printf(out, "    wire %s%s;\n    wire %s;\n",
                           verilog_range(ram_address_bits(ram->words)), address, ce);
    if (side.writes)
        g_string_append_printf(out, "    wire %s%s;\n    wire %s%s;\n", verilog_range(lanes), we,
                               verilog_range(ram->width), d);
    if (side.reads)
        g_string_append_printf(out, "    reg %s%s;\n", verilog_range(ram->width), q);

    g_string_append_printf(out, "    always @(posedge ap_clk) if (%s) begin\n", ce);
    if (side.writes && lanes == 1)
        g_string_append_printf(out, "        if (%s) %s[%s] <= %s;\n", we, ram->name, address, d);
    for (unsigned lane = 0; side.writes && lanes > 1 && lane < lanes; lane++) {
        unsigned low = 8 * lane, high = MIN(low + 8, ram->width) - 1;
        g_string_append_printf(out, "        if (%s[%u]) %s[%s][%u:%u] <= %s[%u:%u];\n", we, lane,
                               ram->name, address, high, low, d, high, low);
    }
    if (side.reads)
        g_string_append_printf(out, "        %s <= %s[%s];\n", q, ram->name, address);
    g_string_append(out, "    end\n");
}

void emit_ram(GString *out, const Ram *ram)
{
    // no_rw_check spares the logic that would give a defined word to a read that meets a write.
    g_string_append_printf(out, "    (* no_rw_check *) reg %s%s [0:%" PRIu64 "];\n",
                           verilog_range(ram->width), ram->name, ram->words - 1);
    if (is_huge_table(ram)) {
        emit_packed_contents(out, ram);
    } else if (ram->zeroed && !ram->contents && ram->words > LARGE_RAM_WORDS) {
        g_string_append(out, "`ifndef HWKIT_NO_ZERO_FILL\n");
        emit_contents(out, ram);
        g_string_append(out, "`endif\n");
    } else if (ram->zeroed || ram->contents) {
        emit_contents(out, ram);
    }
    for (unsigned k = 0; k < G_N_ELEMENTS(ram->sides); k++)
        if (ram->sides[k].reads || ram->sides[k].writes)
            emit_side(out, ram, k);
}
