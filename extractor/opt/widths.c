// Two optimistic fixed points: ranges flow forwards from constants, use flows backwards from
// effects.
#include "opt/widths.h"

#include "ir/build.h"

#include <string.h>

enum { PATIENCE = 6 }; // times that a variable may grow before it is given all its bits

static Bits within(unsigned width, unsigned unsigned_bits, unsigned signed_bits, unsigned zeros)
{
    unsigned_bits = MIN(unsigned_bits, width);
    if (!unsigned_bits || zeros >= unsigned_bits)
        return (Bits){0, 1, width, 0};
    return (Bits){unsigned_bits, MIN(MIN(signed_bits, unsigned_bits + 1), width), zeros, 0};
}

static Bits anything(unsigned width)
{
    return (Bits){width, width, 0, 0};
}

static Bits of_number(mpz_srcptr number, unsigned width)
{
    if (!mpz_sgn(number))
        return within(width, 0, 1, width);
    unsigned signed_bits = width;
    while (signed_bits > 1 && mpz_tstbit(number, signed_bits - 1) &&
           mpz_tstbit(number, signed_bits - 2) && mpz_tstbit(number, width - 1))
        signed_bits--;
    return within(width, (unsigned)mpz_sizeinbase(number, 2), signed_bits,
                  (unsigned)mpz_scan1(number, 0));
}

static Bits either(Bits a, Bits b)
{
    return (Bits){MAX(a.unsigned_bits, b.unsigned_bits), MAX(a.signed_bits, b.signed_bits),
                  MIN(a.zeros, b.zeros), 0};
}

static unsigned largest_amount(Bits amount, unsigned width)
{
    return amount.unsigned_bits < 16 ? MIN((1U << amount.unsigned_bits) - 1, width) : width;
}

static Bits of_product(const Op *op, Bits x, Bits y)
{
    unsigned width = op->width, x_width = op->args[0]->width, y_width = op->args[1]->width;
    unsigned unsigned_bits = x.unsigned_bits + y.unsigned_bits;
    if (op->kind == OP_SMUL && (x.unsigned_bits == x_width || y.unsigned_bits == y_width))
        unsigned_bits = width;
    // Zero extension keeps a negative operand's low bits only if there are no others.
    bool extends = op->kind == OP_UMUL;
    unsigned x_signed = extends && x_width < width ? x.unsigned_bits + 1 : x.signed_bits;
    unsigned y_signed = extends && y_width < width ? y.unsigned_bits + 1 : y.signed_bits;
    return within(width, unsigned_bits, x_signed + y_signed, x.zeros + y.zeros);
}

static Bits of_wiring(const Op *op, Bits x, Bits y)
{
    unsigned width = op->width, low = op->immediate, inner = op->args[op->arg_count - 1]->width;
    switch (op->kind) {
    case OP_SLICE:
        return within(width, x.unsigned_bits - MIN(low, x.unsigned_bits),
                      x.signed_bits - MIN(low, x.signed_bits - 1), x.zeros - MIN(low, x.zeros));
    case OP_ZEXT: return within(width, x.unsigned_bits, width, x.zeros);
    case OP_SEXT:
        return within(width, x.unsigned_bits < inner ? x.unsigned_bits : width, x.signed_bits,
                      x.zeros);
    default:
        return within(width, x.unsigned_bits ? x.unsigned_bits + inner : y.unsigned_bits,
                      x.signed_bits + inner, y.unsigned_bits ? y.zeros : inner + x.zeros);
    }
}

static Bits of_operation(const Op *op, Bits x, Bits y, Bits z)
{
    unsigned width = op->width;
    Bits both = either(x, y);
    switch (op->kind) {
    case OP_NOT: return within(width, width, x.signed_bits, 0);
    case OP_AND:
        return within(width, MIN(x.unsigned_bits, y.unsigned_bits), both.signed_bits,
                      MAX(x.zeros, y.zeros));
    case OP_OR:
    case OP_XOR: return both;
    case OP_ADD:
        if (!x.unsigned_bits || !y.unsigned_bits)
            return both;
        return within(width, both.unsigned_bits + 1, both.signed_bits + 1, both.zeros);
    case OP_SUB:
        return y.unsigned_bits ? within(width, width, both.signed_bits + 1, both.zeros) : x;
    case OP_UMUL:
    case OP_SMUL: return of_product(op, x, y);
    // Division by zero may give anything in C, so it need not fit.
    case OP_UDIV:
        if (op_is_const(op->args[1]) && y.unsigned_bits)
            return within(width, x.unsigned_bits - MIN(y.unsigned_bits - 1, x.unsigned_bits), width,
                          0);
        return within(width, x.unsigned_bits, width, 0);
    case OP_UREM: return within(width, MIN(x.unsigned_bits, y.unsigned_bits), width, 0);
    case OP_SHL:
        return within(width, x.unsigned_bits + largest_amount(y, width),
                      x.signed_bits + largest_amount(y, width), x.zeros);
    case OP_LSHR: return within(width, x.unsigned_bits, width, 0);
    case OP_ASHR: return within(width, x.unsigned_bits, x.signed_bits, 0);
    case OP_SELECT: return either(y, z);
    default: return anything(width);
    }
}

static Bits range_of(const Widths *widths, const Bits *known, const Op *op)
{
    if (op_is_const(op))
        return of_number(op->value, op->width);
    if (op->kind == OP_GET)
        return widths->of_variable[op->variable->id];
    if (op->kind == OP_LOAD || op->kind == OP_LOOKUP)
        return widths->of_memory[op->memory->id];
    if (!op_has(op, TRAIT_FOLDS))
        return anything(op->width);
    Bits x = known[op->args[0]->id], y = known[op->args[op->arg_count > 1]->id];
    if (op_has(op, TRAIT_WIRING))
        return of_wiring(op, x, y);
    return of_operation(op, x, y, known[op->args[op->arg_count - 1]->id]);
}

static bool grow(Bits *bits, Bits added, unsigned width, unsigned *growths)
{
    Bits grown = either(*bits, added);
    if (grown.unsigned_bits == bits->unsigned_bits && grown.signed_bits == bits->signed_bits &&
        grown.zeros == bits->zeros)
        return false;
    *bits = ++*growths > PATIENCE
                ? (Bits){width, width, *growths > 2 * PATIENCE ? 0 : grown.zeros, 0}
                : grown;
    return true;
}

static bool grow_variable(Widths *widths, const Variable *variable, Bits added, unsigned *growths)
{
    if (variable->counter_bits)
        added = within(variable->width, variable->counter_bits, variable->width, added.zeros);
    return grow(&widths->of_variable[variable->id], added, variable->width, growths);
}

// How many words it is quick to see are the same as this one. Large arrays are mostly zeros.
static uint64_t repeats_after(const Memory *memory, uint64_t at)
{
    enum { RUN = 4096 };
    const uint8_t *word = memory->contents + at * memory->word_bytes;
    uint64_t count = MIN(RUN, memory->words - at - 1);
    return memcmp(word, word + memory->word_bytes, count * memory->word_bytes) == 0 ? count : 0;
}

static Bits initial_contents(const Memory *memory)
{
    unsigned width = memory_width(memory);
    Bits bits = memory->port ? anything(width) : within(width, 0, 1, width);
    BIG(word);
    for (uint64_t at = 0; memory->contents && at < memory->words;
         at += 1 + repeats_after(memory, at)) {
        memory_initial_word(word, memory, at);
        bits = either(bits, of_number(word, width));
    }
    return bits;
}

static void find_ranges(Widths *widths, const Design *design)
{
    g_autofree unsigned *growths =
        g_new0(unsigned, design->variables->len + design->memories->len + 1);
    FOR_EACH (Variable, variable, design->variables)
        widths->of_variable[variable->id] = of_number(variable->initial, variable->width);
    FOR_EACH (Memory, memory, design->memories)
        widths->of_memory[memory->id] = initial_contents(memory);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (Region, region, design->regions) {
            Bits *known = widths->of_op[region->id];
            FOR_EACH (Op, op, region->ops) {
                known[op->id] = range_of(widths, known, op);
                if (op->kind == OP_SET)
                    changed |= grow_variable(widths, op->variable, known[op->args[0]->id],
                                             &growths[op->variable->id]);
                if (op->kind != OP_STORE)
                    continue;
                unsigned width = memory_width(op->memory);
                changed |= grow(&widths->of_memory[op->memory->id],
                                op->args[2]->width == 1 ? known[op->args[1]->id] : anything(width),
                                width, &growths[design->variables->len + op->memory->id]);
            }
        }
    }
}

// How many low bits of operand `index` the op needs, to give the bits that are used of it.
static unsigned needs(const Widths *widths, const Op *op, unsigned used, unsigned index)
{
    unsigned width = op->args[index]->width;
    switch (op->kind) {
    case OP_SLICE: return op->immediate + used;
    case OP_CONCAT: return index ? used : used - MIN(used, op->args[1]->width);
    case OP_ZEXT:
    case OP_SEXT:
    case OP_NOT:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_ADD:
    case OP_SUB:
    case OP_UMUL:
    case OP_SMUL:
    case OP_SELECT: return used;
    case OP_SHL: return index ? width : used;
    case OP_SET: {
        // Bits above a variable's range are not stored, so nothing needs to compute them.
        Bits bits = widths->of_variable[op->variable->id];
        return MIN(bits.used, MIN(bits.unsigned_bits, bits.signed_bits));
    }
    default: return width;
    }
}

static bool use(Bits *bits, unsigned count, unsigned width)
{
    count = MIN(count, width);
    bool more = count > bits->used;
    bits->used = MAX(bits->used, count);
    return more;
}

static void find_uses(Widths *widths, const Design *design)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_REVERSE (Region, region, design->regions) {
            Bits *known = widths->of_op[region->id];
            FOR_EACH_REVERSE (Op, op, region->ops) {
                unsigned used = known[op->id].used;
                if (op->kind == OP_GET)
                    changed |= use(&widths->of_variable[op->variable->id], used, op->width);
                if (!used && !op_has(op, TRAIT_EFFECT))
                    continue;
                for (unsigned i = 0; i < op->arg_count; i++)
                    use(&known[op->args[i]->id], needs(widths, op, used, i), op->args[i]->width);
                if (op->guard)
                    use(&known[op->guard->id], 1, 1);
            }
        }
    }
}

Widths *widths_new(const Design *design)
{
    Widths *widths = g_new(Widths, 1);
    *widths =
        (Widths){g_new(Bits *, design->regions->len), g_new0(Bits, design->variables->len + 1),
                 g_new0(Bits, design->memories->len + 1), design->regions->len};
    FOR_EACH (Region, region, design->regions)
        widths->of_op[region->id] = g_new0(Bits, region->ops->len);
    find_ranges(widths, design);
    find_uses(widths, design);
    return widths;
}

void widths_free(Widths *widths)
{
    for (unsigned i = 0; i < widths->region_count; i++)
        g_free(widths->of_op[i]);
    g_free(widths->of_op);
    g_free(widths->of_variable);
    g_free(widths->of_memory);
    g_free(widths);
}
