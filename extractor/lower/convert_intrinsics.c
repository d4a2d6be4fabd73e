// LLVM's integer intrinsics, as logic.
#include "lower/convert.h"

#include <string.h>

static Op *reverse(Builder *b, Op *value, unsigned piece)
{
    if (value->width == piece)
        return value;
    unsigned half = value->width / piece / 2 * piece;
    Op *high = reverse(b, build_slice(b, value, 0, half), piece);
    return build_concat(b, high,
                        reverse(b, build_slice(b, value, half, value->width - half), piece));
}

static Op *count_ones(Builder *b, Op *value)
{
    if (value->width == 1)
        return value;
    unsigned half = value->width / 2, width = g_bit_storage(value->width);
    Op *low = build_resize(b, count_ones(b, build_slice(b, value, 0, half)), width, false);
    Op *high = count_ones(b, build_slice(b, value, half, value->width - half));
    return build_binary(b, OP_ADD, low, build_resize(b, high, width, false));
}

// A priority encoder over a power-of-two width. If the value is zero, so says `is_zero`.
static Op *encode_leading(Builder *b, Op *value, Op **is_zero)
{
    *is_zero = build_with_int(b, OP_EQ, value, 0);
    if (value->width == 1)
        return NULL;
    unsigned half = value->width / 2;
    Op *high_zero, *low_zero;
    Op *high = encode_leading(b, build_slice(b, value, half, half), &high_zero);
    Op *low = encode_leading(b, build_slice(b, value, 0, half), &low_zero);
    return build_concat(b, high_zero, high ? build_select(b, high_zero, low, high) : NULL);
}

static Op *count_leading_zeros(Builder *b, Op *value)
{
    unsigned padded = 1U << index_bits(value->width);
    Op *is_zero;
    if (padded > value->width)
        return encode_leading(b, build_concat(b, value, build_int(b, padded - value->width, -1)),
                              &is_zero);
    Op *count = encode_leading(b, value, &is_zero);
    return build_concat(b, is_zero, build_select(b, is_zero, build_int(b, count->width, 0), count));
}

static Op *funnel_shift(Builder *b, Op *high, Op *low, Op *amount, bool left)
{
    unsigned width = high->width;
    amount = build_with_int(b, OP_UREM, amount, width);
    Op *shifted = build_binary(b, left ? OP_SHL : OP_LSHR, build_concat(b, high, low), amount);
    return build_slice(b, shifted, left ? width : 0, width);
}

// The operation without loss, and whether it fits the operands' width.
static Op *exactly(Builder *b, const char *name, Op *x, Op *y, Op **overflows)
{
    bool is_signed = name[0] == 's', multiplies = name[1] == 'm';
    unsigned width = multiplies ? 2 * x->width : x->width + 1;
    Op *exact;
    if (multiplies) {
        exact = build_multiply(b, is_signed ? OP_SMUL : OP_UMUL, x, y, width);
    } else {
        Op *wide_x = build_resize(b, x, width, is_signed);
        exact = build_binary(b, name[1] == 'a' ? OP_ADD : OP_SUB, wide_x,
                             build_resize(b, y, width, is_signed));
    }
    unsigned kept = x->width - is_signed;
    Op *top = build_slice(b, exact, kept, width - kept);
    Op *fits = build_with_int(b, OP_EQ, top, 0);
    if (is_signed)
        fits = build_either(b, fits, build_with_int(b, OP_EQ, top, -1));
    *overflows = build_not(b, fits);
    return exact;
}

static Op *saturate(Builder *b, const char *name, Op *x, Op *y)
{
    Op *overflows, *exact = exactly(b, name, x, y, &overflows);
    Op *limit = build_int(b, x->width, name[1] == 'a' ? -1 : 0);
    if (name[0] == 's') {
        Op *sign = build_sign(b, exact);
        limit =
            x->width == 1
                ? sign
                : build_concat(b, sign, build_resize(b, build_not(b, sign), x->width - 1, true));
    }
    return build_select(b, overflows, limit, build_slice(b, exact, 0, x->width));
}

static Op *with_overflow(Converter *c, Value call, const char *name, Op *x, Op *y)
{
    Builder *b = &c->builder;
    Op *overflows, *exact = exactly(b, name, x, y, &overflows);
    unsigned flag_at = 8 * (unsigned)member_offset(c->program, LLVMTypeOf(call), 1);
    return build_concat(b, overflows,
                        build_resize(b, build_slice(b, exact, 0, x->width), flag_at, false));
}

static bool is_among(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(name, *prefixes))
            return true;
    return false;
}

#define IS(...) is_among(name, (const char *const[]){__VA_ARGS__, NULL})

static Op *convert_binary(Converter *c, Value call, const char *name)
{
    Builder *b = &c->builder;
    Op *x = convert_operand(c, call, 0), *y = convert_operand(c, call, 1);
    OpKind less = name[0] == 's' ? OP_SLT : OP_ULT;
    if (IS("smin.", "umin."))
        return build_select(b, build_binary(b, less, x, y), x, y);
    if (IS("smax.", "umax."))
        return build_select(b, build_binary(b, less, x, y), y, x);
    if (IS("scmp.", "ucmp.")) {
        Op *is_less = build_binary(b, less, x, y);
        Op *order = build_concat(b, is_less, build_not(b, build_binary(b, OP_EQ, x, y)));
        return build_resize(b, order, bits_of(c->program, LLVMTypeOf(call)), true);
    }
    if (IS("sadd.sat.", "uadd.sat.", "ssub.sat.", "usub.sat."))
        return saturate(b, name, x, y);
    if (strstr(name, ".with.overflow."))
        return with_overflow(c, call, name, x, y);
    if (IS("fshl.", "fshr."))
        return funnel_shift(b, x, y, convert_operand(c, call, 2), name[3] == 'l');
    if (IS("ptrmask."))
        return build_binary(b, OP_AND, x, y);
    if (IS("abs."))
        return build_select(b, build_sign(b, x), build_negate(b, x), x);
    if (IS("ctlz.", "cttz."))
        return count_leading_zeros(b, IS("cttz.") ? reverse(b, x, 1) : x);
    return NULL;
}

Op *convert_intrinsic(Converter *c, Value call)
{
    Builder *b = &c->builder;
    const char *name = callee_name(call) + strlen("llvm.");
    unsigned width = bits_of(c->program, LLVMTypeOf(call));
    if (IS("lifetime.", "assume", "dbg.", "experimental.noalias.", "prefetch", "var.annotation",
           "sideeffect", "donothing", "stacksave", "stackrestore"))
        return width ? build_int(b, width, 0) : NULL;
    Op *result = NULL;
    if (IS("expect.", "threadlocal.", "annotation.", "ptr.annotation."))
        result = convert_operand(c, call, 0);
    else if (IS("bswap.", "bitreverse."))
        result = reverse(b, convert_operand(c, call, 0), IS("bswap.") ? 8 : 1);
    else if (IS("ctpop."))
        result = count_ones(b, convert_operand(c, call, 0));
    else if (width && !(result = convert_float_intrinsic(c, call, name)) &&
             LLVMGetNumArgOperands(call) >= 2)
        result = convert_binary(c, call, name);
    if (result)
        return build_resize(b, result, width, false);
    g_autofree char *what = g_strdup_printf("the builtin `%.*s`", (int)strcspn(name, "."), name);
    return refuse(c, what, width);
}
