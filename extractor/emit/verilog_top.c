// A write takes its address, then its data, at which edge it has effect, and then responds. A read
// samples its word at the edge that takes its address, and answers in the next cycle, or one later
// from a window. runtime/hw models these cycles, so a change here needs the same change there.
#include "emit/verilog_top.h"

#include "base/each.h"
#include "base/texts.h"
#include "emit/verilog_master.h"
#include "emit/verilog_top_parts.h"

#include <inttypes.h>
#include <string.h>

static const char WRITE_CHANNELS[] =
    "    assign s_axi_control_AWREADY = !$awaiting_data && !$responding;\n"
    "    assign s_axi_control_WREADY = $awaiting_data && !$read_window;\n"
    "    assign s_axi_control_BVALID = $responding;\n"
    "    assign s_axi_control_BRESP = 2'b00;\n"
    "    always @(posedge ap_clk) begin\n"
    "        if (s_axi_control_AWREADY) $write_address <= s_axi_control_AWADDR & $word_mask;\n"
    "        if (s_axi_control_AWVALID && s_axi_control_AWREADY) $awaiting_data <= 1'b1;\n"
    "        if ($write) {$awaiting_data, $responding} <= 2'b01;\n"
    "        if ($responding && s_axi_control_BREADY) $responding <= 1'b0;\n"
    "        if (ap_rst) {$awaiting_data, $responding} <= 2'b00;\n"
    "    end\n";

// Of two assignments in one cycle the later wins, which gives each race Vitis's outcome.
static const char CONTROL_REGISTERS[] =
    "\n    // 0x00 control, 0x04 global interrupt enable, 0x08 interrupt enable, 0x0c interrupt "
    "status\n"
    "    reg $start, $done, $idle, $ready, $auto_restart, $gie, $interrupting;\n"
    "    reg [1:0] $ier, $isr;\n"
    "    assign ap_start = $start;\n"
    "    assign interrupt = $interrupting;\n"
    "    always @(posedge ap_clk) begin\n"
    "        $idle <= !$start;\n"
    "        $interrupting <= $gie && $isr != 2'b00;\n"
    "        if (ap_ready) $start <= $auto_restart;\n"
    "        if ($write && $wstrb[0]) case ($write_address)\n"
    "            'h00: begin\n"
    "                if ($wdata[0]) $start <= 1'b1;\n"
    "                $auto_restart <= $wdata[7];\n"
    "            end\n"
    "            'h04: $gie <= $wdata[0];\n"
    "            'h08: $ier <= $wdata[1:0];\n"
    "            'h0c: $isr <= $isr ^ $wdata[1:0];\n"
    "            default: ;\n"
    "        endcase\n"
    "        if ($read && $read_address == 'h00) {$done, $ready} <= 2'b00;\n"
    "        if (ap_done && !$auto_restart) $done <= 1'b1;\n"
    "        if (ap_ready && !$auto_restart) $ready <= 1'b1;\n"
    "        if (ap_done && $ier[0]) $isr[0] <= 1'b1;\n"
    "        if (ap_ready && $ier[1]) $isr[1] <= 1'b1;\n"
    "        if (ap_rst) begin\n"
    "            {$start, $done, $ready, $auto_restart, $gie, $interrupting, $ier, $isr} <= "
    "10'h0;\n"
    "            $idle <= 1'b1;\n"
    "        end\n"
    "    end\n";

static const char *signal_named(Top *top, const char *text, size_t length)
{
    g_autofree char *wanted = g_strndup(text, length);
    const char *name = g_hash_table_lookup(top->signals, wanted);
    if (!name) {
        name = namer_take(top->namer, "%s", wanted);
        g_hash_table_insert(top->signals, g_steal_pointer(&wanted), (char *)name);
    }
    return name;
}

void top_print(Top *top, GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const char *at = text;
    for (const char *mark; (mark = strchr(at, '$'));) {
        size_t length = strspn(mark + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        g_string_append_len(out, at, mark - at);
        g_string_append(out, signal_named(top, mark + 1, length));
        at = mark + 1 + length;
    }
    g_string_append(out, at);
}

const char *top_address(const Top *top, uint64_t address)
{
    g_autofree char *text = g_strdup_printf("%u'h%0*" PRIx64, top->map->address_bits,
                                            top->map->address_bits > 4 ? 2 : 1, address);
    return intern(text);
}

const char *top_reset_value(const Port *port)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64 "'h%s", 8 * port->type->size, port->reset ? "" : "0");
    for (uint64_t byte = port->type->size; port->reset && byte-- > 0;)
        g_string_append_printf(text, "%02x", port->reset[byte]);
    return intern(text->str);
}

void top_emit_heading(Top *top, const Port *port, const HwRegister *reg)
{
    g_autofree char *file = g_path_get_basename(port->pos.file ?: "");
    g_string_append_printf(top->out, "\n    // %s\n",
                           verilog_comment("0x%02" PRIx64 " %s, %s (%s:%u)", reg->offset,
                                           port->name, register_kind(port, reg), file,
                                           port->pos.line));
}

static void emit_core_wires(Top *top, const GArray *pins, const GArray *outer_pins)
{
    g_autoptr(Namer) outer = namer_new_for_module(top->kernel, outer_pins);
    for (unsigned i = 0; i < pins->len; i++) {
        const Pin *pin = &g_array_index(pins, Pin, i);
        bool is_register = pin->role == PIN_FED_BACK || pin->role == PIN_WRITTEN ||
                           (pin->role == PIN_VALUE && !pin->is_output);
        if (namer_is_free(outer, pin->name))
            g_string_append_printf(top->out, "    %s %s%s;\n", is_register ? "reg" : "wire",
                                   verilog_range(pin->width), pin->name);
    }
    g_string_append(top->out, "    assign ap_rst = !ap_rst_n;\n");
}

static void emit_core(Top *top, const GArray *pins)
{
    const char *name = core_module_name(top->kernel);
    g_string_append_printf(top->out, "\n    %s %s (\n", name, name);
    for (unsigned i = 0; i < pins->len; i++) {
        const Pin *pin = &g_array_index(pins, Pin, i);
        // Taps come last, and only a component has any.
        if (pin->is_tap && !pin[-1].is_tap)
            g_string_append(top->out, "`ifdef HWKIT_TAPS\n");
        bool next_is_plain = i + 1 < pins->len && !pin[1].is_tap;
        g_string_append_printf(top->out, "      %c .%s(%s)%s\n", pin->is_tap ? ',' : ' ', pin->name,
                               top_core_net(top, pin), next_is_plain ? "," : "");
    }
    if (top->kernel->kind == KERNEL_FUNCTION) {
        g_string_append(top->out, "    );\n");
        return;
    }
    g_string_append(top->out, "`endif\n    );\n`ifdef HWKIT_TAPS\n    assign tap_end = ap_done;\n");
    for (unsigned i = 0; i < pins->len; i++) {
        const Pin *pin = &g_array_index(pins, Pin, i);
        if (pin->role == PIN_VALUE && pin->is_output)
            g_string_append_printf(top->out, "    assign %s = %s;\n",
                                   pin_name(pin->port, PIN_TAP_VALUE, 0), top_core_net(top, pin));
    }
    g_string_append(top->out, "`endif\n");
}

static void emit_bus(Top *top)
{
    const char *range = verilog_range(top->map->address_bits);
    top_print(top, top->out,
              "\n    // The AXI4-Lite slave takes one write and one read at a time.\n"
              "    localparam %s$word_mask = ~%s;\n"
              "    reg $awaiting_data, $responding, $rvalid, $fetching;\n"
              "    reg %s$write_address;\n"
              "    reg [31:0] $rdata;\n"
              "    wire %s$read_address = s_axi_control_ARADDR & $word_mask;\n"
              "    wire [31:0] $wdata = s_axi_control_WDATA;\n"
              "    wire [3:0] $wstrb = s_axi_control_WSTRB;\n"
              "    wire $write = s_axi_control_WVALID && s_axi_control_WREADY;\n"
              "    wire $read = s_axi_control_ARVALID && s_axi_control_ARREADY;\n"
              "    wire $read_window;\n%s",
              range, top_address(top, 3), range, range, WRITE_CHANNELS);
}

// `value` is the register, which a shared one takes from `<pin>_next` unless the host writes it.
static void emit_byte_write(Top *top, const Port *port, const char *value, uint64_t byte,
                            unsigned lane)
{
    g_autofree char *bits = g_strdup_printf("[%" PRIu64 ":%" PRIu64 "]", 8 * byte + 7, 8 * byte);
    g_autofree char *data = g_strdup_printf("$wdata[%u:%u]", 8 * lane + 7, 8 * lane);
    const char *pin = port->pin;
    top_print(top, top->out, "            if ($wstrb[%u]) %s%s <= ", lane, value, bits);
    if (port->mode == HW_REGISTER_W1C || port->mode == HW_REGISTER_W1S)
        top_print(top, top->out, "$%s_next%s %s", pin, bits,
                  port->mode == HW_REGISTER_W1C ? "& ~" : "| ");
    top_print(top, top->out, "%s;\n", data);
    if (hw_register_feeds_back(port->mode))
        top_print(top, top->out, "            if ($wstrb[%u]) %s_written%s <= $%s_kept%s | %s;\n",
                  lane, pin, bits, pin, bits, port->mode == HW_REGISTER_W1S ? data : "8'hff");
}

static void emit_word_writes(Top *top, const Port *port, const char *value, uint64_t address,
                             uint64_t byte, unsigned count)
{
    top_print(top, top->out, "        if ($write && $write_address == %s) begin\n",
              top_address(top, address));
    for (unsigned lane = 0; lane < count; lane++)
        emit_byte_write(top, port, value, byte + lane, lane);
    g_string_append(top->out, "        end\n");
}

static void add_word_read(Top *top, const char *value, uint64_t address, uint64_t byte,
                          unsigned count)
{
    g_autofree char *bits =
        g_strdup_printf("%s[%" PRIu64 ":%" PRIu64 "]", value, 8 * (byte + count) - 1, 8 * byte);
    if (count == 4)
        g_string_append(top_add_read(top, address), bits);
    else
        g_string_append_printf(top_add_read(top, address), "{%u'h0, %s}", 32 - 8 * count, bits);
}

static void emit_valid_flag(Top *top, const Port *port, const HwRegister *reg)
{
    const char *flag = namer_take(top->namer, "%s_ap_vld", port->pin);
    const char *address = top_address(top, reg->valid_offset);
    note_signal(top->notes, flag, NULL, "valid %s", port->name);
    top_print(top, top->out,
              "    reg %s;\n"
              "    always @(posedge ap_clk)\n"
              "        %s <= !ap_rst && (ap_done || %s && !($read && $read_address == %s));\n",
              flag, flag, flag, address);
    g_string_append_printf(top_add_read(top, reg->valid_offset), "{31'h0, %s}", flag);
}

// Says what the kernel makes of a register that the host may write too.
static void emit_shared_next(Top *top, const Port *port, const char *value)
{
    const char *range = verilog_range(8 * port->type->size);
    const char *pin = port->pin;
    if (port->mode == HW_REGISTER_W1C) {
        top_print(top, top->out, "    wire %s$%s_next = ap_done ? %s | %s : %s;\n", range, pin,
                  value, pin, value);
        return;
    }
    top_print(top, top->out,
              "    // The bits that the host has written since the kernel captured them are kept.\n"
              "    wire %s$%s_kept = ap_capture ? 0 : %s_written;\n"
              "    wire %s$%s_next = ap_done ? %s & $%s_kept | %s & ~$%s_kept : %s;\n",
              range, pin, pin, range, pin, value, pin, pin, pin, value);
}

static void emit_register(Top *top, const Port *port, const HwRegister *reg)
{
    top_emit_heading(top, port, reg);
    bool is_shared = hw_register_is_shared(port->mode);
    bool feeds_core = port_is_captured(port) || (port->is_mapped && !reg->is_output);
    const char *value =
        feeds_core ? input_pin_name(port) : namer_take(top->namer, "%s_held", port->pin);
    note_signal(top->notes, value, NULL, "value %s", port->name);
    if (hw_register_feeds_back(port->mode))
        note_signal(top->notes, verilog_identifier("%s_written", port->pin), NULL, "written %s",
                    port->name);
    if (!feeds_core)
        g_string_append_printf(top->out, "    reg %s%s;\n", verilog_range(8 * reg->size), value);
    if (is_shared)
        emit_shared_next(top, port, value);
    g_string_append(top->out, "    always @(posedge ap_clk) begin\n");
    if (is_shared)
        top_print(top, top->out, "        %s <= $%s_next;\n", value, port->pin);
    else if (reg->is_output)
        g_string_append_printf(top->out, "        if (ap_done) %s <= %s;\n", value, port->pin);
    if (hw_register_feeds_back(port->mode))
        top_print(top, top->out, "        %s_written <= $%s_kept;\n", port->pin, port->pin);
    for (uint64_t address = reg->offset; address < reg->offset + reg->span; address += 4) {
        uint64_t byte = 0;
        unsigned count = hw_register_word(reg, address, &byte);
        if (count > 0)
            add_word_read(top, value, address, byte, count);
        if (count > 0 && (!reg->is_output || is_shared))
            emit_word_writes(top, port, value, address, byte, count);
    }
    g_string_append_printf(top->out, "        if (ap_rst) %s <= %s;\n    end\n", value,
                           top_reset_value(port));
    if (reg->valid_offset)
        emit_valid_flag(top, port, reg);
}

// The flag of an error response, which the host clears in the ISR, or else a pin shows until reset.
static void emit_bus_error(Top *top, const char *refused)
{
    bool is_mapped = kernel_has_registers(top->kernel);
    top_print(top, top->out,
              "\n    reg $bus_error;\n"
              "    always @(posedge ap_clk) begin\n%s"
              "        if (%s) $bus_error <= 1'b1;\n"
              "        if (ap_rst) $bus_error <= 1'b0;\n"
              "    end\n%s",
              is_mapped
                  ? "        if ($write && $write_address == 'h0c && $wstrb[3] && $wdata[31]) "
                    "$bus_error <= 1'b0;\n"
                  : "",
              refused, is_mapped ? "" : "    assign ap_bus_error = $bus_error;\n");
}

static void note_control_registers(Top *top)
{
    static const char *const NAMES[] = {"start", "done", "idle", "ready",       "auto_restart",
                                        "gie",   "ier",  "isr",  "interrupting"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        note_signal(top->notes, signal_named(top, NAMES[i], strlen(NAMES[i])), NULL, "%s",
                    NAMES[i]);
}

static void emit_slave(Top *top)
{
    const RegisterMap *map = top->map;
    bool has_control = kernel_has_control_registers(top->kernel);
    bool has_master = kernel_has_master(top->kernel);
    if (has_control) {
        top_print(top, top->out, "%s", CONTROL_REGISTERS);
        top_print(
            top, top_add_read(top, 0x00),
            "{22'h0, $interrupting, 1'b0, $auto_restart, 3'h0, $ready, $idle, $done, $start}");
        top_print(top, top_add_read(top, 0x04), "{31'h0, $gie}");
        top_print(top, top_add_read(top, 0x08), "{30'h0, $ier}");
        note_control_registers(top);
    } else if (top->kernel->kind == KERNEL_FREE_RUNNING) {
        g_string_append(top->out, "    assign interrupt = 1'b0;\n");
    }
    if (has_control || has_master)
        top_print(top, top_add_read(top, 0x0c), "{%s, %s}",
                  has_master ? "$bus_error, 29'h0" : "30'h0", has_control ? "$isr" : "2'h0");
    for (unsigned i = 0; i < map->ports->len; i++) {
        if (port_is_memory(map->ports->pdata[i]))
            top_emit_window(top, map->ports->pdata[i], &map->registers[i]);
        else
            emit_register(top, map->ports->pdata[i], &map->registers[i]);
    }
    top_emit_read_channels(top);
}

void emit_component_top(GString *out, const Kernel *kernel, SignalNotes *notes)
{
    g_autoptr(GArray) outer_pins = top_pins(kernel);
    g_autoptr(GArray) inner_pins = core_pins(kernel);
    g_autoptr(RegisterMap) map = register_map_new(kernel);
    g_autoptr(Namer) namer = namer_new_for_module(kernel, outer_pins);
    for (unsigned i = 0; i < inner_pins->len; i++)
        namer_reserve(namer, g_array_index(inner_pins, Pin, i).name);
    g_autoptr(GHashTable) signals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) register_reads = top_reads_new();
    g_autoptr(GString) window_reads = g_string_new("");
    Top top = {out, kernel, map, namer, signals, register_reads, window_reads, notes};

    emit_master_module(out, kernel);
    emit_module_header(out, top_module_name(kernel), outer_pins);
    emit_core_wires(&top, inner_pins, outer_pins);
    top_emit_side_pins(&top, inner_pins);
    emit_core(&top, inner_pins);
    g_autofree char *refused = emit_master_instances(out, kernel, namer);
    if (kernel_has_registers(kernel))
        emit_bus(&top);
    if (kernel_has_master(kernel))
        emit_bus_error(&top, refused);
    if (kernel_has_registers(kernel))
        emit_slave(&top);
    g_string_append(out, "endmodule\n");
}
