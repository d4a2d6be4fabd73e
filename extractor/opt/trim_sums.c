// Where both operands of a sum end in copies of one bit, so does the sum, and no carry chain need
// cover them. Shifted copies of a signed value, as in a constant multiply, make such sums. Besides
// wasting area, a carry cell with one net on both inputs makes nextpnr-ice40's router loop.
//
//     {s, s, a} + {s, s, b}  ->  {s, zext a + zext b}
#include "opt/passes.h"

typedef struct {
    const Op *value;
    unsigned index;
} Bit;

// Where a bit comes from, behind all wiring.
static Bit origin(const Op *op, unsigned index)
{
    if (!op_has(op, TRAIT_WIRING) || op_is_const(op))
        return (Bit){op, index};
    const Op *first = op->args[0], *last = op->args[op->arg_count - 1];
    if (op->kind == OP_SLICE)
        return origin(first, index + op->immediate);
    if (index < last->width)
        return origin(last, index);
    if (op->kind == OP_CONCAT)
        return origin(first, index - last->width);
    return op->kind == OP_SEXT ? origin(first, first->width - 1) : (Bit){op, index};
}

static bool has_bit(const Op *op, unsigned index, Bit wanted)
{
    Bit bit = origin(op, index);
    return bit.value == wanted.value && bit.index == wanted.index;
}

static Op *trim(Rewriter *rewriter, const Op *old, void *context)
{
    (void)context;
    if (old->kind != OP_ADD)
        return rewriter_copy(rewriter, old);
    Builder *b = &rewriter->builder;
    Op *x = rewritten(rewriter, old->args[0]), *y = rewritten(rewriter, old->args[1]);
    Bit sign = origin(x, old->width - 1);
    unsigned kept = old->width;
    while (kept > 1 && has_bit(x, kept - 1, sign) && has_bit(y, kept - 1, sign))
        kept--;
    if (kept == old->width)
        return rewriter_copy(rewriter, old);
    Op *low_x = build_resize(b, build_slice(b, x, 0, kept), kept + 1, false);
    Op *low_y = build_resize(b, build_slice(b, y, 0, kept), kept + 1, false);
    Op *sum = build_binary(b, OP_ADD, low_x, low_y);
    return build_resize(b, build_concat(b, build_sign(b, x), sum), old->width, true);
}

void trim_sums(Design *design)
{
    design_rewrite(design, trim, NULL);
}
