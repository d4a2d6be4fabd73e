// Passes whole packets from up to 32 streams to one, serving those that wait in turn.
// Parameters: WORD, INPUTS.
#include <hwkit/hwkit.h>

#ifndef INPUTS
#define INPUTS 2
#endif

typedef struct {
    HwComponent base;
    HW_STREAM(WORD) in[INPUTS];
    HW_STREAM(WORD) out;
    WORD words[INPUTS]; // one from each input
    bool lasts[INPUTS];
    uint32_t waiting; // a bit for each word held
    uint32_t served;  // the bit of the input served last
    bool in_packet;
} HW_SELF;

_Static_assert(INPUTS <= 32, "a merger has at most 32 inputs");

// The bit of the input to serve, or 0.
static uint32_t HW_OWN(choose)(const HW_SELF *self)
{
    if (self->in_packet)
        return self->waiting & self->served;
    uint32_t later = self->waiting & -(self->served << 1);
    uint32_t candidates = later ? later : self->waiting;
    return candidates & -candidates;
}

static void HW_OWN(fire)(HW_SELF *self)
{
    uint32_t chosen = HW_OWN(choose)(self);
    WORD word = self->words[0];
    bool last = self->lasts[0];
    for (int k = 0; k < INPUTS; k++) {
#pragma HLS unroll
        if (chosen >> k & 1) {
            word = self->words[k];
            last = self->lasts[k];
        }
    }
    if (chosen) {
        self->served = chosen;
        self->in_packet = !last;
        hw_write_last(self->out, word, last);
    }
    uint32_t kept = self->waiting & ~chosen;
    self->waiting = kept;
    for (int k = 0; k < INPUTS; k++) {
#pragma HLS unroll
        if (!(kept >> k & 1) && hw_try_read_last(self->in[k], &self->words[k], &self->lasts[k]))
            self->waiting |= 1U << k;
    }
}

HW_COMPONENT(HW_SELF, HW_FREE_RUNNING(HW_OWN(fire)), HW_STREAM_IN(in), HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef WORD
#undef INPUTS
