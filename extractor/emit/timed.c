// The frame of a design's timed code: its storage, its units, and the function around its regions.
#include "emit/timed.h"

#include "emit/glue.h"
#include "emit/timed_parts.h"
#include "emit/verilog_pins.h"

#include <inttypes.h>

enum { MOST_COPIED_OPS = 16000 };

// ---- Storage ----

static uint64_t padded_bytes(const Memory *memory)
{
    return (uint64_t)memory->word_bytes << memory->address_bits;
}

// A string literal compiles far faster than a list of numbers.
static void write_array(TimedWriter *w, const char *qualifier, const char *name,
                        const Memory *memory)
{
    enum { BYTES_PER_LINE = 24 };
    g_string_append_printf(w->out, "static _Alignas(16) %sunsigned char %s[%" PRIu64 "]", qualifier,
                           name, padded_bytes(memory));
    for (uint64_t i = 0; memory->contents && i < memory->words * memory->word_bytes; i++) {
        if (i % BYTES_PER_LINE == 0)
            g_string_append(w->out, i ? "\"\n    \"" : " =\n    \"");
        g_string_append_printf(w->out, "\\x%02x", memory->contents[i]);
    }
    g_string_append(w->out, memory->contents ? "\";\n" : ";\n");
}

// A plain function has one set of memories; a component's instances share only the constant ones.
bool timed_is_in_state(const TimedWriter *w, const Memory *memory)
{
    return timed_is_component(w) && !memory->port && memory_has_access(w->design, memory, OP_STORE);
}

static void write_static_memories(TimedWriter *w)
{
    FOR_EACH (Memory, memory, w->design->memories) {
        if (memory->port)
            continue;
        if (!timed_is_in_state(w, memory))
            write_array(
                w,
                memory_has_access(w->design, memory, OP_STORE) || !memory->contents ? "" : "const ",
                timed_text(w, "%sm%u", w->prefix, memory->id), memory);
        else if (memory->contents)
            write_array(w, "const ", timed_text(w, "initial%u", memory->id), memory);
    }
}

static void write_regions(TimedWriter *w)
{
    FOR_EACH (Region, region, w->design->regions)
        timed_write_region(w, region);
}

// ---- Units ----

static void write_unit(const TimedWriter *kernel_writer, const Unit *unit)
{
    TimedWriter writer = {
        .out = kernel_writer->out, .texts = kernel_writer->texts, .design = unit->body};
    TimedWriter *w = &writer;
    w->prefix = timed_text(w, "u%u_", unit->id);
    unsigned operand_widths[2] = {1, 1};
    unsigned width = 1;
    FOR_EACH (Op, op, unit->body->entry->ops) {
        if (op->kind == OP_INPUT)
            operand_widths[op->immediate] = op->width;
        if (op->kind == OP_DONE)
            width = op->args[0]->width;
    }
    write_static_memories(w);
    timed_line(w,
               "static __attribute__((cold, noinline, optnone)) U(%u) u%u(U(%u) operand0, U(%u) "
               "operand1) {",
               width, unit->id, operand_widths[0], operand_widths[1]);
    write_regions(w);
    timed_line(w, "}");
}

static void bind_streams(TimedWriter *w)
{
    for (unsigned i = 0; i < kernel_stream_index(w->design->kernel, NULL); i++)
        timed_line(w, "HwStream *const s%u = timed->streams[%u];", i, i);
}

// ---- A plain function ----

static void bind_ports(TimedWriter *w)
{
    for (unsigned i = 0; i < w->design->kernel->ports->len; i++)
        if (!((Port *)w->design->kernel->ports->pdata[i])->is_helper)
            timed_line(w, "HwWindow w%u = call->windows[%u];", i, i);
    timed_line(w, "HwTimed *const timed = call->timed;");
    bind_streams(w);
    FOR_EACH (Memory, memory, w->design->memories) {
        if (!memory->port)
            continue;
        unsigned port = timed_port_index(w, memory->port);
        // A read that hardware does speculatively must survive a null argument.
        timed_line(w, "static unsigned char spare%u[%" PRIu64 "];", memory->id,
                   memory->port->kind == PORT_GLOBAL ? 1 : memory->words * memory->word_bytes + 1);
        timed_line(w, "unsigned char *const m%u = w%u.base ? w%u.base : spare%u;", memory->id, port,
                   port, memory->id);
    }
}

static void write_function(TimedWriter *w)
{
    const Design *design = w->design;
    g_autofree bool *is_counter = timed_find_counters(design);
    w->is_counter = is_counter;
    timed_line(w, "static uint64_t run(HwCall *call) {");
    timed_line(w, "uint64_t t = 1, done = 0, charged = 1, *const site_cycles = call->site_cycles;");
    bind_ports(w);
    FOR_EACH (Variable, variable, design->variables) {
        if (variable->is_state)
            timed_line(w, "static U(%u) kept%u = %s;", variable->width, variable->id,
                       timed_constant(w, variable->initial, variable->width));
        timed_line(w, "U(%u) r%u = %s;", is_counter[variable->id] ? 64 : variable->width,
                   variable->id, variable->is_state ? timed_text(w, "kept%u", variable->id) : "0");
    }
    timed_line(w, "goto region%u;", design->entry->id);
    write_regions(w);
    timed_line(w, "idle:");
    FOR_EACH (Variable, variable, design->variables)
        if (variable->is_state)
            timed_line(w, "kept%u = r%u;", variable->id, variable->id);
    timed_line(w, "return done;");
    timed_line(w, "}");
    w->is_counter = NULL;
}

// ---- A component ----

static bool may_fire_idly(const Design *design)
{
    FOR_EACH (Op, op, design->entry->ops)
        if ((op->kind == OP_READ || op->kind == OP_WRITE) && !op->guard)
            return false;
    return design->kernel->kind == KERNEL_FREE_RUNNING;
}

// Registers and windows lie where they do in the extracted C's struct.
static void write_state_type(TimedWriter *w)
{
    uint64_t port_bytes = 1;
    FOR_EACH (Port, port, w->design->kernel->ports)
        if (port->kind != PORT_STATE)
            port_bytes = MAX(port_bytes, port->field_offset + port->field_size);
    FOR_EACH (Memory, memory, w->design->memories)
        if (memory->port)
            port_bytes =
                MAX(port_bytes, memory->port->field_offset + memory->words * memory->word_bytes);
    timed_line(w, "typedef struct {");
    timed_line(w, "unsigned char ports[%" PRIu64 "];", port_bytes);
    FOR_EACH (Memory, memory, w->design->memories)
        if (timed_is_in_state(w, memory))
            timed_line(w, "_Alignas(16) unsigned char m%u[%" PRIu64 "];", memory->id,
                       padded_bytes(memory));
    timed_declare_kept(w);
    timed_line(w, "} State;");
    timed_write_storage(w);
}

static void bind_instance(TimedWriter *w)
{
    bind_streams(w);
    FOR_EACH (Memory, memory, w->design->memories) {
        unsigned id = memory->id;
        if (memory->port)
            timed_line(w, "unsigned char *const m%u = state->ports + %" PRIu64 ";", id,
                       memory->port->field_offset);
        if (timed_is_in_state(w, memory))
            timed_line(w, "unsigned char *const m%u = state->m%u;", id, id);
        if (timed_is_in_state(w, memory) && memory->contents)
            timed_line(w, "if (!resuming) __builtin_memcpy(m%u, initial%u, sizeof initial%u);", id,
                       id, id);
    }
    FOR_EACH (Variable, variable, w->design->variables)
        timed_line(w, "U(%u) r%u = %s;", variable->width, variable->id,
                   timed_constant(w, variable->initial, variable->width));
}

static void write_component(TimedWriter *w)
{
    const Design *design = w->design;
    bool is_launched = design->kernel->kind == KERNEL_LAUNCHED;
    w->may_rest = may_fire_idly(design);
    write_state_type(w);
    timed_line(w, "static void run(HwTimed *timed) {");
    timed_line(w, "State *const state = timed->state;");
    timed_line(w, "uint64_t t = timed->first_cycle, charged = t;");
    timed_line(w, "uint64_t *const site_cycles = timed->site_cycles;");
    timed_line(w, "bool began = false, changed = false, resuming = timed->resumes;");
    bind_instance(w);
    timed_line(w, "if (resuming) {");
    timed_line(w, "VARIABLES(RESTORE)");
    timed_line(w, "goto %s;", is_launched ? "idle" : timed_text(w, "region%u", design->entry->id));
    timed_line(w, "}");
    if (design->boot || !is_launched)
        timed_line(w, "goto region%u;", (design->boot ? design->boot : design->entry)->id);
    timed_line(w, "idle:");
    if (is_launched) {
        timed_line(w, "VARIABLES(SAVE)");
        timed_line(w, "t = charged = hw_timed_accept(timed, t) + 1;");
        timed_line(w, "goto region%u;", design->entry->id);
    } else {
        timed_line(w, "for (;;) hw_timed_await(timed, NULL, t, HW_NEVER);");
    }
    write_regions(w);
    timed_line(w, "}");
}

// ---- The whole ----

static void write_descriptor(TimedWriter *w)
{
    g_autofree char *fingerprint = g_compute_checksum_for_string(G_CHECKSUM_SHA1, w->out->str, -1);
    timed_line(w, "static const HwTimedSite sites[] = {");
    for (unsigned i = 0; i < w->sites->len; i++) {
        const TimedSite *site = &g_array_index(w->sites, TimedSite, i);
        timed_line(w, "{%s, %u, %d},", c_string(site->pos.file), site->pos.line, site->is_loop);
    }
    timed_line(w, "};");
    const char *module = top_module_name(w->design->kernel);
    if (!timed_is_component(w)) {
        timed_line(w, "const HwFunctionTimed hwkit_timed_%s = {run, sites, %u};", module,
                   w->sites->len);
        return;
    }
    timed_line(
        w, "const HwTimedCode hwkit_timed_%s = {sizeof(State), run, sites, %u, storage, \"%s\"};",
        module, w->sites->len, fingerprint);
}

char *emit_timed(const Design *design, bool observes)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(TimedSite));
    TimedWriter w = {.out = g_string_new("#include <hwkit/hw_timed_code.h>\n"),
                     .texts = texts,
                     .design = design,
                     .prefix = "",
                     .observes = observes,
                     .spare_ops = observes ? 0 : MOST_COPIED_OPS,
                     .sites = sites};
    FOR_EACH (Unit, unit, design->units)
        if (unit->kind == UNIT_FLOAT)
            write_unit(&w, unit);
    write_static_memories(&w);
    if (timed_is_component(&w))
        write_component(&w);
    else
        write_function(&w);
    write_descriptor(&w);
    return g_string_free(w.out, FALSE);
}
