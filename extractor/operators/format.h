// The fields of a floating-point format, and rounding into it. Every file here is compiled once
// with FORMAT_BITS 32 and once with 64.
//
// This C describes circuits. Both arms of a condition exist in hardware and work at once, so the
// code is arranged for a short longest path, and types are as narrow as their values.
#pragma once

#include "operators.h"

// Truth values are joined by & and |, which are gates, where && and || would be branches.
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#pragma clang diagnostic ignored "-Wbitwise-conditional-parentheses"

#ifndef FORMAT_BITS
#define FORMAT_BITS 64
#endif

#define UINT(bits) unsigned _BitInt(bits)
#define CIRCUIT static inline __attribute__((always_inline))

#if FORMAT_BITS == 32
#define OPERATOR(name) hwkit_f32_##name
typedef uint32_t Bits;
typedef uint64_t DoubleBits;
enum { EXPONENT_BITS = 8, SHIFT_BITS = 5 };
#else
#define OPERATOR(name) hwkit_f64_##name
typedef uint64_t Bits;
typedef __uint128_t DoubleBits;
enum { EXPONENT_BITS = 11, SHIFT_BITS = 6 };
#endif

enum {
    PRECISION = FORMAT_BITS - EXPONENT_BITS,
    FRACTION_BITS = PRECISION - 1,
    BIAS = (1 << (EXPONENT_BITS - 1)) - 1,
    EXPONENT_SPECIAL = (1 << EXPONENT_BITS) - 1,
};

#define SIGN_BIT ((Bits)1 << (FORMAT_BITS - 1))
#define LEADING_BIT ((Bits)1 << FRACTION_BITS)
#define QUIET_BIT (LEADING_BIT >> 1)
#define FRACTION_MASK (LEADING_BIT - 1)
#define INFINITE ((Bits)EXPONENT_SPECIAL << FRACTION_BITS)

typedef UINT(EXPONENT_BITS) Exponent;
typedef _BitInt(EXPONENT_BITS + 2) WideExponent; // biased, but free to leave the format's range
typedef UINT(SHIFT_BITS) Shift;
typedef UINT(PRECISION) Significand;
// A significand in [1, 4), or less if it is subnormal, with one more bit below it.
typedef UINT(PRECISION + 2) Unrounded;

CIRCUIT bool sign_of(Bits a)
{
    return a >> (FORMAT_BITS - 1);
}

CIRCUIT Bits with_sign(bool sign, Bits magnitude)
{
    return (Bits)sign << (FORMAT_BITS - 1) | magnitude;
}

CIRCUIT Bits magnitude_of(Bits a)
{
    return a & ~SIGN_BIT;
}

CIRCUIT Exponent field_of(Bits a)
{
    return (Exponent)(a >> FRACTION_BITS);
}

// Subnormals have the exponent 1 and no leading bit.
CIRCUIT Exponent exponent_of(Bits a)
{
    return field_of(a) | (Exponent)(field_of(a) == 0);
}

CIRCUIT Significand significand_of(Bits a)
{
    return (Significand)((a & FRACTION_MASK) | (Bits)(field_of(a) != 0) << FRACTION_BITS);
}

CIRCUIT bool is_zero(Bits a)
{
    return magnitude_of(a) == 0;
}

// Infinite or NaN.
CIRCUIT bool is_special(Bits a)
{
    return field_of(a) == EXPONENT_SPECIAL;
}

CIRCUIT bool is_nan(Bits a)
{
    return is_special(a) & ((a & FRACTION_MASK) != 0);
}

// The sign is x86-64's: a NaN operand's, or else negative. It shows when a testbench prints it.
CIRCUIT Bits nan_from(Bits a, Bits b)
{
    return with_sign(is_nan(a) ? sign_of(a) : sign_of(b) | !is_nan(b), INFINITE | QUIET_BIT);
}

CIRCUIT Shift leading_zeros(Bits a)
{
    return (Shift)__builtin_clzg((Significand)(significand_of(a) | 1));
}

CIRCUIT Shift trailing_zeros(Bits a)
{
    return (Shift)__builtin_ctzg((Significand)(a | LEADING_BIT));
}

// The significand and exponent of a non-zero number, with a subnormal's leading one moved up.
CIRCUIT Significand normal_significand(Bits a)
{
    return (Significand)((Bits)significand_of(a) << leading_zeros(a));
}

CIRCUIT WideExponent normal_exponent(Bits a)
{
    return (WideExponent)exponent_of(a) - (WideExponent)leading_zeros(a);
}

// Rounds value * 2^exponent to a magnitude. `sticky` says that something non-zero lay below
// `value`. The exponent is from 1 to the largest finite one.
CIRCUIT Bits round_in_range(Exponent exponent, Unrounded value, bool sticky)
{
    bool high = value >> (PRECISION + 1), normal = (value >> PRECISION) & 1;
    bool bit0 = value & 1, bit1 = (value >> 1) & 1, bit2 = (value >> 2) & 1;
    bool up = high ? bit1 & (bit2 | bit0 | sticky) : bit0 & (bit1 | sticky);
    Bits if_high =
        (Bits)(Exponent)(exponent + 1) << FRACTION_BITS | ((Bits)(value >> 2) & FRACTION_MASK);
    Bits if_low = (Bits)(exponent >> 1) << PRECISION | (Bits)(exponent & normal) << FRACTION_BITS |
                  ((Bits)(value >> 1) & FRACTION_MASK);
    // A carry out of the fraction raises the exponent, to infinity if need be.
    Bits rounded = magnitude_of((high ? if_high : if_low) + up);
    return high & (exponent == EXPONENT_SPECIAL - 1) ? INFINITE : rounded;
}

// The same for any exponent, given a value in [1, 4).
CIRCUIT Bits round_any(WideExponent exponent, Unrounded value, bool sticky)
{
    bool tiny = exponent < 1;
    Shift shift = tiny ? (Shift)(1 - exponent) : 0;
    Bits lost = (Bits)value & ~(~(Bits)0 << shift);
    Bits rounded = round_in_range(tiny ? 1 : (Exponent)exponent, (Unrounded)((Bits)value >> shift),
                                  sticky | (lost != 0));
    if (exponent >= EXPONENT_SPECIAL)
        return INFINITE;
    return exponent < -PRECISION ? 0 : rounded;
}
