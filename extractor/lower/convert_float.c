// Floating point, as units named after the functions of operators/. What only moves sign bits or
// tests fields is plain logic.
#include "lower/convert.h"

#include <string.h>

static bool is_supported(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

// The operator `f<format>_<verb>` on x, and on y unless that is NULL.
static Op *apply(Converter *c, unsigned format, const char *verb, unsigned width, Op *x, Op *y)
{
    g_autofree char *name = g_strdup_printf("f%u_%s", format, verb);
    Unit *unit = unit_named(c->design, UNIT_FLOAT, name);
    return build_unit(&c->builder, unit, width, (Op *[]){x, y}, y ? 2 : 1, c->guard);
}

static Op *with_sign(Builder *b, Op *sign, Op *value)
{
    return build_concat(b, sign, build_slice(b, value, 0, value->width - 1));
}

static Op *negated(Builder *b, Op *value)
{
    return with_sign(b, build_not(b, build_sign(b, value)), value);
}

// The bits of an LLVMRealPredicate say which of equal, greater, less and unordered it accepts.
static Op *compare(Converter *c, LLVMRealPredicate predicate, Op *x, Op *y)
{
    static const char *const VERBS[] = {"equal", "less", "less", "unordered"};
    Builder *b = &c->builder;
    bool inverted = __builtin_popcount(predicate) > 2;
    unsigned accepted = inverted ? ~(unsigned)predicate : (unsigned)predicate;
    Op *result = build_int(b, 1, 0);
    for (unsigned bit = 0; bit < G_N_ELEMENTS(VERBS); bit++)
        if (accepted >> bit & 1)
            result = build_either(
                b, result, apply(c, x->width, VERBS[bit], 1, bit == 1 ? y : x, bit == 1 ? x : y));
    return inverted ? build_not(b, result) : result;
}

static unsigned integer_format(unsigned width)
{
    return width <= 32 ? 32 : width <= 64 ? 64 : 128;
}

static Op *to_integer(Converter *c, Op *x, unsigned width)
{
    if (width > 128)
        return refuse(c, "a conversion to an integer of more than 128 bits", width);
    g_autofree char *verb = g_strdup_printf("to_i%u", integer_format(width));
    return build_slice(&c->builder, apply(c, x->width, verb, integer_format(width), x, NULL), 0,
                       width);
}

static Op *from_integer(Converter *c, Op *x, bool is_signed, unsigned format)
{
    if (x->width > 128)
        return refuse(c, "a conversion from an integer of more than 128 bits", format);
    unsigned width = integer_format(x->width);
    g_autofree char *verb = g_strdup_printf("from_%c%u", is_signed ? 'i' : 'u', width);
    return apply(c, format, verb, format, build_resize(&c->builder, x, width, is_signed), NULL);
}

Op *convert_float_operation(Converter *c, Value value)
{
    LLVMOpcode opcode = opcode_of(value);
    unsigned width = bits_of(c->program, LLVMTypeOf(value));
    bool takes_float = opcode != LLVMSIToFP && opcode != LLVMUIToFP;
    bool gives_float = opcode != LLVMFPToSI && opcode != LLVMFPToUI && opcode != LLVMFCmp;
    if ((takes_float && !is_supported(LLVMTypeOf(LLVMGetOperand(value, 0)))) ||
        (gives_float && !is_supported(LLVMTypeOf(value))))
        return refuse(c, "a floating-point type other than float and double", width);
    Op *x = convert_operand(c, value, 0);
    Op *y = LLVMGetNumOperands(value) > 1 ? convert_operand(c, value, 1) : NULL;
    switch (opcode) {
    case LLVMFNeg: return negated(&c->builder, x);
    case LLVMFAdd: return apply(c, width, "add", width, x, y);
    case LLVMFSub: return apply(c, width, "add", width, x, negated(&c->builder, y));
    case LLVMFMul: return apply(c, width, "mul", width, x, y);
    case LLVMFDiv: return apply(c, width, "div", width, x, y);
    case LLVMFCmp: return compare(c, LLVMGetFCmpPredicate(value), x, y);
    case LLVMFPExt: return apply(c, 32, "to_f64", width, x, NULL);
    case LLVMFPTrunc: return apply(c, 64, "to_f32", width, x, NULL);
    default:
        return gives_float ? from_integer(c, x, opcode == LLVMSIToFP, width)
                           : to_integer(c, x, width);
    }
}

// `classes` is the mask of llvm.is.fpclass.
static Op *classify(Builder *b, Op *x, uint64_t classes)
{
    unsigned fraction_bits = x->width == 32 ? 23 : 52;
    Op *exponent = build_slice(b, x, fraction_bits, x->width - 1 - fraction_bits);
    Op *is_top = build_with_int(b, OP_EQ, exponent, -1);
    Op *is_bottom = build_with_int(b, OP_EQ, exponent, 0);
    Op *no_fraction = build_with_int(b, OP_EQ, build_slice(b, x, 0, fraction_bits), 0);
    Op *has_fraction = build_not(b, no_fraction), *quiet = build_slice(b, x, fraction_bits - 1, 1);
    Op *kinds[4]; // infinite, normal, subnormal, zero
    kinds[0] = build_both(b, is_top, no_fraction);
    kinds[1] = build_not(b, build_either(b, is_top, is_bottom));
    kinds[2] = build_both(b, is_bottom, has_fraction);
    kinds[3] = build_both(b, is_bottom, no_fraction);
    Op *is_nan = build_both(b, is_top, has_fraction), *result = build_int(b, 1, 0);
    for (unsigned bit = 0; bit < 10; bit++) {
        if (!(classes >> bit & 1))
            continue;
        Op *flag = bit < 2 ? quiet : build_sign(b, x);
        Op *kind = bit < 2 ? is_nan : kinds[bit < 6 ? bit - 2 : 9 - bit];
        result = build_either(
            b, result, build_both(b, kind, bit == 0 || bit >= 6 ? build_not(b, flag) : flag));
    }
    return result;
}

Op *convert_float_intrinsic(Converter *c, Value call, const char *name)
{
    static const struct {
        const char *prefix, *verb;
    } OPERATORS[] = {
        {"sqrt.", "sqrt"},   {"floor.", "floor"},  {"ceil.", "ceil"},      {"trunc.", "trunc"},
        {"round.", "round"}, {"lround.", "round"}, {"llround.", "round"},  {"rint.", "rint"},
        {"lrint.", "rint"},  {"llrint.", "rint"},  {"nearbyint.", "rint"}, {"roundeven.", "rint"},
        {"minnum.", "min"},  {"maxnum.", "max"},
    };
    Builder *b = &c->builder;
    unsigned count = LLVMGetNumArgOperands(call);
    if (!count || !is_supported(LLVMTypeOf(LLVMGetOperand(call, 0))))
        return NULL;
    Op *x = convert_operand(c, call, 0), *y = count > 1 ? convert_operand(c, call, 1) : NULL;
    if (g_str_has_prefix(name, "fabs."))
        return with_sign(b, build_int(b, 1, 0), x);
    if (y && g_str_has_prefix(name, "copysign."))
        return with_sign(b, build_sign(b, y), x);
    if (y && g_str_has_prefix(name, "is.fpclass."))
        return classify(b, x, mpz_get_ui(y->value));
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++) {
        if (!g_str_has_prefix(name, OPERATORS[i].prefix))
            continue;
        Op *result = apply(c, x->width, OPERATORS[i].verb, x->width, x, y);
        return is_supported(LLVMTypeOf(call))
                   ? result
                   : to_integer(c, result, bits_of(c->program, LLVMTypeOf(call)));
    }
    return NULL;
}
