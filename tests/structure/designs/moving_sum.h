// The sum of the last DEPTH samples, times a gain. Parameters: DEPTH, SAMPLE.
#include <hwkit/hwkit.h>

#ifndef DEPTH
#define DEPTH 4
#endif
#ifndef SAMPLE
#define SAMPLE int16_t
#endif

enum { HW_OWN(depth) = DEPTH };

typedef struct {
    HwComponent base;
    int8_t gain;
    HW_STREAM(SAMPLE) in;
    HW_STREAM(int32_t) out;
    SAMPLE history[DEPTH];
} HW_SELF;

static int32_t HW_OWN(total)(const SAMPLE *history)
{
    int32_t sum = 0;
    for (int k = 0; k < DEPTH; k++)
        sum += history[k];
    return sum;
}

static void HW_OWN(fire)(HW_SELF *self)
{
    bool last;
    for (int k = DEPTH - 1; k > 0; k--)
        self->history[k] = self->history[k - 1];
    self->history[0] = hw_read_last(self->in, &last);
    hw_write_last(self->out, self->gain * HW_OWN(total)(self->history), last);
}

HW_COMPONENT(HW_SELF, HW_FREE_RUNNING(HW_OWN(fire)), HW_IN(gain), HW_STREAM_IN(in),
             HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef DEPTH
#undef SAMPLE
