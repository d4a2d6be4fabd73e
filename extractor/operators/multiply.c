// Multiplication, division and square root.
#include "format.h"

// Subnormal operands and results need one shift of the product between them. Its distance, and
// whether it loses a bit, follow from the operands while the multiplier works.
Bits OPERATOR(mul)(Bits a, Bits b)
{
    typedef UINT(SHIFT_BITS + 1) LongShift;
    DoubleBits product = (DoubleBits)significand_of(a) * significand_of(b);

    // If both are subnormal the product vanishes, so only one count matters.
    Shift zeros = leading_zeros(field_of(a) == 0 ? a : b);
    WideExponent sum = (WideExponent)exponent_of(a) + (WideExponent)exponent_of(b) - BIAS;
    WideExponent exponent = sum - (WideExponent)zeros;
    bool tiny = exponent < 1;
    LongShift shift = (LongShift)(tiny ? PRECISION - sum : FRACTION_BITS - zeros);
    bool sticky = (LongShift)(trailing_zeros(a) + 1 + trailing_zeros(b)) < shift;
    Bits rounded =
        round_in_range(tiny ? 1 : (Exponent)exponent, (Unrounded)((product << 1) >> shift), sticky);

    bool zero = is_zero(a) | is_zero(b), special = is_special(a) | is_special(b);
    bool nan = is_nan(a) | is_nan(b) | (zero & special);
    bool infinite = special | (exponent >= EXPONENT_SPECIAL), vanishes = zero | (sum < -PRECISION);
    Bits extreme = nan ? nan_from(a, b) : with_sign(sign_of(a ^ b), infinite ? INFINITE : 0);
    return infinite | vanishes ? extreme : with_sign(sign_of(a ^ b), rounded);
}

// Non-restoring division: each bit of the quotient costs one adder, and no multiplexer.
Bits OPERATOR(div)(Bits a, Bits b)
{
    typedef UINT(PRECISION + 1) Remainder; // two's complement
    Remainder divisor = normal_significand(b);
    Remainder remainder = (Remainder)normal_significand(a) - divisor;
    bool fits = !(remainder >> PRECISION);
    Unrounded quotient = fits;
#pragma clang loop unroll(full)
    for (int bit = 1; bit < PRECISION + 2; bit++) {
        remainder = (remainder << 1 | (Remainder)fits) + (divisor ^ -(Remainder)fits);
        fits = !(remainder >> PRECISION);
        quotient = quotient << 1 | (Unrounded)fits;
    }
    bool sticky = (remainder != 0) & (remainder != -divisor);
    WideExponent exponent = normal_exponent(a) - normal_exponent(b) + (BIAS - 1);
    Bits rounded = round_any(exponent, quotient, sticky);

    bool infinite = is_special(a) | is_zero(b), zero = is_zero(a) | is_special(b);
    bool nan = is_nan(a) | is_nan(b) | (infinite & zero);
    Bits extreme = nan ? nan_from(a, b) : with_sign(sign_of(a ^ b), infinite ? INFINITE : 0);
    return infinite | zero ? extreme : with_sign(sign_of(a ^ b), rounded);
}

// The same recurrence, with adders that grow with the root.
Bits OPERATOR(sqrt)(Bits a)
{
    WideExponent exponent = normal_exponent(a) + BIAS; // twice the result's, rounded down
    Bits radicand = (Bits)normal_significand(a) << (EXPONENT_BITS - 1);
    radicand = exponent & 1 ? radicand << 1 : radicand;
    Bits root = 0, remainder = 0;
    bool fits = true;
#pragma clang loop unroll(full)
    for (int bit = 0; bit <= PRECISION; bit++) {
        Bits sign = (Bits)4 << bit;
        remainder = remainder << 2 | radicand >> (FORMAT_BITS - 2);
        remainder = (remainder + ((root ^ -(Bits)fits) << 2 | 3)) & (2 * sign - 1);
        radicand <<= 2;
        fits = !(remainder & sign);
        root = root << 1 | fits;
    }
    // No root lies halfway between two numbers, so the last bit alone decides the rounding.
    Bits truncated =
        (Bits)(Exponent)(exponent >> 1) << FRACTION_BITS | ((root >> 1) & FRACTION_MASK);

    bool zero = is_zero(a), nan = is_nan(a) | (sign_of(a) & !zero);
    Bits extreme = nan ? nan_from(a, a) : with_sign(sign_of(a), zero ? 0 : INFINITE);
    return zero | sign_of(a) | is_special(a) ? extreme : magnitude_of(truncated + (root & 1));
}
