// The work behind hwkit_fixed.h, which includes this once for each size of integer, HWKIT_FX_BITS.
// The macros there choose a size in which nothing here overflows.

#define HWKIT_FX_NAME(bits, name) hwkit_fx##bits##_##name
#define HWKIT_FX_NAME_IN(bits, name) HWKIT_FX_NAME(bits, name)
#define FX_(name) HWKIT_FX_NAME_IN(HWKIT_FX_BITS, name)
#define FX_INT_ FX_(Int)

// ---- Signed integers ----

#if HWKIT_FX_BITS <= 128 || defined __clang__

#if HWKIT_FX_BITS == 64
typedef int64_t FX_INT_;
typedef uint64_t FX_(Unsigned);
#elif HWKIT_FX_BITS == 128
typedef __int128_t FX_INT_;
typedef __uint128_t FX_(Unsigned);
#else
__extension__ typedef _BitInt(HWKIT_FX_BITS) FX_INT_;
__extension__ typedef unsigned _BitInt(HWKIT_FX_BITS) FX_(Unsigned);
#endif

#define FX_OF_(n) ((FX_INT_)(n))
#define FX_LOW_(a) ((int64_t)(a))
#define FX_PLUS_(a, b) ((a) + (b))
#define FX_MINUS_(a, b) ((a) - (b))
#define FX_TIMES_(a, b) ((a) * (b))
#define FX_OVER_(a, b) ((a) / (b))
#define FX_LEFT_(a, n) ((FX_INT_)((FX_(Unsigned))(a) << (n)))
#define FX_RIGHT_(a, n) ((a) >> (n))
#define FX_UNSIGNED_RIGHT_(a, n) ((FX_INT_)((FX_(Unsigned))(a) >> (n)))
#define FX_LESS_(a, b) ((a) < (b))
#define FX_EQUAL_(a, b) ((a) == (b))

#else // gcc has nothing wider, so it works on limbs. Hardware never comes this way.

#define FX_LIMBS_ (HWKIT_FX_BITS / 64)
typedef struct {
    uint64_t limb[FX_LIMBS_];
} FX_INT_;

static inline FX_INT_ FX_(of)(int64_t n)
{
    FX_INT_ r;
    for (int i = 0; i < FX_LIMBS_; i++)
        r.limb[i] = (uint64_t)(i ? n >> 63 : n);
    return r;
}

static inline FX_INT_ FX_(sum)(FX_INT_ a, FX_INT_ b, bool subtracts)
{
    __uint128_t carry = subtracts;
    for (int i = 0; i < FX_LIMBS_; i++, carry >>= 64) {
        carry += (__uint128_t)a.limb[i] + (subtracts ? ~b.limb[i] : b.limb[i]);
        a.limb[i] = (uint64_t)carry;
    }
    return a;
}

static inline FX_INT_ FX_(product)(FX_INT_ a, FX_INT_ b)
{
    FX_INT_ r = {{0}};
    for (int i = 0; i < FX_LIMBS_; i++) {
        __uint128_t carry = 0;
        for (int j = 0; i + j < FX_LIMBS_; j++, carry >>= 64) {
            carry += (__uint128_t)a.limb[i] * b.limb[j] + r.limb[i + j];
            r.limb[i + j] = (uint64_t)carry;
        }
    }
    return r;
}

// The bits of `a` from `first` up. Zeros lie below it, and its sign or zeros above.
static inline FX_INT_ FX_(bits_from)(FX_INT_ a, int first, bool is_signed)
{
    uint64_t above = is_signed ? 0 - (a.limb[FX_LIMBS_ - 1] >> 63) : 0;
    FX_INT_ r;
    for (int i = 0; i < FX_LIMBS_; i++) {
        __uint128_t pair = 0;
        for (int k = i + (first >> 6) + 1; k >= i + (first >> 6); k--)
            pair = pair << 64 | (k < 0 ? 0 : k < FX_LIMBS_ ? a.limb[k] : above);
        r.limb[i] = (uint64_t)(pair >> (first & 63));
    }
    return r;
}

static inline bool FX_(less)(FX_INT_ a, FX_INT_ b)
{
    int i = FX_LIMBS_ - 1;
    while (i && a.limb[i] == b.limb[i])
        i--;
    return i == FX_LIMBS_ - 1 ? (int64_t)a.limb[i] < (int64_t)b.limb[i] : a.limb[i] < b.limb[i];
}

static inline FX_INT_ FX_(quotient)(FX_INT_ a, FX_INT_ b)
{
    FX_INT_ zero = {{0}}, r = zero;
    bool a_negative = FX_(less)(a, zero), b_negative = FX_(less)(b, zero);
    a = FX_(sum)(zero, a, a_negative);
    b = FX_(sum)(zero, b, b_negative);
    for (int bit = HWKIT_FX_BITS - 1; bit >= 0; bit--) {
        if (!FX_(less)(FX_(bits_from)(a, bit, false), b)) {
            a = FX_(sum)(a, FX_(bits_from)(b, -bit, false), true);
            r.limb[bit / 64] |= (uint64_t)1 << bit % 64;
        }
    }
    return FX_(sum)(zero, r, a_negative != b_negative);
}

#define FX_OF_(n) FX_(of)(n)
#define FX_LOW_(a) ((int64_t)(a).limb[0])
#define FX_PLUS_(a, b) FX_(sum)(a, b, false)
#define FX_MINUS_(a, b) FX_(sum)(a, b, true)
#define FX_TIMES_(a, b) FX_(product)(a, b)
#define FX_OVER_(a, b) FX_(quotient)(a, b)
#define FX_LEFT_(a, n) FX_(bits_from)(a, -(int)(n), false)
#define FX_RIGHT_(a, n) FX_(bits_from)(a, n, true)
#define FX_UNSIGNED_RIGHT_(a, n) FX_(bits_from)(a, n, false)
#define FX_LESS_(a, b) FX_(less)(a, b)
#define FX_EQUAL_(a, b) (!FX_(less)(a, b) && !FX_(less)(b, a))

#endif

// ---- Fixed point ----

HWKIT_FX_INLINE FX_INT_ FX_(wrap)(FX_INT_ n, HwkitFx format)
{
    int spare = HWKIT_FX_BITS - format.width;
    n = FX_LEFT_(n, spare);
    return format.modes & HWKIT_FX_SIGNED ? FX_RIGHT_(n, spare) : FX_UNSIGNED_RIGHT_(n, spare);
}

// Bits beyond the width are ignored, so hardware needs neither to keep nor to compute with them.
HWKIT_FX_INLINE FX_INT_ FX_(load)(HwkitFx x)
{
    FX_INT_ n = FX_OF_(0);
    __builtin_memcpy(&n, x.raw, (unsigned)x.size);
    return FX_(wrap)(n, x);
}

HWKIT_FX_INLINE FX_INT_ FX_(aligned)(HwkitFx x, int fraction)
{
    return FX_LEFT_(FX_(load)(x), fraction - x.fraction);
}

HWKIT_FX_INLINE void FX_(store)(HwkitFx r, FX_INT_ n)
{
    __builtin_memcpy(r.raw, &n, (unsigned)r.size);
}

HWKIT_FX_INLINE void FX_(copy)(HwkitFx r, HwkitFx a)
{
    FX_(store)(r, FX_(load)(a));
}

HWKIT_FX_INLINE void FX_(neg)(HwkitFx r, HwkitFx a)
{
    FX_(store)(r, FX_MINUS_(FX_OF_(0), FX_(load)(a)));
}

HWKIT_FX_INLINE void FX_(abs)(HwkitFx r, HwkitFx a)
{
    FX_INT_ n = FX_(load)(a);
    FX_(store)(r, FX_LESS_(n, FX_OF_(0)) ? FX_MINUS_(FX_OF_(0), n) : n);
}

HWKIT_FX_INLINE void FX_(add)(HwkitFx r, HwkitFx a, HwkitFx b)
{
    FX_(store)(r, FX_PLUS_(FX_(aligned)(a, r.fraction), FX_(aligned)(b, r.fraction)));
}

HWKIT_FX_INLINE void FX_(sub)(HwkitFx r, HwkitFx a, HwkitFx b)
{
    FX_(store)(r, FX_MINUS_(FX_(aligned)(a, r.fraction), FX_(aligned)(b, r.fraction)));
}

HWKIT_FX_INLINE void FX_(mul)(HwkitFx r, HwkitFx a, HwkitFx b)
{
    FX_(store)(r, FX_TIMES_(FX_(load)(a), FX_(load)(b)));
}

HWKIT_FX_INLINE void FX_(div)(HwkitFx r, HwkitFx a, HwkitFx b)
{
    FX_(store)(r, FX_OVER_(FX_(aligned)(a, r.fraction + b.fraction), FX_(load)(b)));
}

HWKIT_FX_INLINE bool FX_(compare)(HwkitFx a, HwkitFx b, int orders)
{
    int fraction = HWKIT_FX_MAX(a.fraction, b.fraction);
    FX_INT_ x = FX_(aligned)(a, fraction), y = FX_(aligned)(b, fraction);
    return (orders & HWKIT_FX_LESS && FX_LESS_(x, y)) ||
           (orders & HWKIT_FX_EQUAL && FX_EQUAL_(x, y)) ||
           (orders & HWKIT_FX_GREATER && FX_LESS_(y, x));
}

HWKIT_FX_INLINE void FX_(shift)(HwkitFx x, unsigned count, bool is_left)
{
    int steps = count < HWKIT_FX_BITS ? (int)count : HWKIT_FX_BITS - 1;
    FX_INT_ n = FX_(load)(x);
    FX_(store)(x, is_left ? FX_(wrap)(FX_LEFT_(n, steps), x) : FX_RIGHT_(n, steps));
}

// What to add to `n` so that dropping its low bits rounds as the mode says.
HWKIT_FX_INLINE FX_INT_ FX_(bias)(FX_INT_ n, int dropped, int modes)
{
    FX_INT_ half = FX_LEFT_(FX_OF_(1), dropped - 1), under_half = FX_MINUS_(half, FX_OF_(1));
    bool negative = FX_LESS_(n, FX_OF_(0)), odd = FX_LOW_(FX_RIGHT_(n, dropped)) & 1;
    switch (modes & HWKIT_FX_ROUNDING) {
    case FX_TRN_ZERO: return negative ? FX_PLUS_(half, under_half) : FX_OF_(0);
    case FX_RND: return half;
    case FX_RND_ZERO: return FX_PLUS_(under_half, FX_OF_(negative));
    case FX_RND_MIN_INF: return under_half;
    case FX_RND_INF: return FX_PLUS_(under_half, FX_OF_(!negative));
    case FX_RND_CONV: return FX_PLUS_(under_half, FX_OF_(odd));
    default: return FX_OF_(0);
    }
}

HWKIT_FX_INLINE FX_INT_ FX_(round)(FX_INT_ n, int dropped, int modes)
{
    if (dropped <= 0)
        return FX_LEFT_(n, -dropped);
    return FX_RIGHT_(FX_PLUS_(n, FX_(bias)(n, dropped, modes)), dropped);
}

// Stores `n`, and says whether that was an overflow to count.
HWKIT_FX_INLINE bool FX_(fit)(HwkitFx r, FX_INT_ n)
{
    bool is_signed = r.modes & HWKIT_FX_SIGNED;
    int mode = r.modes & HWKIT_FX_OVERFLOW;
    FX_INT_ end = FX_LEFT_(FX_OF_(1), r.width - is_signed);
    FX_INT_ most = FX_MINUS_(end, FX_OF_(1));
    FX_INT_ least =
        is_signed ? FX_MINUS_(FX_OF_(mode == FX_SAT_SYM && r.width > 1), end) : FX_OF_(0);
    bool above = FX_LESS_(most, n), below = FX_LESS_(n, least);
    if (mode == FX_SAT || mode == FX_SAT_SYM)
        FX_(store)(r, above ? most : below ? least : n);
    else if (mode == FX_SAT_ZERO)
        FX_(store)(r, above || below ? FX_OF_(0) : n);
    else
        FX_(store)(r, FX_(wrap)(n, r));
    return (above | below) && mode != FX_MODULO;
}

// Here and below, a longer shift than the clamped one would give the same result.
HWKIT_FX_INLINE bool FX_(convert)(HwkitFx r, HwkitFx a)
{
    int dropped = hwkit_fx_clamp(a.fraction - r.fraction, -HWKIT_FX_BITS, a.width + 2);
    return FX_(fit)(r, FX_(round)(FX_(load)(a), dropped, r.modes));
}

HWKIT_FX_INLINE bool FX_(from_double)(HwkitFx r, double value)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    int exponent = (int)(bits >> 52 & 0x7ff);
    int64_t size = (int64_t)((bits & UINT64_MAX >> 12) | (uint64_t)(exponent != 0) << 52);
    int dropped = hwkit_fx_clamp(1075 - exponent - !exponent - r.fraction, -r.width - 1, 55);
    return FX_(fit)(r, FX_(round)(FX_OF_(bits >> 63 ? -size : size), dropped, r.modes));
}

// What is shifted out stays in the lowest bit, so that the result is rounded only once.
HWKIT_FX_INLINE double FX_(to_double)(HwkitFx x)
{
    FX_INT_ n = FX_(load)(x);
    int power = -x.fraction;
    bool inexact = false;
    for (; !FX_EQUAL_(n, FX_OF_(FX_LOW_(n))); n = FX_RIGHT_(n, 8), power += 8)
        inexact |= (FX_LOW_(n) & 0xff) != 0;
    return hwkit_fx_ldexp((double)(FX_LOW_(n) | inexact), power);
}

#undef HWKIT_FX_BITS
#undef FX_
#undef FX_INT_
#undef FX_LIMBS_
#undef FX_OF_
#undef FX_LOW_
#undef FX_PLUS_
#undef FX_MINUS_
#undef FX_TIMES_
#undef FX_OVER_
#undef FX_LEFT_
#undef FX_RIGHT_
#undef FX_UNSIGNED_RIGHT_
#undef FX_LESS_
#undef FX_EQUAL_
