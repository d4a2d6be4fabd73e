// Rules for slices, extensions and concatenations. Slices move towards the sources of their bits,
// and extensions move outwards, so that other rules see how many bits really vary.
//
//     slice(concat(a, zext(b)), 0, width of b)  ->  b
#include "ir/build.h"

static Op *slice_of_extension(Builder *b, const Op *extension, unsigned low, unsigned width)
{
    Op *inner = extension->args[0];
    bool is_signed = extension->kind == OP_SEXT;
    if (low >= inner->width && !is_signed)
        return build_int(b, width, 0);
    low = MIN(low, inner->width - 1);
    return build_resize(b, build_slice(b, inner, low, MIN(width, inner->width - low)), width,
                        is_signed);
}

static Op *slice_of_concat(Builder *b, const Op *concat, unsigned low, unsigned width)
{
    Op *upper = concat->args[0], *lower = concat->args[1];
    if (low >= lower->width)
        return build_slice(b, upper, low - lower->width, width);
    unsigned from_lower = MIN(width, lower->width - low);
    Op *bottom = build_slice(b, lower, low, from_lower);
    if (from_lower == width)
        return bottom;
    return build_concat(b, build_slice(b, upper, 0, width - from_lower), bottom);
}

static bool falls_apart(const Op *op)
{
    return op_is_const(op) || op->kind == OP_CONCAT;
}

static Op *simplify_slice(Builder *b, Op *value, unsigned low, unsigned width)
{
    if (width == value->width)
        return value;
    switch (value->kind) {
    case OP_SLICE: return build_slice(b, value->args[0], value->immediate + low, width);
    case OP_ZEXT:
    case OP_SEXT: return slice_of_extension(b, value, low, width);
    case OP_CONCAT: return slice_of_concat(b, value, low, width);
    case OP_SELECT:
        if (!falls_apart(value->args[1]) || !falls_apart(value->args[2]))
            return NULL;
        Op *if_true = build_slice(b, value->args[1], low, width);
        return build_select(b, value->args[0], if_true, build_slice(b, value->args[2], low, width));
    default: return NULL;
    }
}

static Op *source_of(Op *op, unsigned *low)
{
    *low = op->kind == OP_SLICE ? op->immediate : 0;
    return op->kind == OP_SLICE ? op->args[0] : op;
}

// The two as one constant or one slice, if they are.
static Op *join(Builder *b, Op *high, Op *low)
{
    if (op_is_const(high) && op_is_const(low))
        return build_concat(b, high, low);
    unsigned high_start, low_start;
    Op *source = source_of(high, &high_start);
    if (source != source_of(low, &low_start) || high_start != low_start + low->width)
        return NULL;
    return build_slice(b, source, low_start, high->width + low->width);
}

static Op *simplify_concat(Builder *b, Op *high, Op *low)
{
    unsigned width = high->width + low->width;
    if (op_is_int(high, 0))
        return build_resize(b, low, width, false);
    if (high->kind == OP_ZEXT || high->kind == OP_SEXT)
        return build_resize(b, build_concat(b, high->args[0], low), width, high->kind == OP_SEXT);
    Op *joined = join(b, high, low);
    if (joined)
        return joined;
    if (high->kind == OP_CONCAT && (joined = join(b, high->args[1], low)))
        return build_concat(b, high->args[0], joined);
    if (low->kind == OP_CONCAT && (joined = join(b, high, low->args[0])))
        return build_concat(b, joined, low->args[1]);
    // Constant low bits stay outermost, where the rules for addition look for them.
    if (low->kind == OP_CONCAT && op_is_const(low->args[1]))
        return build_concat(b, build_concat(b, high, low->args[0]), low->args[1]);
    return NULL;
}

Op *simplify_wiring(Builder *b, const Op *model, Op *const *args)
{
    Op *value = args[0];
    if (model->kind == OP_SLICE)
        return simplify_slice(b, value, model->immediate, model->width);
    if (model->kind == OP_CONCAT)
        return simplify_concat(b, value, args[1]);
    if (value->kind == OP_ZEXT || value->kind == model->kind)
        return build_resize(b, value->args[0], model->width, value->kind == OP_SEXT);
    return NULL;
}
