// Fixed-point and complex arithmetic, with the formats and results of Xilinx's ap_fixed. The model
// and the extracted C share this file; include <hwkit/fixed.h>.
//
//     typedef FX_FIXED(16, 1, FX_RND_CONV, FX_SAT) Sample;
//     Sample y = fx_to(Sample, fx_add(fx_mul(gain, x), offset));
//
// A value's format is part of its type. Operations are exact, and give a type that is wide enough;
// only a conversion rounds or overflows. Arguments are evaluated once, from left to right.
#ifndef HWKIT_FIXED_H
#define HWKIT_FIXED_H

#include <stdbool.h>
#include <stdint.h>

// ---- Types ----

// `width` bits, of which `integer` lie above the point, the sign included. A rounding mode and an
// overflow mode may follow. The member `raw` holds the bits: an integer up to 128 bits, and beyond
// that an array of uint64_t with the lowest first.
#define FX_FIXED(width, integer, ...) \
    HWKIT_FX_TYPE(width, (width) - (integer), HWKIT_FX_SIGNED | HWKIT_FX_MODES(__VA_ARGS__ + 0, 0))
#define FX_UFIXED(width, integer, ...) \
    HWKIT_FX_TYPE(width, (width) - (integer), HWKIT_FX_MODES(__VA_ARGS__ + 0, 0))
#define FX_COMPLEX(T) \
    struct {          \
        T re, im;     \
    }
// Declares a variable that keeps an exact result: `fx_auto product = fx_mul(a, b);`
#define fx_auto __auto_type

// Of a type or a variable. They are constants.
#define FX_WIDTH(T) HWKIT_FX_WIDTH(*(__typeof__(T) *)0)
#define FX_FRACTION(T) HWKIT_FX_FRACTION(*(__typeof__(T) *)0)

enum {
    FX_TRN,         // down; the default
    FX_TRN_ZERO,    // toward zero
    FX_RND,         // to the nearest, and a half up
    FX_RND_ZERO,    // ... toward zero
    FX_RND_MIN_INF, // ... down
    FX_RND_INF,     // ... away from zero
    FX_RND_CONV,    // ... to even

    FX_WRAP = 0 << 3,     // the default
    FX_SAT = 1 << 3,      // to the nearer end of the range
    FX_SAT_ZERO = 2 << 3, // to zero
    FX_SAT_SYM = 3 << 3,  // like FX_SAT, without the most negative value
    FX_MODULO = 4 << 3,   // wraps on purpose, as a phase does, and so is never counted
};

// ---- Conversions, which round and overflow as the target's type says ----

#define fx_to(T, x)                                   \
    __extension__({                                   \
        __typeof__((void)0, *(T *)0) hwkit_converted; \
        fx_set(hwkit_converted, x);                   \
        hwkit_converted;                              \
    })
#define fx_set(target, x)                          \
    __extension__({                                \
        __auto_type hwkit_target = &(target);      \
        __auto_type hwkit_source = (x);            \
        HWKIT_FX_SET(*hwkit_target, hwkit_source); \
    })
// target += x
#define fx_accumulate(target, x)                                \
    __extension__({                                             \
        __auto_type hwkit_total = &(target);                    \
        __auto_type hwkit_term = (x);                           \
        fx_set(*hwkit_total, fx_add(*hwkit_total, hwkit_term)); \
    })
#define fx_from_double(T, value)                                                       \
    __extension__({                                                                    \
        double hwkit_real = (value);                                                   \
        __typeof__((void)0, *(T *)0) hwkit_rounded;                                    \
        HWKIT_FX_COUNT(HWKIT_FX_CALL(from_double, HWKIT_FX_WIDTH(hwkit_rounded) + 58)( \
            HWKIT_FX_VIEW(hwkit_rounded), hwkit_real));                                \
        hwkit_rounded;                                                                 \
    })

// ---- Other ways in and out ----

// The low bits of an integer, taken as a T of up to 128 bits.
#define fx_from_raw(T, bits)                                                                      \
    __extension__({                                                                               \
        __typeof__((void)0, *(T *)0) hwkit_bits = {.raw = (bits)};                                \
        HWKIT_FX_CALL(shift, HWKIT_FX_WIDTH(hwkit_bits) + 1)(HWKIT_FX_VIEW(hwkit_bits), 0, true); \
        hwkit_bits;                                                                               \
    })
// An integer, in the format of its C type.
#define fx_int(n)                                                                            \
    __extension__({                                                                          \
        __auto_type hwkit_whole = (n);                                                       \
        enum { hwkit_sign = (__typeof__(hwkit_whole))-1 < 1 ? HWKIT_FX_SIGNED : 0 };         \
        (void)sizeof(hwkit_whole % 1); /* which objects to a float */                        \
        HWKIT_FX_TYPE(8 * sizeof hwkit_whole, 0, hwkit_sign) hwkit_n = {.raw = hwkit_whole}; \
        hwkit_n;                                                                             \
    })
// An initialiser for constants and tables: the nearest T, saturated, whatever T's modes.
#define FX_LITERAL(T, value) {.raw = HWKIT_FX_LITERAL(*(T *)0, (value))}

// The nearest double.
#define fx_to_double(x)                                                                \
    __extension__({                                                                    \
        __auto_type hwkit_a = (x);                                                     \
        HWKIT_FX_CALL(to_double, HWKIT_FX_WIDTH(hwkit_a) + 1)(HWKIT_FX_VIEW(hwkit_a)); \
    })
// An int64_t, rounded toward zero.
#define fx_to_int(x)                                 \
    __extension__({                                  \
        FX_FIXED(64, 64, FX_TRN_ZERO) hwkit_integer; \
        fx_set(hwkit_integer, x);                    \
        hwkit_integer.raw;                           \
    })

// ---- Exact operations ----

#define fx_add(a, b) \
    HWKIT_FX_BINARY(add, a, b, HWKIT_FX_SUM_WIDTH, HWKIT_FX_FINER, hwkit_sa | hwkit_sb)
#define fx_sub(a, b) HWKIT_FX_BINARY(sub, a, b, HWKIT_FX_SUM_WIDTH, HWKIT_FX_FINER, HWKIT_FX_SIGNED)
#define fx_mul(a, b) \
    HWKIT_FX_BINARY(mul, a, b, hwkit_wa + hwkit_wb, hwkit_fa + hwkit_fb, hwkit_sa | hwkit_sb)
#define fx_neg(x) HWKIT_FX_UNARY(neg, x, hwkit_wa + 1, hwkit_fa, HWKIT_FX_SIGNED)
#define fx_abs(x) HWKIT_FX_UNARY(abs, x, hwkit_wa, hwkit_fa, 0)
// x times 2 to a constant power. It only moves the point.
#define fx_scale(x, power) HWKIT_FX_UNARY(copy, x, hwkit_wa, hwkit_fa - (power), hwkit_sa)

#define fx_eq(a, b) HWKIT_FX_COMPARE(a, b, HWKIT_FX_EQUAL)
#define fx_ne(a, b) HWKIT_FX_COMPARE(a, b, HWKIT_FX_LESS | HWKIT_FX_GREATER)
#define fx_lt(a, b) HWKIT_FX_COMPARE(a, b, HWKIT_FX_LESS)
#define fx_le(a, b) HWKIT_FX_COMPARE(a, b, HWKIT_FX_LESS | HWKIT_FX_EQUAL)
#define fx_gt(a, b) HWKIT_FX_COMPARE(a, b, HWKIT_FX_GREATER)
#define fx_ge(a, b) HWKIT_FX_COMPARE(a, b, HWKIT_FX_GREATER | HWKIT_FX_EQUAL)

// ---- Operations that lose bits ----

// Rounds toward zero, and keeps as many fraction bits as `a` has. `b` must not be zero.
#define fx_div(a, b)                                                                   \
    HWKIT_FX_BINARY(div, a, b, hwkit_wa + (hwkit_sb != 0) + HWKIT_FX_MAX(hwkit_fb, 0), \
                    hwkit_fa + HWKIT_FX_MAX(-hwkit_fb, 0), hwkit_sa | hwkit_sb)
// Shifts by a count that may vary, within x's own type. Bits that leave it are dropped.
#define fx_shl(x, count) HWKIT_FX_SHIFT(x, count, true)
#define fx_shr(x, count) HWKIT_FX_SHIFT(x, count, false)

// ---- Complex numbers: any struct with the fixed-point members `re` and `im` ----

#define cfx_make(real, imaginary)               \
    __extension__({                             \
        __auto_type hwkit_re = (real);          \
        __auto_type hwkit_im = (imaginary);     \
        struct {                                \
            __typeof__(hwkit_re) re;            \
            __typeof__(hwkit_im) im;            \
        } hwkit_complex = {hwkit_re, hwkit_im}; \
        hwkit_complex;                          \
    })
#define cfx_to(T, z)                                  \
    __extension__({                                   \
        __typeof__((void)0, *(T *)0) hwkit_converted; \
        cfx_set(hwkit_converted, z);                  \
        hwkit_converted;                              \
    })
#define cfx_set(target, z) \
    HWKIT_CFX(&(target), z, fx_set(hwkit_z->re, hwkit_w.re); fx_set(hwkit_z->im, hwkit_w.im))
#define cfx_accumulate(target, z)                                   \
    HWKIT_CFX(&(target), z, fx_accumulate(hwkit_z->re, hwkit_w.re); \
              fx_accumulate(hwkit_z->im, hwkit_w.im))

#define cfx_add(z, w) \
    HWKIT_CFX(z, w, cfx_make(fx_add(hwkit_z.re, hwkit_w.re), fx_add(hwkit_z.im, hwkit_w.im)))
#define cfx_sub(z, w) \
    HWKIT_CFX(z, w, cfx_make(fx_sub(hwkit_z.re, hwkit_w.re), fx_sub(hwkit_z.im, hwkit_w.im)))
#define cfx_mul(z, w)                                                                          \
    HWKIT_CFX(z, w,                                                                            \
              cfx_make(fx_sub(fx_mul(hwkit_z.re, hwkit_w.re), fx_mul(hwkit_z.im, hwkit_w.im)), \
                       fx_add(fx_mul(hwkit_z.re, hwkit_w.im), fx_mul(hwkit_z.im, hwkit_w.re))))
#define cfx_mul_real(z, x) \
    HWKIT_CFX(z, x, cfx_make(fx_mul(hwkit_z.re, hwkit_w), fx_mul(hwkit_z.im, hwkit_w)))
#define cfx_neg(z) HWKIT_CFX_UNARY(z, cfx_make(fx_neg(hwkit_z.re), fx_neg(hwkit_z.im)))
#define cfx_conj(z) HWKIT_CFX_UNARY(z, cfx_make(hwkit_z.re, fx_neg(hwkit_z.im)))
#define cfx_scale(z, power) \
    HWKIT_CFX_UNARY(z, cfx_make(fx_scale(hwkit_z.re, power), fx_scale(hwkit_z.im, power)))
// The square of the magnitude.
#define cfx_norm(z) \
    HWKIT_CFX_UNARY(z, fx_add(fx_mul(hwkit_z.re, hwkit_z.re), fx_mul(hwkit_z.im, hwkit_z.im)))

// ---- What the macros expand to ----

enum {
    HWKIT_FX_ROUNDING = 7,
    HWKIT_FX_OVERFLOW = 7 << 3,
    HWKIT_FX_SIGNED = 1 << 6,
};
enum { HWKIT_FX_LESS = 1, HWKIT_FX_EQUAL = 2, HWKIT_FX_GREATER = 4 };
#define HWKIT_FX_LIMIT 4096 // bits of the widest arithmetic

#define HWKIT_FX_MAX(a, b) ((a) > (b) ? (a) : (b))
#define HWKIT_FX_MODES(first, second, ...) ((first) | (second))

// The arrays take no room. The sizes of their elements carry the format.
#define HWKIT_FX_TYPE(width, fraction, modes)                                                     \
    struct {                                                                                      \
        _Static_assert((width) > 0 && (width) < HWKIT_FX_LIMIT, "a width is 1 to 4,095 bits");    \
        HWKIT_FX_RAW(width, (modes) & HWKIT_FX_SIGNED) raw;                                       \
        char width_[0][width], fraction_[0][HWKIT_FX_LIMIT + (fraction)], modes_[0][1 + (modes)]; \
    }
#define HWKIT_FX_RAW(width, is_signed)                                 \
    __typeof__(*_Generic((char(*)[(width) > 128  ? 1                   \
                                  : (width) > 64 ? 128 + !(is_signed)  \
                                  : (width) > 32 ? 64 + !(is_signed)   \
                                  : (width) > 16 ? 32 + !(is_signed)   \
                                  : (width) > 8  ? 16 + !(is_signed)   \
                                                 : 8 + !(is_signed)])0, \
                   char(*)[8]: (int8_t *)0,                            \
                   char(*)[9]: (uint8_t *)0,                           \
                   char(*)[16]: (int16_t *)0,                          \
                   char(*)[17]: (uint16_t *)0,                         \
                   char(*)[32]: (int32_t *)0,                          \
                   char(*)[33]: (uint32_t *)0,                         \
                   char(*)[64]: (int64_t *)0,                          \
                   char(*)[65]: (uint64_t *)0,                         \
                   char(*)[128]: (__int128_t *)0,                      \
                   char(*)[129]: (__uint128_t *)0,                     \
                   default: (uint64_t(*)[((width) + 63) / 64])0))
#define HWKIT_FX_WIDTH(x) ((int)sizeof *(x).width_)
#define HWKIT_FX_FRACTION(x) ((int)sizeof *(x).fraction_ - HWKIT_FX_LIMIT)
#define HWKIT_FX_MODES_OF(x) ((int)sizeof *(x).modes_ - 1)

// A value and its format, as the functions take it. They are inlined, and the format folds away.
typedef struct {
    void *raw;
    int16_t size, width, fraction, modes;
} HwkitFx;
#define HWKIT_FX_VIEW(x) \
    ((HwkitFx){&(x).raw, sizeof(x), HWKIT_FX_WIDTH(x), HWKIT_FX_FRACTION(x), HWKIT_FX_MODES_OF(x)})

// The function that computes in the narrowest signed integer of at least `bits`.
#define HWKIT_FX_CALL(function, bits)                                    \
    _Generic((char(*)[(bits) <= 64               ? 1                     \
                      : (bits) <= 128            ? 2                     \
                      : (bits) <= 256            ? 3                     \
                      : (bits) <= 1024           ? 4                     \
                      : (bits) <= HWKIT_FX_LIMIT ? 5                     \
                                                 : -1 /* too wide */])0, \
        char(*)[1]: hwkit_fx64_##function,                               \
        char(*)[2]: hwkit_fx128_##function,                              \
        char(*)[3]: hwkit_fx256_##function,                              \
        char(*)[4]: hwkit_fx1024_##function,                             \
        default: hwkit_fx4096_##function)

#ifndef HWKIT_FX_COUNT
#define HWKIT_FX_COUNT(overflowed) (void)(overflowed)
#endif
#define HWKIT_FX_SET(target, source)                                                            \
    enum {                                                                                      \
        hwkit_gained = HWKIT_FX_FRACTION(target) - HWKIT_FX_FRACTION(source),                   \
        hwkit_needed = 2 + HWKIT_FX_MAX(HWKIT_FX_WIDTH(source) + HWKIT_FX_MAX(hwkit_gained, 2), \
                                        HWKIT_FX_WIDTH(target))                                 \
    };                                                                                          \
    HWKIT_FX_COUNT(                                                                             \
        HWKIT_FX_CALL(convert, hwkit_needed)(HWKIT_FX_VIEW(target), HWKIT_FX_VIEW(source)))

// Names an operand hwkit_a, say, and its width, fraction and sign hwkit_wa, hwkit_fa and hwkit_sa.
#define HWKIT_FX_OPERAND(name, x)                                         \
    __auto_type hwkit_##name = (x);                                       \
    enum {                                                                \
        hwkit_w##name = HWKIT_FX_WIDTH(hwkit_##name),                     \
        hwkit_f##name = HWKIT_FX_FRACTION(hwkit_##name),                  \
        hwkit_s##name = HWKIT_FX_MODES_OF(hwkit_##name) & HWKIT_FX_SIGNED \
    }
#define HWKIT_FX_RESULT(width, fraction, sign)                             \
    enum { hwkit_wr = (width), hwkit_fr = (fraction), hwkit_sr = (sign) }; \
    HWKIT_FX_TYPE(hwkit_wr, hwkit_fr, hwkit_sr) hwkit_r
#define HWKIT_FX_FINER HWKIT_FX_MAX((int)hwkit_fa, (int)hwkit_fb)
#define HWKIT_FX_SUM_WIDTH                                           \
    (HWKIT_FX_MAX(hwkit_wa - hwkit_fa + (hwkit_sb - hwkit_sa > 0),   \
                  hwkit_wb - hwkit_fb + (hwkit_sa - hwkit_sb > 0)) + \
     1 + HWKIT_FX_FINER)

#define HWKIT_FX_UNARY(function, x, width, fraction, sign)                                     \
    __extension__({                                                                            \
        HWKIT_FX_OPERAND(a, x);                                                                \
        HWKIT_FX_RESULT(width, fraction, sign);                                                \
        HWKIT_FX_CALL(function, hwkit_wr + 1)(HWKIT_FX_VIEW(hwkit_r), HWKIT_FX_VIEW(hwkit_a)); \
        hwkit_r;                                                                               \
    })
#define HWKIT_FX_BINARY(function, x, y, width, fraction, sign)                                \
    __extension__({                                                                           \
        HWKIT_FX_OPERAND(a, x);                                                               \
        HWKIT_FX_OPERAND(b, y);                                                               \
        HWKIT_FX_RESULT(width, fraction, sign);                                               \
        enum { hwkit_needed = HWKIT_FX_MAX(hwkit_wr + (hwkit_sr == 0), hwkit_wb + 1) };       \
        HWKIT_FX_CALL(function, hwkit_needed)(HWKIT_FX_VIEW(hwkit_r), HWKIT_FX_VIEW(hwkit_a), \
                                              HWKIT_FX_VIEW(hwkit_b));                        \
        hwkit_r;                                                                              \
    })
#define HWKIT_FX_COMPARE(x, y, orders)                                                       \
    __extension__({                                                                          \
        HWKIT_FX_OPERAND(a, x);                                                              \
        HWKIT_FX_OPERAND(b, y);                                                              \
        enum { hwkit_needed = HWKIT_FX_SUM_WIDTH };                                          \
        HWKIT_FX_CALL(compare, hwkit_needed)(HWKIT_FX_VIEW(hwkit_a), HWKIT_FX_VIEW(hwkit_b), \
                                             orders);                                        \
    })
#define HWKIT_FX_SHIFT(x, count, is_left)                                                          \
    __extension__({                                                                                \
        __auto_type hwkit_a = (x);                                                                 \
        HWKIT_FX_CALL(shift, HWKIT_FX_WIDTH(hwkit_a) + 1)(HWKIT_FX_VIEW(hwkit_a), count, is_left); \
        hwkit_a;                                                                                   \
    })

#define HWKIT_CFX_UNARY(z, result) \
    __extension__({                \
        __auto_type hwkit_z = (z); \
        result;                    \
    })
#define HWKIT_CFX(z, w, result)    \
    __extension__({                \
        __auto_type hwkit_z = (z); \
        __auto_type hwkit_w = (w); \
        result;                    \
    })

// A double holds every raw value of up to 52 bits, and its half.
#define HWKIT_FX_LITERAL(x, value)                                                             \
    ((__typeof__((x).raw))HWKIT_FX_NEAREST(                                                    \
         value * HWKIT_FX_POWER(HWKIT_FX_FRACTION(x)) / HWKIT_FX_POWER(-HWKIT_FX_FRACTION(x)), \
         HWKIT_FX_POWER(HWKIT_FX_WIDTH(x) - (HWKIT_FX_MODES_OF(x) >= HWKIT_FX_SIGNED)),        \
         HWKIT_FX_MODES_OF(x) >= HWKIT_FX_SIGNED) +                                            \
     0 * (int)sizeof(char[HWKIT_FX_WIDTH(x) <= 52 ? 1 : -1 /* too wide for FX_LITERAL */]))
#define HWKIT_FX_POWER(n) ((double)((__uint128_t)1 << HWKIT_FX_MAX(n, 0)))
#define HWKIT_FX_NEAREST(v, end, is_signed)                    \
    (int64_t)((v) >= end - 1              ? end - 1            \
              : (v) <= -end * (is_signed) ? -end * (is_signed) \
                                          : (v) + ((v) < 0 ? -0.5 : 0.5))

#define HWKIT_FX_INLINE static inline __attribute__((always_inline, unused))

HWKIT_FX_INLINE int hwkit_fx_clamp(int n, int least, int most)
{
    return n < least ? least : n > most ? most : n;
}

// x times 2 to a power. The first factor is 1 unless one double cannot hold the whole of it.
HWKIT_FX_INLINE double hwkit_fx_ldexp(double x, int power)
{
    int most = hwkit_fx_clamp(power, -1022, 1023);
    union {
        uint64_t bits;
        double value;
    } first = {(uint64_t)(hwkit_fx_clamp(power - most, -1022, 1023) + 1023) << 52},
      second = {(uint64_t)(most + 1023) << 52};
    return x * first.value * second.value;
}

#define HWKIT_FX_BITS 64
#include "hwkit_fixed_core.h"
#define HWKIT_FX_BITS 128
#include "hwkit_fixed_core.h"
#define HWKIT_FX_BITS 256
#include "hwkit_fixed_core.h"
#define HWKIT_FX_BITS 1024
#include "hwkit_fixed_core.h"
#define HWKIT_FX_BITS 4096
#include "hwkit_fixed_core.h"

#endif
