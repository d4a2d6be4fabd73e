// IEEE 754 operators on bit patterns. The compiler turns each into a pipelined unit of hardware.
// They round to nearest even and support subnormals. A NaN result is quiet, without a payload.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// `to_*` truncates and gives the low bits of the exact integer, so it serves unsigned types too.
// `min` and `max` pass over a quiet NaN, and give `b` if the two are equal.
#define DECLARE_OPERATORS(format, Bits)              \
    Bits hwkit_##format##_add(Bits a, Bits b);       \
    Bits hwkit_##format##_mul(Bits a, Bits b);       \
    Bits hwkit_##format##_div(Bits a, Bits b);       \
    Bits hwkit_##format##_sqrt(Bits a);              \
    bool hwkit_##format##_less(Bits a, Bits b);      \
    bool hwkit_##format##_equal(Bits a, Bits b);     \
    bool hwkit_##format##_unordered(Bits a, Bits b); \
    Bits hwkit_##format##_min(Bits a, Bits b);       \
    Bits hwkit_##format##_max(Bits a, Bits b);       \
    Bits hwkit_##format##_floor(Bits a);             \
    Bits hwkit_##format##_ceil(Bits a);              \
    Bits hwkit_##format##_trunc(Bits a);             \
    Bits hwkit_##format##_round(Bits a);             \
    Bits hwkit_##format##_rint(Bits a);              \
    Bits hwkit_##format##_from_i32(int32_t n);       \
    Bits hwkit_##format##_from_u32(uint32_t n);      \
    Bits hwkit_##format##_from_i64(int64_t n);       \
    Bits hwkit_##format##_from_u64(uint64_t n);      \
    Bits hwkit_##format##_from_i128(__int128_t n);   \
    Bits hwkit_##format##_from_u128(__uint128_t n);  \
    uint32_t hwkit_##format##_to_i32(Bits a);        \
    uint64_t hwkit_##format##_to_i64(Bits a);        \
    __uint128_t hwkit_##format##_to_i128(Bits a);

DECLARE_OPERATORS(f32, uint32_t)
DECLARE_OPERATORS(f64, uint64_t)

uint64_t hwkit_f32_to_f64(uint32_t a);
uint32_t hwkit_f64_to_f32(uint64_t a);
