// Seeded operands that crowd around the places where floating-point hardware goes wrong.
#pragma once

#include <stdint.h>

static uint64_t random_state = 1;

static inline uint64_t random_bits(void)
{
    uint64_t z = random_state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

static inline int random_below(int limit)
{
    return (int)(random_bits() % (unsigned)limit);
}

// Long runs of ones and zeros make the carries, ties and exact results that noise never does.
static inline uint64_t random_pattern(int bits)
{
    uint64_t all = ~(uint64_t)0 >> (64 - bits);
    uint64_t run = all >> random_below(bits), other_run = all >> random_below(bits);
    switch (random_below(10)) {
    case 0: return 0;
    case 1: return all;
    case 2: return run ^ other_run;
    case 3: return all ^ run ^ other_run;
    case 4: return (run ^ run >> 1) | (other_run ^ other_run >> 1);
    case 5: return random_bits() & all & ~run;
    case 6: return (random_bits() & all) | run;
    case 7: return random_bits() & run;
    default: return random_bits() & all;
    }
}

// A number of `bits` bits, 32 or 64. Often its exponent makes a sum with `partner` cancel, or a
// product or quotient land at an end of the range.
static inline uint64_t random_float(int bits, uint64_t partner)
{
    int fraction_bits = bits == 32 ? 23 : 52, special = bits == 32 ? 255 : 2047, bias = special / 2;
    int other = (int)(partner >> fraction_bits) & special;
    const int centres[] = {0,
                           special,
                           bias,
                           bias + 64,
                           other,
                           other,
                           bias - other,
                           bias + other,
                           3 * bias - other,
                           other - bias,
                           bias - 126,
                           bias + 127,
                           random_below(special)};
    int spread = random_below(2) ? 2 : fraction_bits + 12;
    int field = centres[random_below(sizeof centres / sizeof *centres)];
    field += random_below(2 * spread + 1) - spread;
    field = field < 0 ? 0 : field > special ? special : field;
    uint64_t fraction = random_pattern(fraction_bits);
    if (random_below(4) == 0)
        fraction ^= partner & (((uint64_t)1 << fraction_bits) - 1);
    return (random_bits() & 1) << (bits - 1) | (uint64_t)field << fraction_bits | fraction;
}

static inline __uint128_t random_integer(void)
{
    __uint128_t n = (__uint128_t)random_pattern(64) << 64 | random_pattern(64);
    n >>= random_below(128);
    return random_below(2) ? n : -n;
}
