// A FIR filter, one sample a clock. The sum is exact, and is rounded and saturated once.
#include "../samples.h"

#include <hwkit/hwkit.h>

#ifndef TAPS
#define TAPS 8 // up to 128, which is as many as registers hold
#endif

enum { HW_OWN(taps) = TAPS };

typedef struct {
    HwComponent base;
    Sample taps[TAPS];
    HW_STREAM(Sample) in, out;
    Sample delay[TAPS];
} HW_SELF;

static void HW_OWN(fire)(HW_SELF *self)
{
    bool last;
    Sample x = hw_read_last(self->in, &last);
    FX_FIXED(32 + 7, 2 + 7) sum = {.raw = 0};
    for (int k = TAPS - 1; k >= 0; k--) {
#pragma HLS unroll
        self->delay[k] = k ? self->delay[k - 1] : x;
        fx_accumulate(sum, fx_mul(self->taps[k], self->delay[k]));
    }
    hw_write_last(self->out, fx_to(Sample, sum), last);
}

_Static_assert(TAPS >= 1 && TAPS <= 128, "TAPS is from 1 to 128");
HW_COMPONENT(HW_SELF, HW_FREE_RUNNING(HW_OWN(fire)), HW_IN(taps), HW_STREAM_IN(in),
             HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef TAPS
