// Sends each word to the output that ROUTE(word) numbers: its TDEST, unless that is defined. A word
// for which there is no such output is dropped and counted. Parameters: WORD, OUTPUTS, ROUTE.
#include <hwkit/hwkit.h>

#ifndef OUTPUTS
#define OUTPUTS 2
#endif
#ifndef ROUTE
#define ROUTE(word) (word).TDEST
#endif

typedef struct {
    HwComponent base;
    uint32_t dropped;
    HW_STREAM(WORD) in;
    HW_STREAM(WORD) out[OUTPUTS];
} HW_SELF;

static void HW_OWN(fire)(HW_SELF *self)
{
    bool last;
    WORD word = hw_read_last(self->in, &last);
    uint64_t output = ROUTE(word);
    if (output < OUTPUTS)
        hw_write_last(self->out[output], word, last);
    else
        self->dropped++;
}

HW_COMPONENT(HW_SELF, HW_FREE_RUNNING(HW_OWN(fire)), HW_OUT(dropped), HW_STREAM_IN(in),
             HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef WORD
#undef OUTPUTS
#undef ROUTE
