// Macros stay as written, unless something in them must change.
#include <stdint.h>
#include <stdio.h>
#include <math.h>

#ifndef WIDTH
#define WIDTH 8
#endif
#define UNUSED_BY_HARDWARE 1
#define MASK ((1u << WIDTH) - 1)
#define GAIN_LOW 2
#define GAIN_HIGH 5
#define GAIN(which) GAIN_##which
#define REPEAT(i, n) for (int i = 0; i < (n); i++)
#define UNROLLED(i, n, body) for (int i = 0; i < (n); i++) { _Pragma("HLS unroll") body; }
#define NOTHING(...)
#define SHOW(v) (printf(#v " = %d\n", v), (v))
#define OPERATIONS(X) X(add, +) X(subtract, -)
#define DEFINE(name, op) static uint32_t name(uint32_t a, uint32_t b) { return a op b; }
#define LANES 2

OPERATIONS(DEFINE)

#pragma pack(push, 1)
typedef struct { uint8_t tag; uint32_t value; } Packed;
#pragma pack(pop)
enum { ALIGNMENT = 8 };

uint32_t kernel(const Packed items[4])
{
    uint32_t sum __attribute__((aligned(ALIGNMENT))) = 0, window[4] = {0};
#pragma HLS array_partition variable=window cyclic factor=LANES
    // Only one of these is kept.
#if WIDTH > 8
    sum = 1; /* wide */
#else
    sum = 2; /* narrow */
#endif
    REPEAT(i, 4) {
#pragma HLS PIPELINE II=(LANES * 2 - 3)
#define BIAS 1
        sum = add(sum, (items[i].value & MASK) * GAIN(LOW) + BIAS);
#undef BIAS
#define BIAS 2
        window[i] = SHOW(sum) + \
                    BIAS;
        NOTHING(sum,
                i);
    }
    UNROLLED(k, 4, sum += window[k] * GAIN(HIGH))
    return sum + __LINE__ + sizeof(Packed) + (uint32_t)fmax(sum & 1, 0.5);
}

int main(void)
{
    const Packed items[4] = {{0, 1}, {0, 2}, {0, 3}, {0, 0x104}};
    return kernel(items) != 412 * UNUSED_BY_HARDWARE;
}
