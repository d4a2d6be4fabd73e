// Addition by two paths that work side by side. A sum needs a long shift either to align its
// operands or to normalise a cancelled result, never both, so neither path has two long shifts.
#include "format.h"

// Adds or subtracts when the result moves by at most one place. `zeros` counts the trailing zeros
// of `small`, which tell whether aligning loses a bit sooner than the shifted bits could.
CIRCUIT Bits far_path(Exponent exponent, Significand big, Significand small, Exponent distance,
                      Shift zeros, bool subtract)
{
    typedef UINT(PRECISION + 4) Sum;
    Bits aligned = distance >= FORMAT_BITS ? 0 : ((Bits)small << 2) >> (Shift)distance;
    bool lost = (distance > (Exponent)(zeros + 2)) & (small != 0);
    // A difference is computed one place higher, so both kinds of result lie in [1, 4).
    Sum left = subtract ? (Sum)big << 4 | 1 : (Sum)big << 3;
    Sum right = subtract ? ~((Sum)aligned << 2 | (Sum)lost << 1) : (Sum)aligned << 1;
    Sum sum = left + right;
    return round_in_range(exponent - subtract, (Unrounded)(sum >> 2), lost | ((sum >> 1) & 1));
}

// Normalises an exact difference, whose top bit has the weight of `exponent`.
CIRCUIT Bits near_path(Exponent exponent, UINT(PRECISION + 1) difference)
{
    // A marker stops the shift where the result becomes subnormal.
    Bits marker = exponent >= FORMAT_BITS ? 0 : (LEADING_BIT << 2) >> (Shift)exponent;
    Shift shift = (Shift)__builtin_clzg((UINT(PRECISION + 1))(difference | marker | 1));
    Bits normalised = ((Bits)difference << shift) >> 1;
    Exponent field = normalised & LEADING_BIT ? exponent - shift : 0;
    return (Bits)field << FRACTION_BITS | (normalised & FRACTION_MASK);
}

Bits OPERATOR(add)(Bits a, Bits b)
{
    bool subtract = sign_of(a ^ b), swap = magnitude_of(a) < magnitude_of(b);
    Exponent exponent_a = exponent_of(a), exponent_b = exponent_of(b);
    Exponent exponent = swap ? exponent_b : exponent_a;
    Exponent distance = swap ? exponent_b - exponent_a : exponent_a - exponent_b;
    Significand big = swap ? significand_of(b) : significand_of(a);
    Significand small = swap ? significand_of(a) : significand_of(b);
    Shift zeros = swap ? trailing_zeros(a) : trailing_zeros(b);
    Bits far = far_path(exponent, big, small, distance, zeros, subtract);

    bool one_apart = (exponent_a ^ exponent_b) & 1;
    UINT(PRECISION + 1) difference = ((Bits)big << 1) - (one_apart ? small : (Bits)small << 1);
    bool cancels = subtract & (distance < 2) & !(one_apart & (bool)(difference >> PRECISION));
    Bits near = near_path(exponent, difference);

    bool opposite = (a ^ b) == SIGN_BIT;
    bool sign = (swap ? sign_of(b) : sign_of(a)) & !opposite;
    bool special = is_special(a) | is_special(b);
    bool nan = is_nan(a) | is_nan(b) | (special & opposite);
    Bits if_special = nan ? nan_from(a, b) : with_sign(sign, INFINITE);
    return special ? if_special : with_sign(sign, cancels ? near : far);
}
