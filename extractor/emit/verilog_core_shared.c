// What regions share: variables, RAMs, tables and units. Each op that uses one adds a source to the
// multiplexer in front of it.
#include "emit/verilog_core.h"
#include "emit/verilog_ram.h"
#include "ir/build.h"
#include "schedule/schedule.h"

static const char *memory_signal(const Core *core, const Memory *memory, PinRole role,
                                 unsigned side)
{
    return memory_signal_name(core->memories[memory->id], role, side);
}

static const char *unit_signal(const Unit *unit, unsigned instance, const char *part, int index)
{
    return index < 0 ? verilog_identifier("hw_%s_%u_%s", unit->name, instance, part)
                     : verilog_identifier("hw_%s_%u_%s%d", unit->name, instance, part, index);
}

static void declare_table(Core *core, const Memory *memory)
{
    // Every address has a word, so that no index gives an unknown.
    uint64_t words = UINT64_C(1) << memory->address_bits;
    const char *name = text(core, "%s_table", core->memories[memory->id]);
    namer_reserve(core->namer, name);
    g_string_append_printf(core->declarations, "    reg %s%s [0:%" G_GUINT64_FORMAT "];\n",
                           verilog_range(memory_width(memory)), name, words - 1);
    BIG(word);
    for (uint64_t at = 0; at < words; at++) {
        memory_initial_word(word, memory, at);
        g_string_append_printf(core->declarations, "    initial %s[%" G_GUINT64_FORMAT "] = %s;\n",
                               name, at, literal(core, memory_width(memory), word));
    }
}

static void declare_memories(Core *core)
{
    const Design *design = core->design;
    Ram *rams = core->rams;
    g_autofree bool *is_table = g_new0(bool, design->memories->len + 1);
    FOR_EACH (Region, region, design->regions) {
        FOR_EACH (Op, op, region->ops) {
            if (op->kind == OP_LOOKUP)
                is_table[op->memory->id] = true;
            if (!op_is_access(op))
                continue;
            Ram *ram = &rams[op->memory->id];
            *(op->kind == OP_LOAD ? &ram->sides[op->binding].reads
                                  : &ram->sides[op->binding].writes) = true;
            ram->byte_enables |= op->kind == OP_STORE && op->args[2]->width > 1;
        }
    }
    FOR_EACH (Memory, memory, design->memories) {
        Ram *ram = &rams[memory->id];
        ram->name = core->memories[memory->id] =
            memory->port ? memory->port->pin : ram_take_name(core->namer, memory->name);
        ram->words = memory->words;
        ram->width = memory_width(memory);
        ram->contents = memory->contents;
        ram->zeroed = memory->is_state && !memory->contents && !memory->field;
        if (is_table[memory->id])
            declare_table(core, memory);
        else if (!memory->port)
            emit_ram(core->declarations, ram);
        for (unsigned side = 0; side < 2 && !memory->port; side++)
            if (ram->sides[side].reads)
                g_ptr_array_add(core->readable, (void *)memory_signal(core, memory, PIN_Q, side));
    }
}

unsigned unit_operand_widths(const Unit *unit, unsigned widths[2])
{
    widths[0] = widths[1] = 0;
    FOR_EACH (Op, op, unit->body->entry->ops)
        if (op->kind == OP_INPUT && op->immediate < 2)
            widths[op->immediate] = op->width;
    return widths[1] ? 2 : 1;
}

const Op *unit_ending(const Unit *unit)
{
    FOR_EACH_REVERSE (Op, op, unit->body->entry->ops)
        if (op->kind == OP_DONE)
            return op;
    g_assert_not_reached();
}

void declare_shared(Core *core)
{
    const Design *design = core->design;
    FOR_EACH (Unit, unit, design->units)
        for (unsigned i = 0; i < unit->instances; i++)
            declare(core, "wire", unit_ending(unit)->args[0]->width,
                    unit_signal(unit, i, "result", -1));
    declare_memories(core);
    FOR_EACH (Variable, variable, design->variables)
        core->variables[variable->id] =
            declare(core, "reg", variable->width, namer_take(core->namer, "%s", variable->name));
}

// Whether the RAM's output can change before the stage after the load has finished with it.
static bool word_needs_keeping(const RegionWriter *writer, const Op *load)
{
    if (!writer->stages[load->stage + 1].can_wait)
        return false;
    FOR_EACH (Op, other, writer->region->ops)
        if (writer->region->ii && op_is_access(other) && other->memory == load->memory &&
            other->binding == load->binding && other->stage > load->stage)
            return true;
    return load->memory->port != NULL;
}

const char *shared_result(Core *core, RegionWriter *writer, const Op *op)
{
    if (op->kind == OP_UNIT)
        return unit_signal(op->unit, op->binding, "result", -1);
    const char *word = memory_signal(core, op->memory, PIN_Q, op->binding);
    if (!word_needs_keeping(writer, op))
        return word;
    const char *fresh =
        reading(core, declare(core, "reg", 1, namer_take(core->namer, "%s_fresh", word)));
    const char *kept =
        reading(core, declare(core, "reg", op->width, namer_take(core->namer, "%s_kept", word)));
    g_string_append_printf(core->logic,
                           "    always @(posedge ap_clk) begin\n        %s <= %s;\n        if (%s) "
                           "%s <= %s;\n    end\n",
                           fresh, writer->stages[op->stage].advances, fresh, kept,
                           reading(core, word));
    return define_wire(core, op->memory->name, op->width,
                       text(core, "%s ? %s : %s", fresh, word, kept), op->pos);
}

// The guard matters to a multiplexer only where two ops of one stage share what is behind it.
static const char *selection(Core *core, RegionWriter *writer, const Op *op,
                             const GPtrArray *stage_ops)
{
    FOR_EACH (Op, other, stage_ops)
        if (other != op && other->subject == op->subject && other->binding == op->binding &&
            op->guard)
            return while_present(core, writer, op);
    return writer->stages[op->stage].occupied;
}

// Only a free-running kernel is put to sleep, and the comparisons would slow any other's
// simulation.
static void tap_change(Core *core, const char *condition)
{
    if (core->design->kernel->kind == KERNEL_FREE_RUNNING)
        add_source(core, "tap_changed", condition, NULL);
}

static void connect_access(Core *core, RegionWriter *writer, const Op *op, const char *selected)
{
    const Memory *memory = op->memory;
    const char *address = operand(core, writer, op, 0), *happens = when_happens(core, writer, op);
    add_source(core, memory_signal(core, memory, PIN_ADDRESS, op->binding), selected, address);
    add_source(core, memory_signal(core, memory, PIN_CE, op->binding), happens, NULL);
    if (op->kind == OP_LOAD)
        return;
    const char *word = operand(core, writer, op, 1);
    const char *mask = op->args[2]->width > 1 ? operand(core, writer, op, 2)
                                              : text(core, "{%u{1'b1}}", memory->word_bytes);
    add_source(core, memory_signal(core, memory, PIN_D, op->binding), selected, word);
    add_source(core, memory_signal(core, memory, PIN_WE, op->binding), happens, mask);
    if (memory->port)
        tap_change(core, happens);
    else if (memory->field)
        tap_change(core,
                   and_of(core, happens,
                          text(core, "(%s[%s] != %s)", core->memories[memory->id], address, word)));
}

static void connect_unit(Core *core, RegionWriter *writer, const Op *op, const char *selected)
{
    for (unsigned i = 0; i < op->arg_count; i++)
        add_source(core, unit_signal(op->unit, op->binding, "operand", (int)i), selected,
                   operand(core, writer, op, i));
    if (op->unit->rounds)
        add_source(core, unit_signal(op->unit, op->binding, "start", -1), selected, NULL);
    // Each rank of the unit's registers waits with the stage that reads it.
    for (unsigned i = 0; i < op->unit->latency; i++) {
        const Stage *stage = &writer->stages[op->stage + i + 1];
        if (stage->can_wait)
            add_source(core,
                       unit_signal(op->unit, op->binding, "waits", op->unit->rounds ? 0 : (int)i),
                       and_of(core, stage->occupied, not_of(core, stage->advances)), NULL);
    }
}

static void connect_set(Core *core, RegionWriter *writer, const Op *op)
{
    const char *name = core->variables[op->variable->id];
    const char *value = operand(core, writer, op, 0), *happens = when_happens(core, writer, op);
    add_source(core, name, writer->stages[op->stage].occupied, value);
    add_source(core, text(core, "%s enable", name), happens, NULL);
    if (op->variable->is_state && op->variable->object)
        tap_change(core, and_of(core, happens, text(core, "(%s != %s)", name, value)));
}

static void connect_capture(Core *core, RegionWriter *writer, const Op *op)
{
    const char *happens = when_happens(core, writer, op);
    add_source(core, op->immediate == CAPTURE_BEGIN ? "tap_begin" : "tap_recapture", happens, NULL);
    add_source(core, "ap_capture", happens, NULL);
}

static void connect_done(Core *core, RegionWriter *writer, const Op *op)
{
    const Kernel *kernel = core->design->kernel;
    const char *present = while_present(core, writer, op),
               *happens = when_happens(core, writer, op);
    add_source(core, "ap_done", happens, NULL);
    if (kernel->can_exit) {
        add_source(core, "ap_exit", and_of(core, happens, operand(core, writer, op, 0)), NULL);
        add_source(core, "ap_exit_status", present, operand(core, writer, op, 1));
    }
    unsigned index = 2;
    FOR_EACH (Port, port, kernel->ports)
        if (port_is_output_value(port))
            add_source(core, pin_name(port, PIN_VALUE, 0), present,
                       operand(core, writer, op, index++));
}

// Later stages come first, so that an older token wins over a younger one that is stalled.
void connect_shared(Core *core, RegionWriter *writer)
{
    const Region *region = writer->region;
    g_autoptr(GPtrArray) stages = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < region->depth; i++)
        g_ptr_array_add(stages, g_ptr_array_new());
    FOR_EACH (Op, op, region->ops) {
        if (op->kind == OP_SET)
            connect_set(core, writer, op);
        else if (op->kind == OP_CAPTURE)
            connect_capture(core, writer, op);
        else if (op_is_access(op) || op->kind == OP_UNIT || op->kind == OP_DONE)
            g_ptr_array_add(stages->pdata[op->stage], op);
    }
    FOR_EACH_REVERSE (GPtrArray, ops, stages) {
        FOR_EACH (Op, op, ops) {
            if (op->kind == OP_DONE)
                connect_done(core, writer, op);
            else if (op->kind == OP_UNIT)
                connect_unit(core, writer, op, selection(core, writer, op, ops));
            else
                connect_access(core, writer, op, selection(core, writer, op, ops));
        }
    }
}

static void write_variable(Core *core, const Variable *variable)
{
    const char *name = core->variables[variable->id];
    const char *enable = any_source(core, text(core, "%s enable", name));
    const char *initial = literal(core, variable->width, variable->initial);
    if (variable->is_state || !enable)
        g_string_append_printf(core->logic, "        if (ap_rst) %s <= %s;\n", name, initial);
    if (enable)
        g_string_append_printf(core->logic, "        %sif (%s) %s <= %s;\n",
                               variable->is_state ? "else " : "", enable, name,
                               chosen_source(core, name));
}

static void write_memory_side(Core *core, const Memory *memory, unsigned side)
{
    const Ram *ram = &core->rams[memory->id];
    if (!ram->sides[side].reads && !ram->sides[side].writes)
        return;
    assign_chosen(core, memory_signal(core, memory, PIN_ADDRESS, side), memory->address_bits);
    assign_any(core, memory_signal(core, memory, PIN_CE, side));
    if (!ram->sides[side].writes)
        return;
    const char *we = memory_signal(core, memory, PIN_WE, side);
    assign_chosen(core, memory_signal(core, memory, PIN_D, side), ram->width);
    if (ram->byte_enables)
        assign(core, we,
               text(core, "(%s) ? (%s) : %s", and_of(core, "!ap_rst", any_source(core, we)),
                    chosen_source(core, we), zeros(core, memory->word_bytes)));
    else
        assign_any(core, we);
}

static void write_instance(Core *core, const Unit *unit, unsigned instance)
{
    unsigned widths[2], count = unit_operand_widths(unit, widths);
    g_string_append_printf(core->logic, "    %s %s (\n        .ap_clk(ap_clk),\n        .enable({",
                           unit_module_name(core->design->kernel, unit),
                           unit_signal(unit, instance, "unit", -1));
    for (unsigned i = unit->body->entry->depth; i-- > 0;) {
        const char *waits =
            any_source(core, unit_signal(unit, instance, "waits", unit->rounds ? 0 : (int)i));
        g_string_append_printf(core->logic, "%s%s", waits ? not_of(core, waits) : "1'b1",
                               i ? ", " : "}),\n");
    }
    if (unit->rounds)
        g_string_append_printf(core->logic, "        .start(%s),\n",
                               any_source(core, unit_signal(unit, instance, "start", -1)));
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(core->logic, "        .operand%u(%s),\n", i,
                               chosen_source(core, unit_signal(unit, instance, "operand", (int)i)));
    g_string_append_printf(core->logic, "        .result(%s)\n    );\n",
                           unit_signal(unit, instance, "result", -1));
}

void write_shared(Core *core)
{
    const Design *design = core->design;
    if (design->variables->len) {
        g_string_append(core->logic, "\n    // Variables\n    always @(posedge ap_clk) begin\n");
        FOR_EACH (Variable, variable, design->variables)
            write_variable(core, variable);
        g_string_append(core->logic, "    end\n");
    }
    if (design->memories->len || design->units->len)
        g_string_append(core->logic, "\n    // Memories and units\n");
    FOR_EACH (Memory, memory, design->memories)
        for (unsigned side = 0; side < 2; side++)
            write_memory_side(core, memory, side);
    FOR_EACH (Unit, unit, design->units)
        for (unsigned i = 0; i < unit->instances; i++)
            write_instance(core, unit, i);
}
