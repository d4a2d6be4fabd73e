// Unsigned division as a unit. Pipelined, it has a step for each bit of the quotient, so a step is
// as small as can be. Folded, it has one cycle's steps, so those are as fast as can be.
#include "ir/delay.h"
#include "opt/passes.h"

typedef struct {
    Op *remainder;
    Op *bits; // what is left of the dividend, above the quotient so far
} Progress;

// Adds or subtracts as the sign of the last remainder says: one carry chain and no multiplexer.
static Progress step(Builder *b, Progress progress, Op *divisor)
{
    unsigned width = progress.remainder->width, count = progress.bits->width;
    Op *subtracts = build_not(b, build_sign(b, progress.remainder));
    Op *shifted = build_concat(b, build_slice(b, progress.remainder, 0, width - 1),
                               build_sign(b, progress.bits));
    Op *addend = build_binary(b, OP_XOR, build_resize(b, divisor, width, false),
                              build_resize(b, subtracts, width, true));
    // The extra low bit carries the one that completes the negation.
    Op *left = build_concat(b, shifted, build_int(b, 1, 1));
    Op *sum = build_binary(b, OP_ADD, left, build_concat(b, addend, subtracts));
    Op *rest = build_slice(b, progress.bits, 0, count - 1);
    return (Progress){build_slice(b, sum, 1, width),
                      build_concat(b, rest, build_not(b, build_sign(b, sum)))};
}

static Op *result_of(Builder *b, Progress progress, Op *divisor)
{
    Op *is_negative = build_resize(b, build_sign(b, progress.remainder), divisor->width, true);
    Op *correction = build_binary(b, OP_AND, divisor, is_negative);
    Op *remainder =
        build_binary(b, OP_ADD, build_slice(b, progress.remainder, 0, divisor->width), correction);
    return build_concat(b, remainder, progress.bits);
}

static void build_body(Unit *unit, const unsigned sizes[2])
{
    Builder b;
    Op *inputs[2];
    unit_start(&b, unit, inputs, sizes, 2);
    Progress progress = {build_int(&b, sizes[1] + 1, 0), inputs[0]};
    for (unsigned i = 0; i < sizes[0]; i++)
        progress = step(&b, progress, inputs[1]);
    unit_finish(&b, (Op *[]){result_of(&b, progress, inputs[1])}, 1);
}

// Two bits at once, by subtracting each multiple of the divisor side by side.
static Progress double_step(Builder *b, Progress progress, Op *const multiples[3])
{
    unsigned width = progress.remainder->width, count = progress.bits->width;
    Op *shifted = build_concat(b, progress.remainder, build_slice(b, progress.bits, count - 2, 2));
    Op *wide = build_resize(b, shifted, width + 3, false), *fits[3], *rests[3];
    for (int i = 0; i < 3; i++) {
        Op *difference =
            build_binary(b, OP_SUB, wide, build_resize(b, multiples[i], width + 3, false));
        fits[i] = build_not(b, build_sign(b, difference));
        rests[i] = build_slice(b, difference, 0, width);
    }
    Op *if_low = build_select(b, fits[0], rests[0], build_slice(b, shifted, 0, width));
    Op *remainder = build_select(b, fits[1], build_select(b, fits[2], rests[2], rests[1]), if_low);
    Op *digit = build_concat(b, fits[1], build_select(b, fits[1], fits[2], fits[0]));
    return (Progress){remainder,
                      build_concat(b, build_slice(b, progress.bits, 0, count - 2), digit)};
}

// Whether two double steps fit a cycle, beside the multiplexer that loads the operands.
static unsigned bits_per_round(const Design *design, unsigned width)
{
    Delay choice = device_delay(design->device, DELAY_MUX, 2, width);
    Delay step =
        delay_sum(device_delay(design->device, DELAY_ADD, width + 3, 0), delay_sum(choice, choice));
    return delay_fits(design,
                      delay_sum(delay_sum(register_delay(design), choice), delay_sum(step, step)))
               ? 4
               : 2;
}

// The third operand is state: the remainder, and the complement of three times the divisor. That is
// wrong in the first round, which only sees the zeros that pad the dividend.
static void build_folded_body(Unit *unit, const unsigned sizes[2])
{
    Builder b;
    Op *inputs[3];
    unsigned width = sizes[1], bits = bits_per_round(unit->body, width);
    unit_start(&b, unit, inputs, (unsigned[]){sizes[0], width, 2 * width + 2}, 3);
    Op *once = build_resize(&b, inputs[1], width + 2, false),
       *twice = build_with_int(&b, OP_SHL, once, 1);
    Op *thrice = build_not(&b, build_slice(&b, inputs[2], width, width + 2));
    Progress progress = {build_slice(&b, inputs[2], 0, width), inputs[0]};

    for (unsigned done = 0; done < bits; done += 2)
        progress = double_step(&b, progress, (Op *[]){once, twice, thrice});
    Op *quotient =
        build_resize(&b, build_slice(&b, progress.bits, 0, sizes[0] - bits), sizes[0], false);
    Op *result = build_concat(&b, progress.remainder, quotient);
    Op *state =
        build_concat(&b, build_not(&b, build_binary(&b, OP_ADD, once, twice)), progress.remainder);
    unit->rounds = sizes[0] / bits;
    unit_finish(&b, (Op *[]){result, progress.bits, state}, 3);
}

// Sizes are whole bytes, so that similar divides find the same unit.
static Op *significant(Builder *b, Op *value)
{
    unsigned bits = op_is_const(value)       ? (unsigned)mpz_sizeinbase(value->value, 2)
                    : value->kind == OP_ZEXT ? value->args[0]->width
                                             : value->width;
    return build_resize(b, value, (bits + 7) / 8 * 8, false);
}

Op *build_division(Builder *b, OpKind kind, Op *dividend, Op *divisor, bool is_pipelined)
{

    Op *operands[2];
    operands[0] = significant(b, dividend);
    operands[1] = significant(b, divisor);
    unsigned quotient_bits = operands[0]->width;
    if (!is_pipelined)
        operands[0] =
            build_resize(b, operands[0],
                         operands[0]->width + bits_per_round(b->design, operands[1]->width), false);
    unsigned sizes[] = {operands[0]->width, operands[1]->width};
    g_autofree char *name =
        g_strdup_printf("div_%ux%u%s", sizes[0], sizes[1], is_pipelined ? "" : "_folded");
    Unit *unit = unit_named(b->design, UNIT_DIVIDE, name);
    if (!unit->body->entry)
        (is_pipelined ? build_body : build_folded_body)(unit, sizes);
    Op *both = build_unit(b, unit, sizes[0] + sizes[1], operands, 2, NULL);
    Op *part = kind == OP_UDIV ? build_slice(b, both, 0, quotient_bits)
                               : build_slice(b, both, sizes[0], sizes[1]);
    return build_resize(b, part, dividend->width, false);
}
