// A CIC decimator with a gain of 1. It takes a sample a clock, and gives one for each 2^LOG2_RATIO.
// That has TLAST if any of them had.
#include "../samples.h"

#include <hwkit/hwkit.h>

#ifndef STAGES
#define STAGES 3
#endif
#ifndef LOG2_RATIO
#define LOG2_RATIO 3
#endif

enum { HW_OWN(stages) = STAGES, HW_OWN(ratio) = 1 << LOG2_RATIO };

// The integrators overflow, and the combs undo it (Hogenauer, 1981).
typedef FX_FIXED(16 + STAGES * LOG2_RATIO, 1 + STAGES * LOG2_RATIO, FX_MODULO) HW_OWN(Sum);

typedef struct {
    HwComponent base;
    HW_STREAM(Sample) in, out;
    HW_OWN(Sum) integrators[STAGES], combs[STAGES];
    uint32_t taken;
    bool saw_last;
} HW_SELF;

static void HW_OWN(fire)(HW_SELF *self)
{
    typedef HW_OWN(Sum) Sum;
    bool last;
    Sample x = hw_read_last(self->in, &last);
    Sum sum = fx_to(Sum, x);
    for (int k = 0; k < STAGES; k++) {
#pragma HLS unroll
        fx_accumulate(self->integrators[k], sum);
        sum = self->integrators[k];
    }
    self->saw_last |= last;
    self->taken = (self->taken + 1) % (1U << LOG2_RATIO);
    if (self->taken)
        return;
    for (int k = 0; k < STAGES; k++) {
#pragma HLS unroll
        Sum earlier = self->combs[k];
        self->combs[k] = sum;
        fx_set(sum, fx_sub(sum, earlier));
    }
    hw_write_last(self->out, fx_to(Sample, fx_scale(sum, -(STAGES * LOG2_RATIO))), self->saw_last);
    self->saw_last = false;
}

HW_COMPONENT(HW_SELF, HW_FREE_RUNNING(HW_OWN(fire)), HW_STREAM_IN(in), HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef STAGES
#undef LOG2_RATIO
