// Multiplies by simple constants become shifts and adds, and divides by constants become
// multiplies. What is left of any size goes to units, where it can be shared and pipelined.
//
//     x * 7  ->  (x << 3) - x          x / 10  ->  (x * 0xcccccccd) >> 35
#include "opt/passes.h"

enum {
    MAX_TERMS_BESIDE_DSP = 3,
    MAX_TERMS = 12,
    SMALL_PRODUCT = 40, // bits times bits, below which sharing costs more than it saves
};

// The constant's digits in canonical signed form: as few ones and minus ones as can be.
static unsigned signed_digits(const Op *constant, bool is_signed, unsigned width, mpz_t plus,
                              mpz_t minus)
{
    BIG(value);
    BIG(triple);
    if (is_signed)
        op_signed_value(value, constant);
    else
        mpz_set(value, constant->value);
    mpz_mul_ui(triple, value, 3);
    mpz_xor(minus, triple, value);
    mpz_and(plus, minus, triple);
    mpz_and(minus, minus, value);
    for (int i = 0; i < 2; i++) {
        mpz_ptr digits = i ? minus : plus;
        mpz_fdiv_q_2exp(digits, digits, 1);
        mpz_fdiv_r_2exp(digits, digits, width);
    }
    return (unsigned)(mpz_popcount(plus) + mpz_popcount(minus));
}

static Op *shifts_and_adds(Builder *b, Op *x, const mpz_t plus, const mpz_t minus)
{
    Op *sum = build_int(b, x->width, 0);
    for (int negative = 0; negative < 2; negative++)
        for (unsigned bit = 0; bit < x->width; bit++)
            if (mpz_tstbit(negative ? minus : plus, bit))
                sum = build_binary(b, negative ? OP_SUB : OP_ADD, sum,
                                   build_with_int(b, OP_SHL, x, bit));
    return sum;
}

static unsigned round_up(unsigned value, unsigned first, unsigned step)
{
    return value <= first ? first : first + (value - first + step - 1) / step * step;
}

// Sizes are rounded up to whole DSP blocks, so that similar multiplies find the same unit.
static Op *multiply_in_unit(Builder *b, Op *x, Op *y, bool is_signed, unsigned width, Op *guard)
{
    const Device *device = b->design->device;
    Op *factors[] = {x->width >= y->width ? x : y, x->width >= y->width ? y : x};
    unsigned sizes[2];
    unsigned result = device->dsp_wide ? round_up(width, 16, 16) : round_up(width, 4, 4);
    for (int i = 0; i < 2; i++) {
        unsigned needed = MIN(factors[i]->width + !is_signed, width);
        sizes[i] = device->dsp_wide ? round_up(needed, i ? device->dsp_narrow : device->dsp_wide,
                                               device->dsp_narrow - 1)
                                    : needed;
    }
    if (sizes[0] == device->dsp_wide && sizes[1] == device->dsp_narrow && width > 32)
        result = sizes[0] + sizes[1];
    result = MIN(result, sizes[0] + sizes[1]);
    for (int i = 0; i < 2; i++) {
        sizes[i] = MIN(sizes[i], result);
        factors[i] = build_resize(b, factors[i], sizes[i], is_signed);
    }
    g_autofree char *name = g_strdup_printf("mul_%ux%u_%u", sizes[0], sizes[1], result);
    Unit *unit = unit_named(b->design, UNIT_SMUL, name);
    if (!unit->body->entry) {
        Builder body;
        Op *inputs[2];
        unit_start(&body, unit, inputs, sizes, 2);
        unit_finish(&body, (Op *[]){build_multiply(&body, OP_SMUL, inputs[0], inputs[1], result)},
                    1);
    }
    return build_resize(b, build_unit(b, unit, result, factors, 2, guard), width, true);
}

static Op *reduce_multiply(Builder *b, Op *product)
{
    if (product->kind != OP_UMUL && product->kind != OP_SMUL)
        return product;
    const Device *device = b->design->device;
    Op *x = product->args[0], *y = product->args[1];
    bool is_signed = product->kind == OP_SMUL;
    if (op_is_const(y)) {
        BIG(plus);
        BIG(minus);
        unsigned terms = signed_digits(y, is_signed, product->width, plus, minus);
        bool is_small = x->width * y->width <= SMALL_PRODUCT;
        if (terms <= (device->dsp_wide && !is_small ? MAX_TERMS_BESIDE_DSP : MAX_TERMS))
            return shifts_and_adds(b, build_resize(b, x, product->width, is_signed), plus, minus);
    }
    // A unit's own body has no units.
    if (x->width * y->width <= SMALL_PRODUCT || !b->design->kernel)
        return product;
    return multiply_in_unit(b, x, y, is_signed, product->width, NULL);
}

// Granlund and Montgomery, "Division by Invariant Integers using Multiplication": the least shift
// at which the rounded-up reciprocal is exact for every dividend.
static Op *divide_by_constant(Builder *b, Op *x, const Op *divisor)
{
    Op *bits = x->kind == OP_ZEXT ? x->args[0] : x;
    BIG(reciprocal);
    BIG(excess);
    unsigned shift = bits->width;
    for (;; shift++) {
        mpz_ui_pow_ui(reciprocal, 2, shift);
        mpz_cdiv_qr(reciprocal, excess, reciprocal, divisor->value);
        if (mpz_sizeinbase(excess, 2) <= shift - bits->width)
            break;
    }
    Op *factor = build_const(b, (unsigned)mpz_sizeinbase(reciprocal, 2), reciprocal);
    Op *product = build_multiply(b, OP_UMUL, bits, factor, bits->width + factor->width);
    return build_resize(b, build_with_int(b, OP_LSHR, product, shift), x->width, false);
}

static Op *reduce_divide(Rewriter *rewriter, const Op *old, void *context)
{
    Builder *b = &rewriter->builder;
    Op *op = rewriter_copy(rewriter, old);
    if (!op || (op->kind != OP_UDIV && op->kind != OP_UREM))
        return op;
    Op *x = op->args[0], *y = op->args[1];
    if (!op_is_const(y))
        return build_division(b, op->kind, x, y, *(bool *)context);
    if (op_is_int(y, 0))
        return y;
    Op *quotient = divide_by_constant(b, x, y);
    if (op->kind == OP_UDIV)
        return quotient;
    // The remainder is below the divisor, so only as many bits need computing.
    Op *rest = build_binary(b, OP_SUB, x, build_binary(b, OP_UMUL, quotient, y));
    return build_resize(b, build_slice(b, rest, 0, (unsigned)mpz_sizeinbase(y->value, 2)), x->width,
                        false);
}

static Op *reduce(Rewriter *rewriter, const Op *old, void *context)
{
    (void)context;
    Op *op = rewriter_copy(rewriter, old);
    return op ? reduce_multiply(&rewriter->builder, op) : NULL;
}

void reduce_divides(Design *design)
{
    FOR_EACH (Region, region, design->regions) {
        bool is_loop = region_is_loop(region);
        region_rewrite(design, region, reduce_divide, &is_loop);
    }
}

void reduce_multiplies(Design *design)
{
    design_rewrite(design, reduce, NULL);
}
