// The read channels of a component's AXI4-Lite slave.
#include "emit/verilog_top_parts.h"

#include "base/each.h"

#include <inttypes.h>

// Yosys takes quadratic time over one long `case`, so more words than this are chosen by page
// first.
enum { MOST_WORDS_IN_ONE_CASE = 32, PAGE_BITS = 7 };

typedef struct {
    uint64_t address;
    GString *value;
} Read;

static void read_clear(void *read)
{
    g_string_free(((Read *)read)->value, TRUE);
}

GArray *top_reads_new(void)
{
    GArray *reads = g_array_new(false, false, sizeof(Read));
    g_array_set_clear_func(reads, read_clear);
    return reads;
}

GString *top_add_read(Top *top, uint64_t address)
{
    Read read = {address, g_string_new(NULL)};
    g_array_append_val(top->register_reads, read);
    return read.value;
}

static int by_address(const void *left, const void *right)
{
    const Read *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static void emit_case_end(Top *top, int indent)
{
    top_print(top, top->out, "%*s    default: $rdata <= 32'h0;\n%*sendcase\n", indent, "", indent,
              "");
}

static void emit_pages(Top *top, const Read *read, const Read *end)
{
    top_print(top, top->out, "case ($read_address >> %d)\n", PAGE_BITS);
    while (read < end) {
        uint64_t page = read->address >> PAGE_BITS;
        top_print(top, top->out, "            %s: case ($read_address[%d:0])\n",
                  top_address(top, page), PAGE_BITS - 1);
        for (; read < end && read->address >> PAGE_BITS == page; read++) {
            top_print(top, top->out, "                %d'h%02" PRIx64 ": $rdata <= ", PAGE_BITS,
                      read->address - (page << PAGE_BITS));
            g_string_append_printf(top->out, "%s;\n", read->value->str);
        }
        emit_case_end(top, 12);
    }
}

static void emit_words(Top *top, const Read *read, const Read *end)
{
    top_print(top, top->out, "case ($read_address)\n");
    for (; read < end; read++) {
        top_print(top, top->out, "            %s: $rdata <= ", top_address(top, read->address));
        g_string_append_printf(top->out, "%s;\n", read->value->str);
    }
}

static void emit_multiplexer(Top *top)
{
    GArray *reads = top->register_reads;
    g_array_sort(reads, by_address);
    const Read *first = (const Read *)reads->data, *end = first ? first + reads->len : NULL;
    if (reads->len > MOST_WORDS_IN_ONE_CASE)
        emit_pages(top, first, end);
    else
        emit_words(top, first, end);
    emit_case_end(top, 8);
}

void top_emit_read_channels(Top *top)
{
    top_print(top, top->out,
              "\n    // Reads. A window's word comes from its RAM a cycle later.\n"
              "    assign $read_window = 1'b0");
    FOR_EACH (Port, port, top->map->ports)
        if (port_is_memory(port))
            top_print(top, top->out, " || $%s_host_read", port->pin);
    top_print(top, top->out,
              ";\n"
              "    assign s_axi_control_ARREADY = !$rvalid && !$fetching;\n"
              "    assign s_axi_control_RVALID = $rvalid;\n"
              "    assign s_axi_control_RDATA = $rdata;\n"
              "    assign s_axi_control_RRESP = 2'b00;\n"
              "    always @(posedge ap_clk) begin\n"
              "        $fetching <= $read_window;\n"
              "        if (s_axi_control_RREADY) $rvalid <= 1'b0;\n"
              "        if ($read && !$read_window || $fetching) $rvalid <= 1'b1;\n"
              "        if (ap_rst) $rvalid <= 1'b0;\n"
              "        if ($read) ");
    emit_multiplexer(top);
    top_print(top, top->out,
              "%s    end\n\n"
              "    wire $unused = &{1'b0, $write_address, $wdata, $wstrb, %s};\n",
              top->window_reads->str,
              kernel_has_control_registers(top->kernel) ? "ap_idle" : "ap_done");
}
