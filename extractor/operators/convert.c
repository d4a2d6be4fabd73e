// Rounding to whole numbers, and conversions to and from integers and the other format.
#include "format.h"

// The bits of `a` that lie below its units, for a magnitude of at least 1.
CIRCUIT Bits below_units(Bits a)
{
    Bits mask = FRACTION_MASK >> (Shift)(field_of(a) - BIAS);
    return field_of(a) >= BIAS + FRACTION_BITS ? 0 : mask;
}

// Adds `increment` and drops the fraction. A magnitude below 1 becomes 1 if `small_rises`.
CIRCUIT Bits round_whole(Bits a, Bits increment, bool small_rises)
{
    Bits if_small = with_sign(sign_of(a), small_rises ? (Bits)BIAS << FRACTION_BITS : 0);
    Bits whole = ((a + increment) & ~below_units(a)) | (is_nan(a) ? QUIET_BIT : 0);
    return field_of(a) < BIAS ? if_small : whole;
}

CIRCUIT Bits round_directed(Bits a, bool outwards)
{
    return round_whole(a, outwards ? below_units(a) : 0, outwards & !is_zero(a));
}

Bits OPERATOR(trunc)(Bits a)
{
    return round_directed(a, false);
}

Bits OPERATOR(floor)(Bits a)
{
    return round_directed(a, sign_of(a));
}

Bits OPERATOR(ceil)(Bits a)
{
    return round_directed(a, !sign_of(a));
}

Bits OPERATOR(round)(Bits a)
{
    Bits below = below_units(a);
    return round_whole(a, below & ~(below >> 1), field_of(a) == BIAS - 1);
}

Bits OPERATOR(rint)(Bits a)
{
    // In [1, 2) the units bit is not stored, but the bit in its place is set, as BIAS is odd.
    Bits below = below_units(a);
    bool odd = a & below << 1 & ~below;
    return round_whole(a, odd ? below & ~(below >> 1) : below >> 1,
                       (field_of(a) == BIAS - 1) & ((a & FRACTION_MASK) != 0));
}

// `top` is the integer's magnitude, moved up by `zeros` so that its leading one is bit 127.
CIRCUIT Bits from_normalised(bool negative, __uint128_t top, unsigned bits, unsigned zeros)
{
    Unrounded value = (Unrounded)(top >> (127 - PRECISION)) | (Unrounded)1 << PRECISION;
    Exponent exponent = (Exponent)(BIAS + bits - 1 - zeros);
    return with_sign(negative, round_in_range(exponent, value, top << (PRECISION + 1) != 0));
}

#define INTEGER_CONVERSIONS(bits, Signed, Unsigned)                                        \
    CIRCUIT Bits from_magnitude##bits(bool negative, Unsigned n)                           \
    {                                                                                      \
        unsigned zeros = __builtin_clzg(n | 1);                                            \
        __uint128_t top = (__uint128_t)(n << zeros) << (128 - bits);                       \
        return n == 0 ? 0 : from_normalised(negative, top, bits, zeros);                   \
    }                                                                                      \
    Bits OPERATOR(from_u##bits)(Unsigned n)                                                \
    {                                                                                      \
        return from_magnitude##bits(false, n);                                             \
    }                                                                                      \
    Bits OPERATOR(from_i##bits)(Signed n)                                                  \
    {                                                                                      \
        return from_magnitude##bits(n < 0, n < 0 ? -(Unsigned)n : (Unsigned)n);            \
    }                                                                                      \
    Unsigned OPERATOR(to_i##bits)(Bits a)                                                  \
    {                                                                                      \
        enum { SPAN = bits + PRECISION <= 64 ? 64 : bits + PRECISION <= 128 ? 128 : 256 }; \
        unsigned shift = (BIAS + FRACTION_BITS + bits - field_of(a)) & (SPAN - 1);         \
        UINT(SPAN) significand = (Significand)(a | LEADING_BIT);                           \
        int field = field_of(a);                                                           \
        bool nothing = (field < BIAS) | (field >= BIAS + FRACTION_BITS + bits);            \
        Unsigned n = nothing ? 0 : (Unsigned)((significand << bits) >> shift);             \
        return sign_of(a) ? -n : n;                                                        \
    }

INTEGER_CONVERSIONS(32, int32_t, uint32_t)
INTEGER_CONVERSIONS(64, int64_t, uint64_t)
INTEGER_CONVERSIONS(128, __int128_t, __uint128_t)

#if FORMAT_BITS == 32
enum { F64_FRACTION_BITS = 52, F64_BIAS = 1023, F64_SPECIAL = 2047 };
enum { EXTRA_BITS = F64_FRACTION_BITS - FRACTION_BITS };

uint64_t hwkit_f32_to_f64(uint32_t a)
{
    uint64_t fraction = (normal_significand(a) & FRACTION_MASK) | (is_nan(a) ? QUIET_BIT : 0);
    UINT(11) field = (UINT(11))(normal_exponent(a) + (F64_BIAS - BIAS));
    field = is_special(a) ? F64_SPECIAL : is_zero(a) ? 0 : field;
    return (uint64_t)sign_of(a) << 63 | (uint64_t)field << F64_FRACTION_BITS |
           fraction << EXTRA_BITS;
}

uint32_t hwkit_f64_to_f32(uint64_t a)
{
    UINT(11) field = (UINT(11))(a >> F64_FRACTION_BITS);
    UINT(F64_FRACTION_BITS) fraction = a;
    Unrounded value = (Unrounded)(fraction >> (EXTRA_BITS - 1)) | (Unrounded)1 << PRECISION;
    bool sticky = (UINT(EXTRA_BITS - 1)) fraction != 0;
    Bits rounded = round_any((WideExponent)(field - (F64_BIAS - BIAS)), value, sticky);

    // Beyond these, the exponent above has wrapped.
    bool huge = field >= F64_BIAS + 2 * BIAS, vanishes = field < F64_BIAS - 2 * BIAS;
    bool nan = (field == F64_SPECIAL) & (fraction != 0);
    Bits extreme = (huge ? INFINITE : 0) | (nan ? QUIET_BIT : 0);
    return with_sign(a >> 63, huge | vanishes ? extreme : rounded);
}
#endif
