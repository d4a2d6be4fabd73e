// The cosine and sine of a phase, by CORDIC: shifts and additions that pipeline.
#pragma once

#include "../samples.h"

enum { PHASOR_MAX_STEPS = 18 };

// A whole turn is 2^32. Each step gains a bit. The amplitude is just under 1, so nothing saturates.
static inline __attribute__((always_inline)) Iq phasor(uint32_t phase, int steps)
{
    typedef FX_FIXED(22, 2) Coordinate;
    // atan(2^-k), in 2^24ths of a turn
    static const int32_t angles[PHASOR_MAX_STEPS] = {
        2097152, 1238021, 654136, 332050, 166669, 83416, 41718, 20860, 10430,
        5215,    2608,    1304,   652,    326,    163,   81,    41,    20};
    const Coordinate radius = FX_LITERAL(Coordinate, 0.607252935 * 32764 / 32768);

    // The steps reach a quarter turn either way, so the left half starts from the opposite point.
    bool is_left = (phase >> 31 ^ phase >> 30) & 1;
    int32_t angle = (int32_t)(phase << 1) >> 9;
    Coordinate x = is_left ? fx_to(Coordinate, fx_neg(radius)) : radius, y = {.raw = 0};
    for (int k = 0; k < PHASOR_MAX_STEPS && k < steps; k++) {
#pragma HLS unroll
        Coordinate dx = fx_shr(y, k), dy = fx_shr(x, k);
        x = angle < 0 ? fx_to(Coordinate, fx_add(x, dx)) : fx_to(Coordinate, fx_sub(x, dx));
        y = angle < 0 ? fx_to(Coordinate, fx_sub(y, dy)) : fx_to(Coordinate, fx_add(y, dy));
        angle += angle < 0 ? angles[k] : -angles[k];
    }
    return cfx_to(Iq, cfx_make(x, y));
}
