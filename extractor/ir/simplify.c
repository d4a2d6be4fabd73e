// Rules for operations that cost hardware. Each turns an op into wiring or into a narrower op.
// A constant operand of a commuting op is on the right.
//
//     (x << 2) + 5  ->  concat(x + 1, 01)
#include "ir/build.h"

// How many low bits are plainly constant. Their value goes to `bits`.
static unsigned constant_tail(const Op *op, mpz_t bits)
{
    if (op->kind == OP_ZEXT || op->kind == OP_SEXT)
        op = op->args[0];
    if (op->kind == OP_CONCAT)
        op = op->args[1];
    if (!op_is_const(op))
        return 0;
    mpz_set(bits, op->value);
    return op->width;
}

static unsigned zero_tail(const Op *op)
{
    BIG(bits);
    unsigned length = constant_tail(op, bits);
    return mpz_sgn(bits) ? (unsigned)mpz_scan1(bits, 0) : length;
}

// The bits below the ones that are plainly zero.
static unsigned unsigned_bits(const Op *op)
{
    if (op_is_const(op))
        return (unsigned)mpz_sizeinbase(op->value, 2);
    return op->kind == OP_ZEXT ? op->args[0]->width : op->width;
}

static unsigned signed_bits(const Op *op)
{
    if (op_is_const(op)) {
        BIG(value);
        op_signed_value(value, op);
        if (mpz_sgn(value) < 0)
            mpz_com(value, value);
        return mpz_sgn(value) ? (unsigned)mpz_sizeinbase(value, 2) + 1 : 1;
    }
    return op->kind == OP_SEXT ? op->args[0]->width : MIN(unsigned_bits(op) + 1, op->width);
}

static Op *above(Builder *b, Op *value, unsigned low)
{
    return build_slice(b, value, low, value->width - low);
}

static Op *below(Builder *b, Op *value, unsigned width)
{
    return build_slice(b, value, 0, width);
}

// The op on the bits from `split` upwards, and on those below, with no carry between them.
static Op *in_two_parts(Builder *b, OpKind kind, Op *x, Op *y, unsigned split)
{
    Op *x_low = below(b, x, split);
    Op *low = build_binary(b, kind, x_low, below(b, y, split));
    Op *x_high = above(b, x, split);
    return build_concat(b, build_binary(b, kind, x_high, above(b, y, split)), low);
}

// With a constant, each run of equal bits is a wire, an inverter or a constant.
static Op *bitwise_by_runs(Builder *b, OpKind kind, Op *x, Op *y)
{
    enum { MAX_RUNS = 3 };
    unsigned runs = 0, first = 0;
    for (uint64_t at = 0; at < y->width && runs <= MAX_RUNS; runs++) {
        at = mpz_tstbit(y->value, at) ? mpz_scan0(y->value, at) : mpz_scan1(y->value, at);
        first = first ? first : (unsigned)at;
    }
    return runs <= MAX_RUNS ? in_two_parts(b, kind, x, y, first) : NULL;
}

static Op *simplify_bitwise(Builder *b, OpKind kind, Op *x, Op *y)
{
    if (x == y)
        return kind == OP_XOR ? build_int(b, x->width, 0) : x;
    if (op_is_int(y, 0))
        return kind == OP_AND ? y : x;
    if (op_is_all_ones(y))
        return kind == OP_AND ? x : kind == OP_OR ? y : build_not(b, x);
    if (op_is_const(y) && x->kind == kind && op_is_const(x->args[1]))
        return build_binary(b, kind, x->args[0], build_binary(b, kind, x->args[1], y));
    if (op_is_const(y) && kind != OP_XOR && (kind == OP_AND || zero_tail(y) < unsigned_bits(x)))
        return bitwise_by_runs(b, kind, x, y);
    unsigned x_bits = unsigned_bits(x), y_bits = unsigned_bits(y);
    if (MAX(x_bits, y_bits) < x->width || (kind == OP_AND && MIN(x_bits, y_bits) < x->width))
        return in_two_parts(b, kind, x, y,
                            kind == OP_AND ? MIN(x_bits, y_bits) : MAX(x_bits, y_bits));
    // Fields that do not overlap, as in (high << 8) | low.
    if (zero_tail(x) >= y_bits || zero_tail(y) >= x_bits)
        return in_two_parts(b, kind, x, y, MIN(x_bits, y_bits));
    return NULL;
}

static Op *simplify_add(Builder *b, Op *x, Op *y)
{
    if (op_is_int(y, 0))
        return x;
    if (x->width == 1)
        return build_binary(b, OP_XOR, x, y);
    if (x == y)
        return build_with_int(b, OP_SHL, x, 1);
    if (op_is_const(y) && x->kind == OP_ADD && op_is_const(x->args[1]))
        return build_binary(b, OP_ADD, x->args[0], build_binary(b, OP_ADD, x->args[1], y));
    // Fields that do not overlap. Other sums stay whole, so that addresses stay affine.
    if (zero_tail(x) >= unsigned_bits(y) || zero_tail(y) >= unsigned_bits(x))
        return build_binary(b, OP_OR, x, y);
    BIG(x_tail);
    BIG(y_tail);
    unsigned x_known = constant_tail(x, x_tail), y_known = constant_tail(y, y_tail);
    unsigned known = MIN(x_known, y_known);
    if (!known || known >= x->width)
        return NULL;
    // Known low bits make a known carry, as in the address of a field.
    mpz_fdiv_r_2exp(x_tail, x_tail, known);
    mpz_fdiv_r_2exp(y_tail, y_tail, known);
    mpz_add(x_tail, x_tail, y_tail);
    Op *high = build_with_int(b, OP_ADD, above(b, y, known), mpz_tstbit(x_tail, known));
    high = build_binary(b, OP_ADD, above(b, x, known), high);
    return build_concat(b, high, build_const(b, known, x_tail));
}

static Op *simplify_sub(Builder *b, Op *x, Op *y)
{
    if (x == y)
        return build_int(b, x->width, 0);
    if (op_is_const(y))
        return build_binary(b, OP_ADD, x, build_negate(b, y));
    if (x->width == 1)
        return build_binary(b, OP_XOR, x, y);
    if (op_is_int(x, 0) && y->kind == OP_ZEXT && y->args[0]->width == 1)
        return build_resize(b, y->args[0], x->width, true);
    if (x->kind == OP_ADD && (x->args[0] == y || x->args[1] == y))
        return x->args[x->args[0] == y];
    unsigned zeros = MIN(zero_tail(x), zero_tail(y));
    return zeros && zeros < x->width ? in_two_parts(b, OP_SUB, x, y, zeros) : NULL;
}

static Op *simplify_multiply(Builder *b, const Op *model, Op *x, Op *y)
{
    unsigned width = model->width;
    bool is_signed = model->kind == OP_SMUL;
    if (op_is_int(y, 0))
        return build_int(b, width, 0);
    if (op_is_int(y, 1) && (!is_signed || y->width > 1))
        return build_resize(b, x, width, is_signed);
    for (int turn = 0; turn < 2; turn++) {
        Op *factor = turn ? y : x, *other = turn ? x : y;
        if (factor->width > width)
            return build_multiply(b, model->kind, below(b, factor, width), other, width);
        unsigned zeros = zero_tail(factor);
        if (zeros >= width)
            return build_int(b, width, 0);
        if (zeros && zeros < factor->width) {
            Op *rest =
                build_multiply(b, model->kind, above(b, factor, zeros), other, width - zeros);
            return build_concat(b, rest, build_int(b, zeros, 0));
        }
        if (factor->width == 1) {
            Op *extended = build_resize(b, other, width, is_signed);
            Op *product = is_signed ? build_negate(b, extended) : extended;
            return build_select(b, factor, product, build_int(b, width, 0));
        }
    }
    return NULL;
}

static Op *simplify_shift(Builder *b, OpKind kind, Op *value, Op *amount)
{
    unsigned width = value->width;
    if (op_is_int(value, 0) || op_is_int(amount, 0))
        return value;
    if (amount->kind == OP_ZEXT)
        return build_binary(b, kind, value, amount->args[0]);
    if (!op_is_const(amount))
        return NULL;
    unsigned by =
        mpz_cmp_ui(amount->value, width) < 0 ? (unsigned)mpz_get_ui(amount->value) : width;
    if (kind == OP_ASHR)
        return build_resize(b, above(b, value, MIN(by, width - 1)), width, true);
    if (by == width)
        return build_int(b, width, 0);
    if (kind == OP_LSHR)
        return build_resize(b, above(b, value, by), width, false);
    Op *kept = below(b, value, width - by);
    return build_concat(b, kept, build_int(b, by, 0));
}

static Op *simplify_divide(Builder *b, OpKind kind, Op *x, Op *y)
{
    if (!op_is_const(y) || mpz_popcount(y->value) != 1)
        return NULL;
    unsigned bits = (unsigned)mpz_scan1(y->value, 0);
    if (kind == OP_UDIV)
        return build_with_int(b, OP_LSHR, x, bits);
    return bits ? build_resize(b, below(b, x, bits), x->width, false) : build_int(b, x->width, 0);
}

static Op *compare_low_bits(Builder *b, OpKind kind, Op *x, Op *y, unsigned width)
{
    Op *x_low = below(b, x, width);
    return build_binary(b, kind, x_low, below(b, y, width));
}

static Op *compare_narrower(Builder *b, OpKind kind, Op *x, Op *y)
{
    unsigned as_unsigned = MAX(unsigned_bits(x), unsigned_bits(y));
    unsigned as_signed = MAX(signed_bits(x), signed_bits(y));
    if (as_unsigned < x->width)
        return compare_low_bits(b, kind == OP_SLT ? OP_ULT : kind, x, y, as_unsigned);
    if (as_signed < x->width)
        return compare_low_bits(b, kind, x, y, as_signed);
    BIG(x_tail);
    BIG(y_tail);
    unsigned x_known = constant_tail(x, x_tail), y_known = constant_tail(y, y_tail);
    unsigned known = MIN(x_known, y_known);
    if (!known || known >= x->width)
        return NULL;
    if (!mpz_congruent_2exp_p(x_tail, y_tail, known))
        return kind == OP_EQ ? build_int(b, 1, 0) : NULL;
    Op *x_high = above(b, x, known);
    return build_binary(b, kind, x_high, above(b, y, known));
}

static Op *simplify_equal(Builder *b, Op *x, Op *y)
{
    if (x->width == 1)
        return build_not(b, build_binary(b, OP_XOR, x, y));
    if (op_is_const(y) && x->kind == OP_ZEXT && unsigned_bits(y) > unsigned_bits(x))
        return build_int(b, 1, 0);
    if (op_is_const(y) && x->kind == OP_ADD && op_is_const(x->args[1]))
        return build_binary(b, OP_EQ, x->args[0], build_binary(b, OP_SUB, y, x->args[1]));
    if (op_is_const(y) && x->kind == OP_SELECT && op_is_const(x->args[1]) &&
        op_is_const(x->args[2])) {
        Op *if_true = build_binary(b, OP_EQ, x->args[1], y);
        return build_select(b, x->args[0], if_true, build_binary(b, OP_EQ, x->args[2], y));
    }
    return compare_narrower(b, OP_EQ, x, y);
}

static Op *simplify_less(Builder *b, OpKind kind, Op *x, Op *y)
{
    if (kind == OP_SLT && op_is_int(y, 0))
        return build_sign(b, x);
    if (kind == OP_SLT && op_is_all_ones(x))
        return build_not(b, build_sign(b, y));
    if (kind == OP_SLT)
        return compare_narrower(b, kind, x, y);
    if (op_is_int(y, 0) || op_is_all_ones(x))
        return build_int(b, 1, 0);
    if (op_is_int(x, 0))
        return build_not(b, build_binary(b, OP_EQ, y, x));
    if (op_is_const(y) && mpz_popcount(y->value) == 1)
        return build_with_int(b, OP_EQ, above(b, x, (unsigned)mpz_scan1(y->value, 0)), 0);
    if (op_is_const(y) && unsigned_bits(y) > unsigned_bits(x))
        return build_int(b, 1, 1);
    if (op_is_const(x) && unsigned_bits(x) > unsigned_bits(y))
        return build_int(b, 1, 0);
    if (op_is_all_ones(y))
        return build_not(b, build_binary(b, OP_EQ, x, y));
    return compare_narrower(b, kind, x, y);
}

static Op *select_bit(Builder *b, Op *condition, Op *x, Op *y)
{
    if (op_is_const(x))
        return mpz_sgn(x->value) ? build_binary(b, OP_OR, condition, y)
                                 : build_binary(b, OP_AND, build_not(b, condition), y);
    if (op_is_const(y))
        return mpz_sgn(y->value) ? build_binary(b, OP_OR, build_not(b, condition), x)
                                 : build_binary(b, OP_AND, condition, x);
    return NULL;
}

static Op *select_low_bits(Builder *b, Op *condition, Op *x, Op *y, unsigned width)
{
    Op *x_low = below(b, x, width);
    return build_select(b, condition, x_low, below(b, y, width));
}

static Op *simplify_select(Builder *b, Op *condition, Op *x, Op *y)
{
    if (op_is_const(condition))
        return mpz_sgn(condition->value) ? x : y;
    if (x == y)
        return x;
    if (condition->kind == OP_NOT)
        return build_select(b, condition->args[0], y, x);
    if (x->kind == OP_SELECT || y->kind == OP_SELECT) {
        Formula holds = logic_of(b->logic, condition);
        Op *if_true = build_given(b, x, holds);
        Op *if_false = build_given(b, y, logic_not(b->logic, holds));
        if (if_true != x || if_false != y)
            return build_select(b, condition, if_true, if_false);
    }
    if (x->kind == OP_SELECT && x->args[2] == y)
        return build_select(b, build_both(b, condition, x->args[0]), x->args[1], y);
    if (y->kind == OP_SELECT && y->args[1] == x)
        return build_select(b, build_either(b, condition, y->args[0]), x, y->args[2]);
    if (x->width == 1)
        return select_bit(b, condition, x, y);
    unsigned bits = MAX(unsigned_bits(x), unsigned_bits(y));
    if (bits < x->width)
        return build_resize(b, select_low_bits(b, condition, x, y, bits), x->width, false);
    BIG(x_tail);
    BIG(y_tail);
    unsigned x_known = constant_tail(x, x_tail), y_known = constant_tail(y, y_tail);
    unsigned known = MIN(x_known, y_known);
    mpz_xor(y_tail, x_tail, y_tail);
    known = (unsigned)MIN(known, mpz_scan1(y_tail, 0));
    if (!known || known >= x->width || (op_is_const(x) && op_is_const(y)))
        return NULL;
    Op *x_high = above(b, x, known);
    Op *high = build_select(b, condition, x_high, above(b, y, known));
    return build_concat(b, high, build_const(b, known, x_tail));
}

Op *simplify_op(Builder *b, const Op *model, Op *const *args)
{
    Op *x = args[0], *y = args[model->arg_count - 1];
    switch (model->kind) {
    case OP_NOT: return x->kind == OP_NOT ? x->args[0] : NULL;
    case OP_AND:
    case OP_OR:
    case OP_XOR: return simplify_bitwise(b, model->kind, x, y);
    case OP_ADD: return simplify_add(b, x, y);
    case OP_SUB: return simplify_sub(b, x, y);
    case OP_UDIV:
    case OP_UREM: return simplify_divide(b, model->kind, x, y);
    case OP_UMUL:
    case OP_SMUL: return simplify_multiply(b, model, x, y);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return simplify_shift(b, model->kind, x, y);
    case OP_EQ: return x == y ? build_int(b, 1, 1) : simplify_equal(b, x, y);
    case OP_ULT:
    case OP_SLT: return x == y ? build_int(b, 1, 0) : simplify_less(b, model->kind, x, y);
    case OP_SELECT: return simplify_select(b, x, args[1], y);
    default: return NULL;
    }
}
