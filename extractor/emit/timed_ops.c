// Ops as C statements over bit-precise integers.
#include "emit/timed_parts.h"

#include <inttypes.h>
#include <string.h>

// ---- Text ----

void timed_line(TimedWriter *w, const char *format, ...)
{
    w->indent -= format[0] == '}';
    g_string_append_printf(w->out, "%*s", (int)(4 * w->indent), "");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(w->out, format, arguments);
    va_end(arguments);
    g_string_append_c(w->out, '\n');
    w->indent += g_str_has_suffix(format, "{");
}

const char *timed_constant(TimedWriter *w, const mpz_t value, unsigned width)
{
    g_autofree char *digits = g_malloc(mpz_sizeinbase(value, 16) + 2);
    return timed_text(w, "((U(%u))0x%suwb)", width, mpz_get_str(digits, 16, value));
}

const char *timed_value(TimedWriter *w, const Op *op)
{
    if (!op)
        return "1";
    if (op_is_const(op))
        return timed_constant(w, op->value, op->width);
    bool in_token = w->plan->is_stepped && w->plan->ops[op->id].crosses;
    return timed_text(w, "%sv%u", in_token ? "k->" : "", op->id);
}

unsigned timed_port_index(const TimedWriter *w, const Port *port)
{
    unsigned index = 0;
    g_ptr_array_find(w->design->kernel->ports, port, &index);
    return index;
}

// C has no signed type of one bit.
static const char *signed_value(TimedWriter *w, const Op *op)
{
    if (op->width == 1)
        return timed_text(w, "(-(S(2))%s)", timed_value(w, op));
    return timed_text(w, "((S(%u))%s)", op->width, timed_value(w, op));
}

// ---- Memories ----

// Where an access goes, and whether it may go there directly.
typedef struct {
    const char *place;
    const char *is_direct; // NULL if always
    const char *word;
    bool is_function_port; // what is not direct goes through the runtime; elsewhere it is dropped
    unsigned port;
} Access;

// Whether a function's port can reach words beyond a known extent, or its accesses are logged.
static bool goes_through_window(const TimedWriter *w, const Memory *memory)
{
    return !memory->words || memory->address_bits > index_bits(memory->words) || w->observes;
}

static Access access_of(TimedWriter *w, const Op *op)
{
    const Memory *memory = op->memory;
    const Op *address = op->args[0];
    bool is_sized = memory->words != 0;
    Access access = {.is_function_port = memory->port && !timed_is_component(w)};
    access.word =
        timed_text(w, "(int64_t)%s", is_sized ? timed_value(w, address) : signed_value(w, address));
    access.place =
        timed_text(w, "(%sm%u + %s * %u)", w->prefix, memory->id, access.word, memory->word_bytes);
    if (access.is_function_port)
        access.port = timed_port_index(w, memory->port);

    // Our own memories are padded to what their addresses can reach.
    uint64_t extent = memory->port ? memory->words : UINT64_C(1) << memory->address_bits;
    if (access.is_function_port && goes_through_window(w, memory))
        access.is_direct =
            timed_text(w, "(uint64_t)(%s - w%u.first) < w%u.%s", access.word, access.port,
                       access.port, op->kind == OP_STORE ? "writable" : "readable");
    else if (address->width >= 64 || UINT64_C(1) << address->width > extent)
        access.is_direct = timed_text(w, "(uint64_t)%s < %" PRIu64, access.word, extent);
    return access;
}

static const char *load(TimedWriter *w, const Op *op)
{
    Access access = access_of(w, op);
    unsigned bytes = op->memory->word_bytes;
    const char *direct = timed_text(w, "LOAD(%s, %u)", access.place, bytes);
    if (!access.is_direct)
        return direct;
    const char *otherwise = "0";
    if (access.is_function_port && goes_through_window(w, op->memory))
        otherwise = timed_text(w, "LOAD_SLOWLY(w%u, %u, %s, %u)", access.port, access.port,
                               access.word, bytes);
    return timed_text(w, "LIKELY(%s) ? %s : %s", access.is_direct, direct, otherwise);
}

static void store_directly(TimedWriter *w, const Op *op, const char *place)
{
    unsigned bytes = op->memory->word_bytes;
    const char *value = timed_value(w, op->args[1]);
    bool tracks = w->may_rest && (op->memory->is_state || op->memory->port);
    if (tracks)
        timed_line(w, "U(%u) before = LOAD(%s, %u);", 8 * bytes, place, bytes);
    if (op->args[2]->width == 1)
        timed_line(w, "STORE(%s, %u, %s);", place, bytes, value);
    else
        timed_line(w, "STORE_BYTES(%s, %u, %s, %s)", place, bytes, value,
                   timed_value(w, op->args[2]));
    if (tracks)
        timed_line(w, "changed |= before != LOAD(%s, %u);", place, bytes);
}

// How many cycles after `t` an effect of a plain function happens.
static unsigned delay_of(const TimedWriter *w, const Op *op)
{
    return w->plan->is_stepped ? 0 : op->stage;
}

static void store(TimedWriter *w, const Op *op)
{
    Access access = access_of(w, op);
    const char *mask = timed_value(w, op->args[2]);
    timed_line(w, "if (%s && LIKELY(%s)) {", mask, access.is_direct ? access.is_direct : "1");
    store_directly(w, op, access.place);
    if (access.is_direct && access.is_function_port) {
        timed_line(w, "} else if (%s) {", mask);
        timed_line(w, "STORE_SLOWLY(w%u, %u, %s, %u, %s, %s, t + %u);", access.port, access.port,
                   access.word, op->memory->word_bytes, timed_value(w, op->args[1]),
                   op->args[2]->width == 1 ? "-1" : mask, delay_of(w, op));
    }
    timed_line(w, "}");
}

// ---- Values ----

static const char *input(TimedWriter *w, const Op *op)
{
    if (!w->design->kernel)
        return timed_text(w, "operand%u", op->immediate);
    if (timed_is_component(w))
        return timed_text(w, "LOAD(%s + %" PRIu64 ", %" PRIu64 ")",
                          op->immediate == INPUT_WRITTEN ? "timed->written" : "state->ports",
                          op->port->field_offset, op->port->type->size);
    FOR_EACH (Port, pointer, w->design->kernel->ports)
        if (pointer->base == op->port)
            return timed_text(w, "call->bases[%u]", timed_port_index(w, pointer));
    return timed_text(w, "LOAD(w%u.base, %" PRIu64 ")", timed_port_index(w, op->port),
                      op->port->type->size);
}

static const char *conjunction(TimedWriter *w, const Op *op)
{
    unsigned first = plan_first_operand(w->plan, op);
    return timed_text(w, "%s %s %s", timed_value(w, op->args[first]), op->width == 1 ? "&&" : "&",
                      timed_value(w, op->args[!first]));
}

// A shared multiplier multiplies like any other.
static OpKind plain_kind(const Op *op)
{
    if (op->kind != OP_UNIT || (op->unit->kind != UNIT_UMUL && op->unit->kind != UNIT_SMUL))
        return op->kind;
    return op->unit->kind == UNIT_UMUL ? OP_UMUL : OP_SMUL;
}

// Assignment cuts or extends the result to the op's width.
static const char *expression(TimedWriter *w, const Op *op)
{
    const char *a = op->arg_count > 0 ? timed_value(w, op->args[0]) : NULL;
    const char *b = op->arg_count > 1 ? timed_value(w, op->args[1]) : NULL;
    unsigned width = op->width;
    switch (plain_kind(op)) {
    case OP_SLICE: return timed_text(w, "%s >> %u", a, op->immediate);
    case OP_ZEXT: return a;
    case OP_SEXT: return signed_value(w, op->args[0]);
    case OP_CONCAT: return timed_text(w, "(U(%u))%s << %u | %s", width, a, op->args[1]->width, b);
    case OP_NOT: return timed_text(w, "~%s", a);
    case OP_AND: return conjunction(w, op);
    case OP_OR: return timed_text(w, "%s | %s", a, b);
    case OP_XOR: return timed_text(w, "%s ^ %s", a, b);
    case OP_ADD: return timed_text(w, "%s + %s", a, b);
    case OP_SUB: return timed_text(w, "%s - %s", a, b);
    case OP_UDIV: return timed_text(w, "%s ? %s / %s : ~(U(%u))0", b, a, b, width);
    case OP_UREM: return timed_text(w, "%s ? %s %% %s : %s", b, a, b, a);
    case OP_UMUL: return timed_text(w, "(U(%u))%s * (U(%u))%s", width, a, width, b);
    case OP_SMUL:
        return timed_text(w, "(U(%u))%s * (U(%u))%s", width, signed_value(w, op->args[0]), width,
                          signed_value(w, op->args[1]));
    case OP_SHL: return timed_text(w, "%s < %u ? %s << (unsigned)%s : 0", b, width, a, b);
    case OP_LSHR: return timed_text(w, "%s < %u ? %s >> (unsigned)%s : 0", b, width, a, b);
    case OP_ASHR:
        return timed_text(w, "%s >> (%s < %u ? (unsigned)%s : %u)", signed_value(w, op->args[0]), b,
                          width, b, width - 1);
    case OP_EQ:
        return w->known[op->id] ? (w->known[op->id] == KNOWN_TRUE ? "1" : "0")
                                : timed_text(w, "%s == %s", a, b);
    case OP_ULT: return timed_text(w, "%s < %s", a, b);
    case OP_SLT:
        return timed_text(w, "%s < %s", signed_value(w, op->args[0]), signed_value(w, op->args[1]));
    case OP_SELECT: return timed_text(w, "%s ? %s : %s", a, b, timed_value(w, op->args[2]));
    case OP_LOOKUP:
    case OP_LOAD: return load(w, op);
    case OP_UNIT: return timed_unit_result(w, op);
    case OP_GET: return timed_text(w, "r%u", op->variable->id);
    case OP_INPUT: return input(w, op);
    default: g_assert_not_reached();
    }
}

// ---- Statements ----

void timed_finish_call(TimedWriter *w, const Op *op)
{
    if (!w->design->kernel) {
        timed_line(w, "return %s;", timed_value(w, op->args[0]));
        return;
    }
    timed_line(w, "call->exited = %s;", timed_value(w, op->args[0]));
    timed_line(w, "call->status = %s;", timed_value(w, op->args[1]));
    FOR_EACH (Port, port, w->design->kernel->ports)
        if (port_is_output_value(port))
            timed_line(w, "STORE(call->result, %" PRIu64 ", %s);", port->type->size,
                       timed_value(w, op->args[2]));
    timed_line(w, "done = t + %u;", delay_of(w, op));
}

// The C compiler sees no loop counter in a sum that is cut to an odd width each time round, and
// then cannot vectorise. So a counter is cut only where it is read.
static bool counts(const Op *set)
{
    const Op *sum = set->args[0];
    return sum->kind == OP_ADD && sum->width < 32 && sum->args[0]->kind == OP_GET &&
           sum->args[0]->variable == set->variable && op_is_const(sum->args[1]);
}

// The baseline's vectors are slow at products, and at passing values along a shift register.
static bool suits_vectors(const Region *loop)
{
    g_autoptr(GHashTable) changing = g_hash_table_new(NULL, NULL);
    FOR_EACH (Op, op, loop->ops) {
        if (plain_kind(op) == OP_UMUL || plain_kind(op) == OP_SMUL)
            return false;
        if (op->kind == OP_SET)
            g_hash_table_add(changing, op->variable);
    }
    FOR_EACH (Op, op, loop->ops)
        if (op->kind == OP_SET && op->args[0]->kind == OP_GET &&
            g_hash_table_contains(changing, op->args[0]->variable))
            return false;
    return true;
}

bool *timed_find_counters(const Design *design)
{
    bool *is_counter = g_new0(bool, design->variables->len + 1);
    FOR_EACH (Region, region, design->regions) {
        if (!region_is_loop(region) || !suits_vectors(region))
            continue;
        FOR_EACH (Op, op, region->ops)
            if (op->kind == OP_SET && !op->variable->is_state && counts(op))
                is_counter[op->variable->id] = true;
    }
    return is_counter;
}

static void set(TimedWriter *w, const Op *op)
{
    unsigned id = op->variable->id;
    const char *value = timed_value(w, op->args[0]);
    if (w->may_rest && op->variable->is_state)
        timed_line(w, "changed |= r%u != %s;", id, value);
    if (w->is_counter && w->is_counter[id] && counts(op) && !w->plan->is_stepped)
        timed_line(w, "r%u += (uint64_t)%s;", id, signed_value(w, op->args[0]->args[1]));
    else
        timed_line(w, "r%u = %s;", id, value);
}

void timed_statement(TimedWriter *w, const Op *op)
{
    switch (op->kind) {
    case OP_SET: set(w, op); break;
    case OP_STORE: store(w, op); break;
    case OP_DONE: timed_finish_call(w, op); break;
    case OP_STOP:
        timed_line(w, "tokens &= (Stages)-1 << %u;",
                   plan_segment(w->plan, w->plan->ops[op->id].segment)->stage);
        timed_line(w, "stopping = true;");
        break;
    default: timed_line(w, "%s = %s;", timed_value(w, op), expression(w, op));
    }
}
