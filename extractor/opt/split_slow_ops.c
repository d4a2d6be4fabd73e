// An operation that is longer than a cycle is split in two until the parts fit, so that the
// scheduler can put registers between them.
//
//     add:64 a, b  ->  concat(a.high + b.high + carry, a.low + b.low)
#include "ir/delay.h"
#include "opt/passes.h"

static Op *split(Builder *b, Op *op);

typedef struct {
    Op *high, *low;
} Halves;

static Halves halves(Builder *b, Op *value, unsigned at)
{
    Op *low = build_slice(b, value, 0, at);
    return (Halves){build_slice(b, value, at, value->width - at), low};
}

static Op *binary(Builder *b, OpKind kind, Op *x, Op *y)
{
    return split(b, build_binary(b, kind, x, y));
}

static Op *split_sum(Builder *b, const Op *op)
{
    unsigned at = op->width / 2;
    Halves x = halves(b, op->args[0], at), y = halves(b, op->args[1], at);
    Op *x_low = build_resize(b, x.low, at + 1, false);
    Halves low = halves(b, binary(b, op->kind, x_low, build_resize(b, y.low, at + 1, false)), at);
    Op *high = binary(b, op->kind, x.high, y.high);
    high = binary(b, op->kind, high, build_resize(b, low.high, high->width, false));
    return build_concat(b, high, low.low);
}

static Op *split_comparison(Builder *b, const Op *op)
{
    unsigned at = op->args[0]->width / 2;
    Halves x = halves(b, op->args[0], at), y = halves(b, op->args[1], at);
    Op *tied = binary(b, OP_EQ, x.high, y.high);
    Op *by_low = build_both(b, tied, binary(b, op->kind == OP_EQ ? OP_EQ : OP_ULT, x.low, y.low));
    return op->kind == OP_EQ ? by_low
                             : build_either(b, binary(b, op->kind, x.high, y.high), by_low);
}

// One multiplexer for each bit of the amount.
static Op *split_shift(Builder *b, const Op *op)
{
    Op *value = op->args[0], *amount = op->args[1];
    unsigned bits = MIN(index_bits(value->width), amount->width);
    for (unsigned bit = 0; bit < bits; bit++) {
        Op *shifted = build_with_int(b, op->kind, value, INT64_C(1) << bit);
        value = build_select(b, build_slice(b, amount, bit, 1), shifted, value);
    }
    if (bits == amount->width)
        return value;
    Op *in_range = split(b, build_with_int(b, OP_EQ, halves(b, amount, bits).high, 0));
    return build_select(b, in_range, value, build_with_int(b, op->kind, op->args[0], value->width));
}

static Op *partial_product(Builder *b, Op *x, bool x_signed, Op *y, bool y_signed, unsigned width)
{
    bool is_signed = x_signed || y_signed;
    unsigned exact = MIN(x->width + y->width, width);
    x = build_resize(b, x, x->width + (is_signed && !x_signed), false);
    y = build_resize(b, y, y->width + (is_signed && !y_signed), false);
    Op *product = build_multiply(b, is_signed ? OP_SMUL : OP_UMUL, x, y, exact);
    return build_resize(b, split(b, product), width, is_signed);
}

// The wider operand is cut, at the edge of a DSP block if there are any.
static Op *split_product(Builder *b, const Op *op)
{
    bool is_signed = op->kind == OP_SMUL, first = op->args[0]->width >= op->args[1]->width;
    Op *wide = op->args[!first], *other = op->args[first];
    unsigned tile = MAX(b->design->device->dsp_narrow, 2) - 1, at = wide->width / 2;
    if (wide->width > tile + 1)
        at = MAX((at + tile / 2) / tile, 1) * tile;
    Halves x = halves(b, wide, at);
    Halves low = halves(b, partial_product(b, x.low, false, other, is_signed, op->width), at);
    Op *high = partial_product(b, x.high, is_signed, other, is_signed, op->width - at);
    return build_concat(b, binary(b, OP_ADD, high, low.high), low.low);
}

static Op *split(Builder *b, Op *op)
{
    enum { SMALLEST = 4 };
    if (op_has(op, TRAIT_WIRING) && op->arg_count) {
        // The builder may have put wiring round a smaller op.
        Op *args[] = {op->args[0], op->args[op->arg_count - 1]};
        for (unsigned i = 0; i < op->arg_count; i++)
            args[i] = split(b, args[i]);
        return build_like(b, op, args, NULL);
    }
    if (!op_has(op, TRAIT_FOLDS) || op_fits_cycle(b->design, op) ||
        MAX(op->args[0]->width, op->args[op->arg_count - 1]->width) <= SMALLEST)
        return op;
    switch (op->kind) {
    case OP_ADD:
    case OP_SUB: return split_sum(b, op);
    case OP_EQ:
    case OP_ULT:
    case OP_SLT: return split_comparison(b, op);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return split_shift(b, op);
    case OP_UMUL:
    case OP_SMUL: return split_product(b, op);
    default: return op;
    }
}

static Op *split_rule(Rewriter *rewriter, const Op *old, void *context)
{
    (void)context;
    Op *op = rewriter_copy(rewriter, old);
    return op && !op_has(old, TRAIT_WIRING) ? split(&rewriter->builder, op) : op;
}

void split_slow_ops(Design *design)
{
    design_rewrite(design, split_rule, NULL);
}
