// Measures the math library's error against the host's long double functions.
// Usage: math_test CASES, or math_test all for every float.
#include "cases.h"

#include <float.h>
#include <hwkit/hwkit_math.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double LIMIT_ULPS = 0.6;

typedef struct {
    const char *name;
    float (*narrow)(float);
    double (*wide)(double);
    double (*narrow_reference)(double);
    long double (*wide_reference)(long double);
} Function;

static const Function functions[] = {
    {"sin", hwkit_sinf, hwkit_sin, sin, sinl},
    {"cos", hwkit_cosf, hwkit_cos, cos, cosl},
    {"exp", hwkit_expf, hwkit_exp, exp, expl},
    {"log", hwkit_logf, hwkit_log, log, logl},
};

typedef struct {
    double ulps, argument;
} Worst;

// `rounded` is the exact result in the format under test.
static void record(Worst *worst, double x, double got, long double exact, double rounded,
                   int digits, int least_exponent)
{
    double ulps = 0;
    if (isnan(rounded) || isnan(got))
        ulps = isnan(rounded) && isnan(got) ? 0 : INFINITY;
    else if (!signbit(got) != !signbit(rounded))
        ulps = INFINITY;
    else if (isinf(rounded) || exact == 0)
        ulps = got == rounded ? 0 : INFINITY;
    else
        ulps = (double)scalbnl(fabsl(got - exact),
                               digits - (int)fmax(ilogbl(exact) + 1, least_exponent));
    if (ulps > worst->ulps)
        *worst = (Worst){ulps, x};
}

static void try_narrow(const Function *function, Worst *worst, float x)
{
    double exact = function->narrow_reference(x);
    record(worst, x, function->narrow(x), exact, (float)exact, FLT_MANT_DIG, FLT_MIN_EXP);
}

static void try_wide(const Function *function, Worst *worst, double x)
{
    long double exact = function->wide_reference(x);
    record(worst, x, function->wide(x), exact, (double)exact, DBL_MANT_DIG, DBL_MIN_EXP);
}

// Arguments where a reduction cancels or a result leaves the normal range.
static double awkward_argument(void)
{
    double noise = ldexp((double)(int64_t)random_bits(), -63 - random_below(56));
    switch (random_below(4)) {
    case 0: return M_PI_2 * (double)random_pattern(24);
    case 1: return 1 + noise;
    case 2: return M_LN2 / 64 * (random_below(140000) - 70000) + noise;
    default: return 750 * noise;
    }
}

static bool report(const char *name, const char *suffix, Worst worst)
{
    printf("%s%s: %.3f ulp at %a\n", name, suffix, worst.ulps, worst.argument);
    return worst.ulps <= LIMIT_ULPS;
}

static bool measure(const Function *function, long cases)
{
    Worst narrow = {0}, wide = {0};
    // The numbers of each format that lie nearest to a multiple of pi / 2.
    try_narrow(function, &narrow, 0x1.f37c8ap+95F);
    try_wide(function, &wide, 0x1.6ac5b262ca1ffp+849);
    for (long i = 0; i < cases; i++) {
        try_narrow(function, &narrow, hwkit_realf(random_float(32, random_bits())));
        try_narrow(function, &narrow, (float)awkward_argument());
        try_wide(function, &wide, hwkit_real(random_float(64, random_bits())));
        try_wide(function, &wide, awkward_argument());
    }
    bool narrow_right = report(function->name, "f", narrow);
    return report(function->name, "", wide) && narrow_right;
}

static bool measure_every_float(const Function *function)
{
    Worst worst = {0};
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits++) {
        float x = hwkit_realf(bits);
        // Most results are correctly rounded, and so need no closer look.
        float rounded = (float)function->narrow_reference(x);
        if (hwkit_bitsf(function->narrow(x)) != hwkit_bitsf(rounded))
            try_narrow(function, &worst, x);
    }
    return report(function->name, "f", worst);
}

static bool choices_are_fixed(void)
{
    double signalling = hwkit_real(0x7ff0000000000001);
    return hwkit_fmin(2, -3) == -3 && hwkit_fmaxf(2, -3) == 2 && hwkit_fmin(NAN, 1) == 1 &&
           hwkit_fmaxf(1, NAN) == 1 && isnan(hwkit_fmax(1, signalling)) &&
           signbit(hwkit_fmax(0.0, -0.0)) && !signbit(hwkit_fminf(-0.0F, 0.0F));
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    bool right = choices_are_fixed();
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        right &= strcmp(argv[1], "all") == 0 ? measure_every_float(&functions[i])
                                             : measure(&functions[i], strtol(argv[1], NULL, 10));
    return !right;
}
