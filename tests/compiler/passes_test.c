// Seeded property tests: the builder's rules and the arithmetic passes keep the value of random
// expressions. The reference is fold.c, applied to the expression as it was first written down.
#include "opt/passes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { INPUTS = 3, EXPRESSIONS = 2500, SAMPLES = 6 };

static unsigned below(GRand *random, unsigned end)
{
    return (unsigned)g_rand_int_range(random, 0, (int)end);
}

static unsigned any_width(GRand *random)
{
    static const unsigned COMMON[] = {1, 2, 8, 16, 32, 33, 64};
    return below(random, 3) ? COMMON[below(random, G_N_ELEMENTS(COMMON))] : 1 + below(random, 90);
}

// Mostly runs of equal bits, where rules apply and carries are long.
static void any_number(GRand *random, mpz_t number, unsigned width)
{
    unsigned flip_odds = below(random, 4) ? 1 + width / 2 : 2;
    bool bit = below(random, 2);
    mpz_set_ui(number, 0);
    for (unsigned at = 0; at < width; at++) {
        bit ^= !below(random, flip_odds);
        if (bit)
            mpz_setbit(number, at);
    }
    if (!below(random, 4))
        mpz_fdiv_r_2exp(number, number, below(random, 6));
}

static Op *raw(Region *region, OpKind kind, unsigned width, unsigned immediate, Op *x, Op *y, Op *z)
{
    Op model = {.kind = kind, .width = width, .immediate = immediate, .arg_count = !!x + !!y + !!z};
    return region_append(region, &model, (Op *[]){x, y, z});
}

static Op *any_constant(GRand *random, Region *region, unsigned width)
{
    Op model = {.kind = OP_CONST, .width = width};
    mpz_init(model.value);
    any_number(random, model.value, width);
    Op *op = region_append(region, &model, NULL);
    mpz_clear(model.value);
    return op;
}

static Op *any_value(GRand *random, Region *region, unsigned width)
{
    if (!below(random, 4))
        return any_constant(random, region, width);
    unsigned count = region->ops->len;
    Op *op =
        region->ops->pdata[count - 1 - below(random, below(random, 2) ? count : MIN(count, 4))];
    if (op->width < width)
        return raw(region, below(random, 2) ? OP_ZEXT : OP_SEXT, width, 0, op, NULL, NULL);
    unsigned low = below(random, 2) ? 0 : below(random, op->width - width + 1);
    return op->width == width ? op : raw(region, OP_SLICE, width, low, op, NULL, NULL);
}

static Op *any_operation(GRand *random, Region *region)
{
    OpKind kind = OP_CONCAT + below(random, OP_SELECT - OP_CONCAT + 1);
    unsigned width = any_width(random);
    bool shifts = kind == OP_SHL || kind == OP_LSHR || kind == OP_ASHR;
    bool multiplies = kind == OP_UMUL || kind == OP_SMUL;
    Op *x = any_value(random, region, width);
    Op *y = any_value(random, region,
                      shifts                            ? 1 + below(random, 7)
                      : multiplies || kind == OP_CONCAT ? any_width(random)
                                                        : width);
    if (kind == OP_UDIV || kind == OP_UREM) // by zero is undefined
        y = op_is_const(y) && mpz_sgn(y->value)
                ? y
                : raw(region, OP_OR, width, 0, y,
                      raw(region, OP_NOT, width, 0, raw(region, OP_ADD, width, 0, x, x, NULL), NULL,
                          NULL),
                      NULL);
    if (kind == OP_NOT)
        return raw(region, kind, width, 0, x, NULL, NULL);
    if (kind == OP_SELECT)
        return raw(region, kind, width, 0, any_value(random, region, 1), x, y);
    bool compares = kind == OP_EQ || kind == OP_ULT || kind == OP_SLT;
    return raw(region, kind,
               compares            ? 1
               : kind == OP_CONCAT ? width + y->width
               : multiplies        ? any_width(random)
                                   : width,
               0, x, y, NULL);
}

typedef struct {
    Op *operands[INPUTS];
    Op *results[INPUTS];
} Evaluation;

static Op *substitute(Rewriter *rewriter, const Op *old, void *context);

static Op *evaluate_unit(Rewriter *rewriter, const Op *op)
{
    Op *x = rewritten(rewriter, op->args[0]), *y = rewritten(rewriter, op->args[1]);
    Evaluation round = {.results = {NULL, x, build_int(&rewriter->builder, 2 * y->width + 2, 0)}};
    for (unsigned i = 0; i < MAX(op->unit->rounds, 1); i++) {
        round = (Evaluation){.operands = {round.results[1], y, round.results[2]}};
        rewriter_splice(rewriter, op->unit->body->entry, substitute, &round);
    }
    return round.results[0];
}

static Op *substitute(Rewriter *rewriter, const Op *old, void *context)
{
    Evaluation *evaluation = context;
    if (old->kind == OP_INPUT)
        return evaluation->operands[old->immediate];
    if (old->kind == OP_UNIT)
        return evaluate_unit(rewriter, old);
    for (unsigned i = 0; old->kind == OP_DONE && i < old->arg_count; i++)
        evaluation->results[i] = rewritten(rewriter, old->args[i]);
    return op_has(old, TRAIT_EFFECT) ? NULL : rewriter_copy(rewriter, old);
}

static Op *evaluate(Rewriter *rewriter, const Region *region, Op *const *operands)
{
    Evaluation evaluation = {{operands[0], operands[1], operands[2]}, {NULL}};
    rewriter_splice(rewriter, region, substitute, &evaluation);
    assert_true(op_is_const(evaluation.results[0]));
    return evaluation.results[0];
}

static void assert_same_values(GRand *random, Design *design, const Region *original, unsigned seed)
{
    g_autoptr(Region) scratch = region_copy(original);
    Rewriter rewriter;
    rewriter_start(&rewriter, design, scratch);
    BIG(number);
    for (int sample = 0; sample < SAMPLES; sample++) {
        Op *operands[INPUTS];
        for (int i = 0; i < INPUTS; i++) {
            unsigned width = ((Op *)original->ops->pdata[i])->width;
            any_number(random, number, width);
            operands[i] = build_const(&rewriter.builder, width, number);
        }
        if (evaluate(&rewriter, original, operands) !=
            evaluate(&rewriter, design->entry, operands)) {
            design_print(
                &(Design){.regions = &(GPtrArray){(void *[]){(void *)original, design->entry}, 2},
                          .variables = design->variables,
                          .memories = design->memories,
                          .units = design->memories},
                stderr);
            fail_msg("expression %u changed its value", seed);
        }
    }
    rewriter_finish(&rewriter);
}

static void rebuild(Design *design)
{
    design_rewrite(design, NULL, NULL);
}

static void split_units(Design *design)
{
    FOR_EACH (Unit, unit, design->units) {
        narrow_values(unit->body);
        split_slow_ops(unit->body);
    }
}

static void passes_keep_values(void **state)
{
    (void)state;
    void (*const passes[])(Design *) = {
        rebuild,           balance_trees, narrow_values,  reduce_divides, narrow_values,
        reduce_multiplies, trim_sums,     split_slow_ops, narrow_values,  split_units};
    Kernel kernel = {0};
    for (unsigned seed = 0; seed < EXPRESSIONS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Design) design = design_new(&kernel, device_find(seed % 2 ? "xc7" : "ice40"),
                                              seed % 4 < 2 ? 6000 : 10000);
        Region *region = design->entry = region_new(design, "test", (SourcePos){0});
        for (unsigned i = 0; i < INPUTS; i++)
            raw(region, OP_INPUT, any_width(random), i, NULL, NULL, NULL);
        for (unsigned count = below(random, 7); count > 0; count--)
            any_operation(random, region);
        raw(region, OP_DONE, 0, 0, any_operation(random, region), NULL, NULL);
        raw(region, OP_GOTO, 0, 0, NULL, NULL, NULL);
        design_verify(design, "generation");
        g_autoptr(Region) original = region_copy(region);
        for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
            passes[i](design);
            design_verify(design, "a pass");
            assert_same_values(random, design, original, seed);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(passes_keep_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
