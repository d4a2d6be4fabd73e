// Copies every word to each of OUTPUTS streams, in order, at the pace of the slowest.
// Parameters: WORD, OUTPUTS.
#include <hwkit/hwkit.h>

#ifndef WORD
#define WORD uint32_t
#endif
#ifndef OUTPUTS
#define OUTPUTS 2
#endif

enum { HW_OWN(outputs) = OUTPUTS };

typedef struct {
    HwComponent base;
    HW_STREAM(WORD) in;
    HW_STREAM(WORD) out[OUTPUTS];
} HW_SELF;

static void HW_OWN(fire)(HW_SELF *self)
{
    bool last;
    WORD word = hw_read_last(self->in, &last);
    for (int k = 0; k < OUTPUTS; k++) {
#pragma HLS unroll
        hw_write_last(self->out[k], word, last);
    }
}

HW_COMPONENT(HW_SELF, HW_FREE_RUNNING(HW_OWN(fire)), HW_STREAM_IN(in), HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef WORD
#undef OUTPUTS
