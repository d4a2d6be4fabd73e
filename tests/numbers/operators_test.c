// Runs the operators' C natively against the host's arithmetic. Usage: operators_test CASES
#include "cases.h"
#include "operators/operators.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>

static int failures;

static void expect(bool right, const char *what, uint64_t a, uint64_t b)
{
    if (!right && failures++ < 20)
        printf("%s is wrong for %#" PRIx64 ", %#" PRIx64 "\n", what, a, b);
}

static bool same(double x, double y)
{
    return isnan(x) ? isnan(y) : x == y && !signbit(x) == !signbit(y);
}

#define AS(Type, value)          \
    (((union {                   \
         __typeof__(value) from; \
         Type to;                \
     }){value})                  \
         .to)
#define EXPECT(condition) expect(condition, #condition, a, b)
#define EXPECT_FLOAT(Real, bits, host) expect(same(AS(Real, bits), host), #bits, a, b)

// Only a quiet NaN is passed over, and C leaves the choice between zeros open.
#define EXPECT_CHOICE(Real, bits, function) \
    if (x == y)                             \
        EXPECT((bits) == b);                \
    else                                    \
        EXPECT_FLOAT(Real, bits, function(x, y))

#define DEFINE_CHECK(f, Real, Bits)                                        \
    static void check_##f(Bits a, Bits b, __uint128_t n)                   \
    {                                                                      \
        Real x = AS(Real, a), y = AS(Real, b);                             \
        EXPECT_FLOAT(Real, hwkit_##f##_add(a, b), x + y);                  \
        EXPECT_FLOAT(Real, hwkit_##f##_mul(a, b), x *y);                   \
        EXPECT_FLOAT(Real, hwkit_##f##_div(a, b), x / y);                  \
        EXPECT_FLOAT(Real, hwkit_##f##_sqrt(a), sqrt(x));                  \
        EXPECT(hwkit_##f##_less(a, b) == (x < y));                         \
        EXPECT(hwkit_##f##_equal(a, b) == (x == y));                       \
        EXPECT(hwkit_##f##_unordered(a, b) == isunordered(x, y));          \
        EXPECT_CHOICE(Real, hwkit_##f##_min(a, b), fmin);                  \
        EXPECT_CHOICE(Real, hwkit_##f##_max(a, b), fmax);                  \
        EXPECT_FLOAT(Real, hwkit_##f##_floor(a), floor(x));                \
        EXPECT_FLOAT(Real, hwkit_##f##_ceil(a), ceil(x));                  \
        EXPECT_FLOAT(Real, hwkit_##f##_trunc(a), trunc(x));                \
        EXPECT_FLOAT(Real, hwkit_##f##_round(a), round(x));                \
        EXPECT_FLOAT(Real, hwkit_##f##_rint(a), rint(x));                  \
        if (fabs(x) < 0x1p127) {                                           \
            EXPECT(hwkit_##f##_to_i32(a) == (uint32_t)(__int128_t)x);      \
            EXPECT(hwkit_##f##_to_i64(a) == (uint64_t)(__int128_t)x);      \
            EXPECT(hwkit_##f##_to_i128(a) == (__uint128_t)(__int128_t)x);  \
        } else if (x > 0 && x < 0x1p128) {                                 \
            EXPECT(hwkit_##f##_to_i128(a) == (__uint128_t)x);              \
        }                                                                  \
        EXPECT_FLOAT(Real, hwkit_##f##_from_i32(n), (Real)(int32_t)n);     \
        EXPECT_FLOAT(Real, hwkit_##f##_from_u32(n), (Real)(uint32_t)n);    \
        EXPECT_FLOAT(Real, hwkit_##f##_from_i64(n), (Real)(int64_t)n);     \
        EXPECT_FLOAT(Real, hwkit_##f##_from_u64(n), (Real)(uint64_t)n);    \
        EXPECT_FLOAT(Real, hwkit_##f##_from_i128(n), (Real)(__int128_t)n); \
        EXPECT_FLOAT(Real, hwkit_##f##_from_u128(n), (Real)n);             \
    }

DEFINE_CHECK(f32, float, uint32_t)
DEFINE_CHECK(f64, double, uint64_t)

static void check_resizing(uint32_t a, uint64_t b)
{
    EXPECT_FLOAT(double, hwkit_f32_to_f64(a), (double)AS(float, a));
    EXPECT_FLOAT(float, hwkit_f64_to_f32(b), (float)AS(double, b));
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    for (long cases = strtol(argv[1], NULL, 10); cases > 0; cases--) {
        uint32_t narrow = random_float(32, random_bits());
        uint64_t wide = random_float(64, random_bits());
        check_f32(narrow, random_float(32, narrow), random_integer());
        check_f64(wide, random_float(64, wide), random_integer());
        check_resizing(narrow, wide);
    }
    return failures != 0;
}
