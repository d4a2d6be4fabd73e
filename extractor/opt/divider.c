// Unsigned division, one bit of the quotient a step, as a unit. Steps do not restore the remainder:
// each adds or subtracts as the sign of the last one says, which is one carry chain and no
// multiplexer.
#include "opt/passes.h"
#include "schedule/delay.h"

typedef struct {
    Op *remainder; // signed, a bit wider than the divisor
    Op *bits;      // what is left of the dividend, above the quotient so far
} Progress;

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

// As many steps as fit a cycle beside the multiplexer that loads the operands. They divide a byte.
static unsigned steps_per_round(const Design *design, unsigned width)
{
    Delay path =
        delay_sum(register_delay(design), device_delay(design->device, DELAY_MUX, 2, width));
    Delay step = delay_sum(device_delay(design->device, DELAY_MUX, 2, width),
                           device_delay(design->device, DELAY_ADD, width + 2, 0));
    unsigned steps = 0;
    while (steps < 4 && delay_fits(design, path = delay_sum(path, step)))
        steps++;
    return steps == 3 ? 2 : MAX(steps, 1);
}

// A few steps that are used over and over: a fraction of the area, for one divide at a time.
static void build_folded_body(Unit *unit, const unsigned sizes[2])
{
    Builder b;
    Op *inputs[3];
    unit_start(&b, unit, inputs, (unsigned[]){sizes[0], sizes[1], sizes[1] + 1}, 3);
    unsigned steps = steps_per_round(unit->body, sizes[1]);
    Progress progress = {inputs[2], inputs[0]};
    Op *result = result_of(&b, progress, inputs[1]);
    for (unsigned i = 0; i < steps; i++)
        progress = step(&b, progress, inputs[1]);
    unit->rounds = sizes[0] / steps;
    unit_finish(&b, (Op *[]){result, progress.bits, progress.remainder}, 3);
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
    unsigned sizes[] = {operands[0]->width, operands[1]->width};
    g_autofree char *name =
        g_strdup_printf("div_%ux%u%s", sizes[0], sizes[1], is_pipelined ? "" : "_folded");
    Unit *unit = unit_named(b->design, UNIT_DIVIDE, name);
    if (!unit->body->entry)
        (is_pipelined ? build_body : build_folded_body)(unit, sizes);
    Op *both = build_unit(b, unit, sizes[0] + sizes[1], operands, 2, NULL);
    Op *part = kind == OP_UDIV ? build_slice(b, both, 0, sizes[0])
                               : build_slice(b, both, sizes[0], sizes[1]);
    return build_resize(b, part, dividend->width, false);
}
