// The sin, cos, exp, log, fmin and fmax that kernels use, in software and in hardware alike.
// Results are within 1 ulp for every argument. errno and the exception flags are left alone.
//
// The work is done in fixed point, which makes far smaller and faster hardware than floating-point
// operators would. No loop depends on data, so a loop that calls these can be pipelined. Masks
// that look idle tell the compiler how wide a multiplier must be.
#ifndef HWKIT_MATH_H
#define HWKIT_MATH_H

#include <stdint.h>

// Each is inlined with a constant `size`, 32 for float or 64 for double, and works on bit patterns.
#define HWKIT_GENERIC static inline __attribute__((always_inline))

typedef __uint128_t HwkitWide;

enum { HWKIT_TABLE_POINT = 62 }; // fraction bits of the tables, unless one says otherwise

HWKIT_GENERIC int hwkit_fraction_bits(int size)
{
    return size == 32 ? 23 : 52;
}

HWKIT_GENERIC int hwkit_bias(int size)
{
    return size == 32 ? 127 : 1023;
}

// Fraction bits of the fixed-point arithmetic.
HWKIT_GENERIC int hwkit_point(int size)
{
    return size == 32 ? 32 : HWKIT_TABLE_POINT;
}

HWKIT_GENERIC uint64_t hwkit_low(uint64_t value, int bits)
{
    return bits < 64 ? value & (((uint64_t)1 << bits) - 1) : value;
}

HWKIT_GENERIC uint64_t hwkit_infinity(int size)
{
    return (uint64_t)(2 * hwkit_bias(size) + 1) << hwkit_fraction_bits(size);
}

HWKIT_GENERIC uint64_t hwkit_nan(int size)
{
    return hwkit_infinity(size) | (uint64_t)1 << (hwkit_fraction_bits(size) - 1);
}

HWKIT_GENERIC int hwkit_exponent(int size, uint64_t x)
{
    return (int)(hwkit_low(x, size - 1) >> hwkit_fraction_bits(size)) - hwkit_bias(size);
}

// Of a normal number.
HWKIT_GENERIC uint64_t hwkit_significand(int size, uint64_t x)
{
    return hwkit_low(x, hwkit_fraction_bits(size)) | (uint64_t)1 << hwkit_fraction_bits(size);
}

// Shifts a value of 2 * size bits up to its leading one, and returns it in [1, 2).
HWKIT_GENERIC uint64_t hwkit_normalise(int size, HwkitWide value, int *zeros)
{
    uint64_t low = (uint64_t)value, high = size == 32 ? low : (uint64_t)(value >> 64);
    if (size == 32) {
        *zeros = __builtin_clzll(low | 1);
        return low << *zeros >> (63 - hwkit_point(size));
    }
    *zeros = high ? __builtin_clzll(high | 1) : 64 + __builtin_clzll(low | 1);
    return (uint64_t)(value << *zeros >> (127 - hwkit_point(size)));
}

// Rounds value * 2^exponent, for a value in [1, 4). `may_underflow` allows a subnormal result.
HWKIT_GENERIC uint64_t hwkit_pack(int size, uint64_t value, int exponent, int may_underflow)
{
    int point = hwkit_point(size), fraction_bits = hwkit_fraction_bits(size);
    int high = (int)(value >> (point + 1)) & 1;
    int below = exponent + high + hwkit_bias(size) - 1; // the leading bit adds the last one
    uint64_t halves = (high ? value >> 1 : value) >> (point - fraction_bits - 1);
    if (may_underflow && below < 0) {
        halves = below < -63 ? 0 : halves >> (-below & 63);
        below = 0;
    }
    halves = hwkit_low(halves, fraction_bits + 2);
    return hwkit_low((((uint64_t)below << (fraction_bits + 1)) + halves + 1) >> 1, size - 1);
}

// The product of `fraction`, in [0, 1), and a value of `bits` bits.
HWKIT_GENERIC uint64_t hwkit_scale(int size, uint64_t fraction, uint64_t value, int bits)
{
    int used = bits < hwkit_point(size) ? bits : hwkit_point(size);
    uint64_t top = hwkit_low(fraction >> (hwkit_point(size) - used), used);
    return (uint64_t)((HwkitWide)top * hwkit_low(value, bits) >> used);
}

// terms[0] + terms[1] u + terms[2] u^2 ..., or the same in -u if `alternate`, for u in [0, 1).
// Later terms get narrower multipliers, and those too small for this size get none.
HWKIT_GENERIC uint64_t hwkit_series(int size, const uint64_t *terms, int count, uint64_t u,
                                    int alternate)
{
    uint64_t sum = 0;
    int bits = 0;
#pragma GCC unroll 16
    for (int i = count - 1; i >= 0; i--) {
        uint64_t term = terms[i] >> (HWKIT_TABLE_POINT - hwkit_point(size));
        uint64_t rest = hwkit_scale(size, u, sum, bits);
        sum = alternate ? term - rest : term + rest;
        bits = term < 4 ? 0 : 64 - __builtin_clzll(term + term / 16);
    }
    return sum;
}

// x / (pi / 2) modulo 4, with 2 * size - 2 fraction bits, for a magnitude of at least 2^-size / 2.
// As Payne and Hanek showed, only a window of the bits of 2 / pi matters for any one exponent.
HWKIT_GENERIC HwkitWide hwkit_quarter_turns(int size, uint64_t x)
{
    // 2 / pi, with its binary point after the second word.
    static const uint64_t two_over_pi[] = {0,
                                           0,
                                           0xa2f9836e4e441529,
                                           0xfc2757d1f534ddc0,
                                           0xdb6295993c439041,
                                           0xfe5163abdebbc561,
                                           0xb7246e3a424dd2e0,
                                           0x06492eea09d1921c,
                                           0xfe1deb1cb129a73e,
                                           0xe88235f52ebb4484,
                                           0xe99c7026b45f7e41,
                                           0x3991d639835339f4,
                                           0x9c845f8bbdf9283b,
                                           0x1ff897ffde05980f,
                                           0xef2f118b5a0a6d1f,
                                           0x6d367ecf27cb09b7,
                                           0x4f463f669e5fea2d,
                                           0x7527bac7ebe5f17b,
                                           0x3d0739f78a5292ea,
                                           0x6bfb5fb11f8d5d08,
                                           0x56033046fc7b6bab};
    unsigned start = (unsigned)(hwkit_exponent(size, x) - hwkit_fraction_bits(size) + 126);
    uint64_t words[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        unsigned at = start / (unsigned)size + i;
        words[i] =
            size == 32 ? (uint32_t)(two_over_pi[at / 2 % 8] >> (at % 2 ? 0 : 32)) : two_over_pi[at];
    }
    HwkitWide parts[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        HwkitWide pair = (HwkitWide)words[i] << size | words[i + 1];
        uint64_t window = hwkit_low((uint64_t)(pair << start % (unsigned)size >> size), size);
        parts[i] = (HwkitWide)window * hwkit_significand(size, x);
    }
    return (parts[0] << size) + parts[1] + (parts[2] >> size);
}

// sin(x), or cos(x) as the sine of a quarter turn more.
HWKIT_GENERIC uint64_t hwkit_sine(int size, uint64_t x, int cosine)
{
    // sin(y pi / 2) / y in powers of y^2: (pi / 2)^(2 i + 1) / (2 i + 1)!
    static const uint64_t terms[] = {0x6487ed5110b4611a,
                                     0x295779cc4b7ca57d,
                                     0x519af19dd6ab875,
                                     0x4cb4b3398af617,
                                     0x2a0f0690fdcf0,
                                     0xf183a7ef444,
                                     0x3d1e869a03,
                                     0xb7d6dcf9,
                                     0x1aaec33,
                                     0x31481,
                                     0x4a2,
                                     0x6};
    int point = hwkit_point(size), exponent = hwkit_exponent(size, x);
    if (exponent > hwkit_bias(size))
        return hwkit_nan(size);
    if (exponent < -(hwkit_fraction_bits(size) + 3) / 2 - cosine)
        return cosine ? (uint64_t)hwkit_bias(size) << hwkit_fraction_bits(size) : x;

    HwkitWide turns = hwkit_quarter_turns(size, x);
    unsigned quadrant = (unsigned)(turns >> (2 * size - 2)) + (unsigned)cosine;
    uint64_t negative = ((quadrant >> 1) ^ (cosine ? 0 : x >> (size - 1))) & 1;
    HwkitWide y = (quadrant & 1 ? ~turns : turns) << 2;
    uint64_t top = hwkit_low((uint64_t)(y >> (2 * size - point)), point);
    uint64_t ratio = hwkit_series(size, terms, 12, hwkit_scale(size, top, top, point), 1);
    int zeros = 0;
    uint64_t normal = hwkit_normalise(size, y, &zeros);
    uint64_t value = (uint64_t)((HwkitWide)normal * hwkit_low(ratio, point + 1) >> point);
    return negative << (size - 1) | hwkit_pack(size, value, -1 - zeros, 0);
}

HWKIT_GENERIC HwkitWide hwkit_ln2(int point)
{
    return ((HwkitWide)0xb172 << 64 | 0x17f7d1cf79abc9e4U) >> (80 - point);
}

// exp(x) = 2^(n / 64) exp(r), where r = x - n ln(2) / 64 is small and positive.
HWKIT_GENERIC uint64_t hwkit_exponential(int size, uint64_t x)
{
    // (exp(u / 64) - 1) / u: 1 / (64^(i + 1) (i + 1)!)
    static const uint64_t terms[] = {0x100000000000000, 0x2000000000000, 0x2aaaaaaaaab, 0x2aaaaaaab,
                                     0x2222222,         0x16c17,         0xd0};
    // 2^(i / 64)
    static const uint64_t powers[] = {
        0x4000000000000000, 0x40b268f9de0183ba, 0x4166c34c5615d0ec, 0x421d1461d66f2023,
        0x42d561b3e6243d8a, 0x438fb0cb4f468808, 0x444c0740496d4294, 0x450a6abaa4b77ecd,
        0x45cae0f1f545eb73, 0x468d6fadbf2dd4f3, 0x47521cc5a2e6a9e0, 0x4818ee218a3358ee,
        0x48e1e9b9d588e19b, 0x49ad159789f37496, 0x4a7a77d47f7b84b1, 0x4b4a169b900c2d00,
        0x4c1bf828c6dc54b8, 0x4cf022c9905bfd32, 0x4dc69cdceaa72a9c, 0x4e9f6cd3967fdba8,
        0x4f7a993048d088d7, 0x50582887dcb8a7e1, 0x513821818624b40c, 0x521a8ad704f3404f,
        0x52ff6b54d8a89c75, 0x53e6c9da74b29ab5, 0x54d0ad5a753e077c, 0x55bd1cdad49f699c,
        0x56ac1f752150a563, 0x579dbc56b48521ba, 0x5891fac0e95612c8, 0x5988e20954889245,
        0x5a827999fcef3242, 0x5b7ec8f19468bbc9, 0x5c7dd7a3b17dcf75, 0x5d7fad59099f22fe,
        0x5e8451cfac061b5f, 0x5f8bccdb3d398841, 0x6096266533384a2b, 0x61a3666d124bb204,
        0x62b39508aa836d6f, 0x63c6ba6455dcd8ae, 0x64dcdec3371793d1, 0x65f60a7f79393e2e,
        0x6712460a8fc24072, 0x683199ed779592ca, 0x69540ec8f895722d, 0x6a79ad55e7f6fd10,
        0x6ba27e656b4eb57a, 0x6cce8ae13c57ebdb, 0x6dfddbcbed791bab, 0x6f307a412f074892,
        0x70666f76154a7089, 0x719fc4b95f452d29, 0x72dc8373be41a454, 0x741cb5281e25ee34,
        0x75606373ee921c97, 0x76a7980f6cca15c2, 0x77f25ccdee6d7ae6, 0x7940bb9e2cffd89d,
        0x7a92be8a92436616, 0x7be86fb985689ddc, 0x7d41d96db915019d, 0x7e9f06067a4360ba};
    int point = hwkit_point(size), exponent = hwkit_exponent(size, x);
    int whole_bits = size == 32 ? 7 : 10, negative = (int)(x >> (size - 1));
    if (hwkit_low(x, size - 1) > hwkit_infinity(size))
        return hwkit_nan(size);
    if (exponent >= whole_bits)
        return negative ? 0 : hwkit_infinity(size);

    HwkitWide largest = (HwkitWide)hwkit_significand(size, x)
                        << (point + whole_bits - 1 - hwkit_fraction_bits(size));
    HwkitWide fixed = exponent < -point ? 0 : largest >> ((whole_bits - 1 - exponent) & 127);
    // n is an estimate that errs low; 64 / ln(2) has 15 fraction bits here, and x has 10.
    int64_t steps =
        (int64_t)hwkit_low((uint64_t)(fixed >> (point - 10)), whole_bits + 10) * 3025551;
    int n = (int)(((negative ? -steps : steps) - (1 << 22)) >> 25);
    uint64_t taken = (uint64_t)((HwkitWide)(__int128_t)n * hwkit_ln2(point + 12) >> 18);
    uint64_t r = (negative ? -(uint64_t)fixed : (uint64_t)fixed) - taken;
    uint64_t u = hwkit_low(r << 6, point);

    uint64_t growth = hwkit_scale(size, u, hwkit_series(size, terms, 7, u, 0), point - 5);
    uint64_t power = powers[n & 63] >> (HWKIT_TABLE_POINT - point);
    uint64_t value = power + hwkit_scale(size, power >> 1, growth << 1, point - 4);
    if ((n >> 6) + (int)(value >> (point + 1)) > hwkit_bias(size))
        return hwkit_infinity(size);
    return hwkit_pack(size, value, n >> 6, 1);
}

// log(x) = e ln(2) - log(c) + log(1 + r), where x = 2^e z and r = c z - 1 is small and exact.
// Around x = 1 the first two parts are zero, so nothing cancels.
HWKIT_GENERIC uint64_t hwkit_logarithm(int size, uint64_t x)
{
    // log(1 + r) / r in powers of 64 r: 1 / (64^i (i + 1))
    static const uint64_t terms[] = {
        0x4000000000000000, 0x80000000000000, 0x1555555555555, 0x40000000000, 0xccccccccd,
        0x2aaaaaab,         0x924925,         0x20000,         0x71c,         0x1a};
    // 256 c, by the top of the fraction. z is in [1, 1.5) in the first half, then in [0.75, 1).
    static const uint16_t inverses[] = {
        256, 250, 246, 243, 239, 236, 232, 229, 226, 223, 220, 217, 214, 211, 209, 206,
        204, 201, 199, 196, 194, 192, 189, 187, 185, 183, 181, 179, 177, 175, 173, 172,
        340, 336, 333, 329, 326, 323, 320, 317, 314, 311, 308, 305, 302, 299, 297, 294,
        291, 289, 286, 284, 281, 279, 277, 274, 272, 270, 267, 265, 263, 261, 259, 256};
    // |log(c)|, with 64 fraction bits
    static const uint64_t logs[] = {0x0,
                                    0x612494a3232afa3,
                                    0xa33576a16f1f4c6,
                                    0xd5779687d887e0d,
                                    0x11973bd1465566d1,
                                    0x14d3115d207eac5e,
                                    0x19335e5d594988ae,
                                    0x1c885801bc4b2369,
                                    0x1fe89139dbd56595,
                                    0x235456fc47ee53c7,
                                    0x26cbf9602b202c5f,
                                    0x2a4fcbc9436b19f4,
                                    0x2de02516ead57739,
                                    0x317d5fd671fd1855,
                                    0x33ed880e112cc827,
                                    0x37a10e7077b15a1e,
                                    0x3a206fe4cabcf6b0,
                                    0x3deb5bc9b9ffcbbe,
                                    0x407ab9589b1a43dd,
                                    0x445e3a089f91ef79,
                                    0x46fe658d69ae5377,
                                    0x49a58844d36e49e1,
                                    0x4dad9ddaf8445bb3,
                                    0x5066d08f57a31c87,
                                    0x532782785cb0efbb,
                                    0x55efdd4f2347eb7b,
                                    0x58c00c2ceab124ee,
                                    0x5b983b9abc65c859,
                                    0x5e7899a1f3ecf63f,
                                    0x616155ddb72feab8,
                                    0x6452a18d6fda2653,
                                    0x65ce8d0c4d5ab73b,
                                    0x48a507ef3de59689,
                                    0x459d72aeae98380e,
                                    0x4351ad5e6add2c82,
                                    0x4039b116b540731a,
                                    0x3de15b97b8b26ca4,
                                    0x3b83794157d8fac2,
                                    0x391fef8f35344358,
                                    0x36b6a33d1f6b48dd,
                                    0x3447783fc56ac632,
                                    0x31d251bd10da8155,
                                    0x2f57120421b21238,
                                    0x2cd59a84e55aa1be,
                                    0x2a4dcbc743686f46,
                                    0x27bf8561d98c5395,
                                    0x2607ae31c8ffa5fd,
                                    0x236e55aa5ecf4052,
                                    0x20ce2a2594b2dc54,
                                    0x1f0a30c01162a661,
                                    0x1c5e548f5bc74316,
                                    0x1a926d3a4ad56365,
                                    0x17da766d7b12cc84,
                                    0x160658a93750c3b2,
                                    0x142edcbea646f03c,
                                    0x116536eea37ae0e8,
                                    0xf85186008b15331,
                                    0xda16eb88cb8df61,
                                    0xac52dd7e4726a46,
                                    0x8d86cc491ecbfe1,
                                    0x6e7f009ebe465ff,
                                    0x4f3a910d1a95d3c,
                                    0x2fb88ebf0214edc,
                                    0x0};
    int point = hwkit_point(size), fraction_bits = hwkit_fraction_bits(size);
    if (hwkit_low(x, size - 1) == 0)
        return (uint64_t)1 << (size - 1) | hwkit_infinity(size);
    if (x >= hwkit_infinity(size))
        return x == hwkit_infinity(size) ? x : hwkit_nan(size);

    int subnormal = x >> fraction_bits == 0;
    uint64_t z = subnormal ? hwkit_low(x, fraction_bits) << 1 : hwkit_significand(size, x);
    int zeros = __builtin_clzll(z << (63 - fraction_bits) | 1);
    z = hwkit_low(z << zeros, fraction_bits + 1);
    unsigned index = (unsigned)(z >> (fraction_bits - 6)) & 63, halved = index >> 5;
    int e = hwkit_exponent(size, x) - zeros + (int)halved;

    int r_point = fraction_bits + 9;
    uint64_t product = (halved ? z : z << 1) * (inverses[index] & 511U);
    int rising = (int)(product >> r_point) & 1;
    uint64_t r = hwkit_low(rising ? product : -product, r_point - 6);
    uint64_t ratio = hwkit_series(size, terms, 10, r << (point + 6 - r_point), rising);

    // The sum has 2 * size bits, in two's complement.
    int sum_point = size == 32 ? 56 : 117, ln2_point = point + 6;
    HwkitWide rest = (HwkitWide)r * hwkit_low(ratio, point + 1) >> (r_point + point - sum_point);
    HwkitWide log_c = (HwkitWide)(logs[index] >> (size == 32 ? 24 : 0))
                      << (sum_point - (size == 32 ? 40 : 64));
    HwkitWide sum = (HwkitWide)(__int128_t)e * hwkit_ln2(ln2_point) << (sum_point - ln2_point);
    sum += (halved ? -log_c : log_c) + (rising ? rest : -rest);
    uint64_t negative = (uint64_t)(sum >> (2 * size - 1)) & 1;
    uint64_t value = hwkit_normalise(size, negative ? ~sum : sum, &zeros);
    if (x == (uint64_t)hwkit_bias(size) << fraction_bits)
        return 0;
    return negative << (size - 1) | hwkit_pack(size, value, 2 * size - 1 - sum_point - zeros, 0);
}

// C leaves fmin and fmax open for zeros of opposite sign and signalling NaNs, and compilers differ.
// Here equal operands give `b`, and a signalling NaN gives a NaN.
HWKIT_GENERIC uint64_t hwkit_choose(int size, int first, uint64_t a, uint64_t b)
{
    uint64_t quiet = hwkit_nan(size) ^ hwkit_infinity(size);
    int a_nan = hwkit_low(a, size - 1) > hwkit_infinity(size);
    int b_nan = hwkit_low(b, size - 1) > hwkit_infinity(size);
    if ((a_nan & !(a & quiet)) | (b_nan & !(b & quiet)))
        return hwkit_nan(size);
    return first | b_nan ? a : b;
}

#define HWKIT_DEFINE_MATH(f, Real, Bits, size)                                               \
    HWKIT_GENERIC uint64_t hwkit_bits##f(Real x)                                             \
    {                                                                                        \
        union {                                                                              \
            Real real;                                                                       \
            Bits bits;                                                                       \
        } both = {.real = x};                                                                \
        return both.bits;                                                                    \
    }                                                                                        \
    HWKIT_GENERIC Real hwkit_real##f(uint64_t x)                                             \
    {                                                                                        \
        union {                                                                              \
            Real real;                                                                       \
            Bits bits;                                                                       \
        } both = {.bits = (Bits)x};                                                          \
        return both.real;                                                                    \
    }                                                                                        \
    static inline Real hwkit_sin##f(Real x)                                                  \
    {                                                                                        \
        return hwkit_real##f(hwkit_sine(size, hwkit_bits##f(x), 0));                         \
    }                                                                                        \
    static inline Real hwkit_cos##f(Real x)                                                  \
    {                                                                                        \
        return hwkit_real##f(hwkit_sine(size, hwkit_bits##f(x), 1));                         \
    }                                                                                        \
    static inline Real hwkit_exp##f(Real x)                                                  \
    {                                                                                        \
        return hwkit_real##f(hwkit_exponential(size, hwkit_bits##f(x)));                     \
    }                                                                                        \
    static inline Real hwkit_log##f(Real x)                                                  \
    {                                                                                        \
        return hwkit_real##f(hwkit_logarithm(size, hwkit_bits##f(x)));                       \
    }                                                                                        \
    static inline Real hwkit_fmin##f(Real a, Real b)                                         \
    {                                                                                        \
        return hwkit_real##f(hwkit_choose(size, a < b, hwkit_bits##f(a), hwkit_bits##f(b))); \
    }                                                                                        \
    static inline Real hwkit_fmax##f(Real a, Real b)                                         \
    {                                                                                        \
        return hwkit_real##f(hwkit_choose(size, b < a, hwkit_bits##f(a), hwkit_bits##f(b))); \
    }

HWKIT_DEFINE_MATH(f, float, uint32_t, 32)
HWKIT_DEFINE_MATH(, double, uint64_t, 64)

#endif
