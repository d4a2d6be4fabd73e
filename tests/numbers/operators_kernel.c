// Every floating-point operator as a kernel, for `hwkit cosim --top kernel -- CASES`, which then
// compares their RTL with the host's arithmetic. -DBITS=32 or 64 picks the format.
#include "cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifndef BITS
#define BITS 64
#endif

#if BITS == 32
typedef float Real;
typedef double Other;
#define MATH(name) name##f
#else
typedef double Real;
typedef float Other;
#define MATH(name) name
#endif

enum { BATCH = 250 };

typedef struct {
    Real a, b;
    __uint128_t n;
} Case;

// C defines a conversion only for values in range.
#define TO_INTEGER(Type, x, low, high) ((x) >= (Real)(low) && (x) < (Real)(high) ? (Type)(x) : 0)

void kernel(const Case cases[BATCH], Real arithmetic[BATCH][5], Real chosen[BATCH][2],
            Real whole[BATCH][5], Real converted[BATCH][6], Other resized[BATCH],
            unsigned char relations[BATCH], __int128_t integers[BATCH][6])
{
    for (int i = 0; i < BATCH; i++) {
        Real a = cases[i].a, b = cases[i].b;
        __uint128_t n = cases[i].n;
        arithmetic[i][0] = a + b;
        arithmetic[i][1] = a - b;
        arithmetic[i][2] = a * b;
        arithmetic[i][3] = a / b;
        arithmetic[i][4] = MATH(sqrt)(a);
        chosen[i][0] = MATH(fmin)(a, b);
        chosen[i][1] = MATH(fmax)(a, b);
        whole[i][0] = MATH(floor)(a);
        whole[i][1] = MATH(ceil)(a);
        whole[i][2] = MATH(trunc)(a);
        whole[i][3] = MATH(round)(a);
        whole[i][4] = MATH(rint)(a);
        converted[i][0] = (Real)(int32_t)n;
        converted[i][1] = (Real)(uint32_t)n;
        converted[i][2] = (Real)(int64_t)n;
        converted[i][3] = (Real)(uint64_t)n;
        converted[i][4] = (Real)(__int128_t)n;
        converted[i][5] = (Real)n;
        resized[i] = (Other)a;
        relations[i] = (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | (a >= b) << 4 |
                       (a > b) << 5 | isunordered(a, b) << 6;
        integers[i][0] = TO_INTEGER(int32_t, a, -0x1p31, 0x1p31);
        integers[i][1] = TO_INTEGER(uint32_t, a, 0, 0x1p32);
        integers[i][2] = TO_INTEGER(int64_t, a, -0x1p63, 0x1p63);
        integers[i][3] = TO_INTEGER(uint64_t, a, 0, 0x1p64);
        integers[i][4] = TO_INTEGER(__int128_t, a, -0x1p127, 0x1p127);
        integers[i][5] = (__int128_t)TO_INTEGER(__uint128_t, a, 0, 0x1.fp127);
    }
}

int main(int argc, char **argv)
{
    static Case cases[BATCH];
    static Real arithmetic[BATCH][5], chosen[BATCH][2], whole[BATCH][5], converted[BATCH][6];
    static Other resized[BATCH];
    static unsigned char relations[BATCH];
    static __int128_t integers[BATCH][6];
    if (argc != 2)
        return 2;
    for (long left = strtol(argv[1], NULL, 10); left > 0; left -= BATCH) {
        for (int i = 0; i < BATCH; i++) {
            uint64_t a = random_float(BITS, random_bits()), b = random_float(BITS, a);
            memcpy(&cases[i].a, &a, sizeof(Real));
            memcpy(&cases[i].b, &b, sizeof(Real));
            cases[i].n = random_integer();
        }
        kernel(cases, arithmetic, chosen, whole, converted, resized, relations, integers);
    }
    return 0;
}
