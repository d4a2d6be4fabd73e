// The meaning of each operation, on constants.
#include "ir/build.h"

bool op_is_int(const Op *op, uint64_t value)
{
    return op_is_const(op) && !mpz_cmp_ui(op->value, value);
}

bool op_is_all_ones(const Op *op)
{
    return op_is_const(op) && mpz_popcount(op->value) == op->width;
}

void op_signed_value(mpz_t result, const Op *op)
{
    if (mpz_tstbit(op->value, op->width - 1))
        mpz_cdiv_r_2exp(result, op->value, op->width);
    else
        mpz_set(result, op->value);
}

static bool reads_signed(OpKind kind)
{
    return kind == OP_SEXT || kind == OP_SMUL || kind == OP_ASHR || kind == OP_SLT;
}

Op *fold_constants(Builder *b, const Op *model, Op *const *args)
{
    for (unsigned i = 0; i < model->arg_count; i++)
        if (!op_is_const(args[i]))
            return NULL;
    const Op *last = args[model->arg_count - 1];
    BIG(x);
    BIG(y);
    BIG(result);
    if (reads_signed(model->kind)) {
        op_signed_value(x, args[0]);
        op_signed_value(y, last);
    } else {
        mpz_set(x, args[0]->value);
        mpz_set(y, last->value);
    }
    uint64_t amount =
        mpz_cmp_ui(last->value, model->width) < 0 ? mpz_get_ui(last->value) : model->width;
    switch (model->kind) {
    case OP_SLICE: mpz_fdiv_q_2exp(result, x, model->immediate); break;
    case OP_ZEXT:
    case OP_SEXT: mpz_set(result, x); break;
    case OP_CONCAT:
        mpz_mul_2exp(result, x, last->width);
        mpz_ior(result, result, y);
        break;
    case OP_NOT: mpz_com(result, x); break;
    case OP_AND: mpz_and(result, x, y); break;
    case OP_OR: mpz_ior(result, x, y); break;
    case OP_XOR: mpz_xor(result, x, y); break;
    case OP_ADD: mpz_add(result, x, y); break;
    case OP_SUB: mpz_sub(result, x, y); break;
    case OP_UDIV: mpz_sgn(y) ? mpz_fdiv_q(result, x, y) : mpz_set_si(result, -1); break;
    case OP_UREM: mpz_sgn(y) ? mpz_fdiv_r(result, x, y) : mpz_set(result, x); break;
    case OP_UMUL:
    case OP_SMUL: mpz_mul(result, x, y); break;
    case OP_SHL: mpz_mul_2exp(result, x, amount); break;
    case OP_LSHR:
    case OP_ASHR: mpz_fdiv_q_2exp(result, x, amount); break;
    case OP_EQ: mpz_set_ui(result, !mpz_cmp(x, y)); break;
    case OP_ULT:
    case OP_SLT: mpz_set_ui(result, mpz_cmp(x, y) < 0); break;
    case OP_SELECT: return args[mpz_sgn(x) ? 1 : 2];
    case OP_LOOKUP: memory_initial_word(result, model->memory, mpz_get_ui(x)); break;
    default: g_assert_not_reached();
    }
    return build_const(b, model->width, result);
}
