// Cuts WIDE words into NARROW ones, the low bytes first. Parameters: NARROW, WIDE, and HAS_TKEEP:
// if that is 1, both are structs of `data` and `TKEEP`, and the parts of a word after its last kept
// byte are not sent.
#include <hwkit/hwkit.h>

#include <string.h>

#ifndef HAS_TKEEP
#define HAS_TKEEP 0
#endif
#if HAS_TKEEP
#define DATA_BYTES(Type) sizeof((Type){0}.data)
#else
#define DATA_BYTES(Type) sizeof(Type)
#endif

enum { HW_OWN(bytes) = DATA_BYTES(NARROW), HW_OWN(ratio) = DATA_BYTES(WIDE) / DATA_BYTES(NARROW) };
_Static_assert(DATA_BYTES(WIDE) % DATA_BYTES(NARROW) == 0, "WIDE must be a multiple of NARROW");

typedef struct {
    HwComponent base;
    HW_STREAM(WIDE) in;
    HW_STREAM(NARROW) out;
    WIDE whole;
    bool last;
    uint8_t sent;
} HW_SELF;

_Static_assert(HW_OWN(ratio) <= 256, "WIDE holds at most 256 NARROW words");

static void HW_OWN(fire)(HW_SELF *self)
{
    if (self->sent == 0)
        self->whole = hw_read_last(self->in, &self->last);
    NARROW part = {0};
    bool is_final = self->sent == HW_OWN(ratio) - 1;
    for (int k = 0; k < HW_OWN(ratio); k++) {
#pragma HLS unroll
        if (k != self->sent)
            continue;
        memcpy(&part, (const uint8_t *)&self->whole + k * HW_OWN(bytes), HW_OWN(bytes));
#if HAS_TKEEP
        uint64_t keep = (uint64_t)self->whole.TKEEP >> k * HW_OWN(bytes);
        part.TKEEP = keep & UINT64_MAX >> (64 - HW_OWN(bytes));
        is_final = keep == part.TKEEP;
#endif
    }
    self->sent = is_final ? 0 : self->sent + 1;
    hw_write_last(self->out, part, self->last && is_final);
}

HW_COMPONENT(HW_SELF, HW_FREE_RUNNING(HW_OWN(fire)), HW_STREAM_IN(in), HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef NARROW
#undef WIDE
#undef HAS_TKEEP
#undef DATA_BYTES
