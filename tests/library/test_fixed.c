#include <hwkit/fixed.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef FX_FIXED(10, 8) Quarters;

// Converts each Quarters, and the same double, to a signed integer of four bits.
#define CHECK_MODES(rounding, overflow, rounded, fitted)                    \
    for (int raw = -512; raw < 512; raw++) {                                \
        typedef FX_FIXED(4, 4, rounding, overflow) Nibble;                  \
        double x = raw / 4.0, n = (rounded), want = (fitted);               \
        assert_true(fx_to(Nibble, fx_from_raw(Quarters, raw)).raw == want); \
        assert_true(fx_from_double(Nibble, x).raw == want);                 \
    }

static void test_modes(void **state)
{
    (void)state;
    CHECK_MODES(FX_TRN, FX_WRAP, floor(x), n - 16 * floor((n + 8) / 16));
    CHECK_MODES(FX_TRN_ZERO, FX_SAT, trunc(x), fmin(fmax(n, -8), 7));
    CHECK_MODES(FX_RND, FX_SAT_SYM, floor(x + 0.5), fmin(fmax(n, -7), 7));
    CHECK_MODES(FX_RND_ZERO, FX_SAT_ZERO, copysign(ceil(fabs(x) - 0.5), x),
                n < -8 || n > 7 ? 0 : n);
    CHECK_MODES(FX_RND_MIN_INF, FX_SAT, ceil(x - 0.5), fmin(fmax(n, -8), 7));
    CHECK_MODES(FX_RND_INF, FX_SAT, round(x), fmin(fmax(n, -8), 7));
    CHECK_MODES(FX_RND_CONV, FX_MODULO, rint(x), n - 16 * floor((n + 8) / 16));
    fx_overflow_clear();
}

static void test_operations_are_exact(void **state)
{
    (void)state;
    typedef FX_UFIXED(5, -1) Small;
    for (int i = -512; i < 512; i++) {
        for (int k = 1; k < 32; k++) {
            Quarters a = fx_from_raw(Quarters, i);
            Small b = fx_from_raw(Small, k);
            double x = i / 4.0, y = k / 64.0;
            assert_true(fx_to_double(fx_add(a, b)) == x + y);
            assert_true(fx_to_double(fx_sub(b, a)) == y - x);
            assert_true(fx_to_double(fx_mul(fx_abs(a), fx_neg(b))) == -fabs(x) * y);
            assert_true(fx_to_double(fx_div(a, b)) == trunc(x / y * 4) / 4);
            assert_true(fx_lt(a, b) == (x < y) && fx_ge(a, b) == (x >= y) &&
                        fx_eq(a, b) == (x == y));
            assert_true(fx_to_int(fx_scale(a, 1)) == (int)(2 * x));
            assert_true(fx_shr(a, k).raw == i >> k);
        }
    }
}

static void test_wide_values(void **state)
{
    (void)state;
    FX_FIXED(200, 200) sum = {.raw = {0}};
    for (int i = 0; i < 1024; i++)
        fx_accumulate(sum, fx_mul(fx_int(INT64_MIN), fx_int(UINT64_MAX)));
    // -(2^137 - 2^73)
    assert_true(sum.raw[0] == 0 && sum.raw[1] == 1 << 9 && sum.raw[2] == (uint64_t)-512);
    assert_true(fx_to_double(sum) == -0x1p137);
    assert_true(fx_eq(fx_div(fx_mul(sum, sum), sum), sum));
}

static void test_complex(void **state)
{
    (void)state;
    typedef FX_COMPLEX(Quarters) Point;
    static const Point z = {FX_LITERAL(Quarters, 1.49), FX_LITERAL(Quarters, -2)};
    static const Point w = {FX_LITERAL(Quarters, 3), FX_LITERAL(Quarters, 0.5)};
    __auto_type product = cfx_mul(z, cfx_conj(w));
    __auto_type twice = cfx_mul_real(w, fx_int(2));
    Point p = cfx_to(Point, cfx_sub(product, twice));
    cfx_accumulate(p, cfx_neg(z));
    assert_true(fx_to_double(p.re) == -4 && fx_to_double(p.im) == -5.75);
    assert_true(fx_to_double(cfx_norm(z)) == 6.25);
}

static void test_overflows_are_counted_by_line(void **state)
{
    (void)state;
    FX_UFIXED(3, 3, FX_SAT) saturating;
    FX_UFIXED(3, 3) wrapping;
    FX_UFIXED(3, 3, FX_MODULO) phase;
    fx_overflow_clear();
    int line = __LINE__;
    for (int i = 0; i < 10; i++) {
        fx_set(saturating, fx_int(i));
        fx_set(wrapping, fx_int(i - 5));
        fx_set(phase, fx_int(i));
    }
    FxOverflows lines[3];
    assert_int_equal(fx_overflow_lines(lines, 3), 2);
    assert_true(lines[0].line == line + 2 && lines[0].count == 2);
    assert_true(lines[1].line == line + 3 && lines[1].count == 5);
    assert_int_equal(fx_overflow_total(), 7);
    fx_overflow_clear();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_modes), cmocka_unit_test(test_operations_are_exact),
        cmocka_unit_test(test_wide_values), cmocka_unit_test(test_complex),
        cmocka_unit_test(test_overflows_are_counted_by_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
