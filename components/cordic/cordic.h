// An oscillator. A launch gives `count` complex samples, one a clock, and the phase carries on.
#include "phasor.h"

#include <hwkit/hwkit.h>

#ifndef STEPS
#define STEPS 12 // each gains a bit; from 8 to 18
#endif

enum { HW_OWN(steps) = STEPS };

typedef struct {
    HwComponent base;
    uint32_t frequency; // in 2^32nds of a turn for each sample
    uint32_t count;
    HW_STREAM(Iq) out;
    uint32_t phase;
} HW_SELF;

static void HW_OWN(on_start)(HW_SELF *self)
{
    for (uint32_t left = self->count; left > 0; left--) {
        hw_write_last(self->out, phasor(self->phase, STEPS), left == 1);
        self->phase += self->frequency;
    }
}

_Static_assert(STEPS >= 8 && STEPS <= PHASOR_MAX_STEPS, "STEPS is from 8 to 18");
HW_COMPONENT(HW_SELF, HW_ON_START(HW_OWN(on_start)), HW_IN(frequency), HW_IN(count),
             HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef STEPS
