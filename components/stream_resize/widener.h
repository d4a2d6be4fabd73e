// Packs NARROW words into WIDE ones, the first in the low bytes. TLAST ends a wide word early, and
// the rest of it is zero. Parameters: NARROW, WIDE, and HAS_TKEEP: if that is 1, both are structs
// of `data` and `TKEEP`.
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
    HW_STREAM(NARROW) in;
    HW_STREAM(WIDE) out;
    WIDE gathered;
    uint8_t count;
} HW_SELF;

_Static_assert(HW_OWN(ratio) <= 256, "WIDE holds at most 256 NARROW words");

static void HW_OWN(fire)(HW_SELF *self)
{
    bool last;
    NARROW part = hw_read_last(self->in, &last);
    WIDE whole = self->count ? self->gathered : (WIDE){0};
    for (int k = 0; k < HW_OWN(ratio); k++) {
#pragma HLS unroll
        if (k != self->count)
            continue;
        memcpy((uint8_t *)&whole + k * HW_OWN(bytes), &part, HW_OWN(bytes));
#if HAS_TKEEP
        whole.TKEEP |= (uint64_t)part.TKEEP << k * HW_OWN(bytes);
#endif
    }
    bool is_complete = last || self->count == HW_OWN(ratio) - 1;
    self->gathered = whole;
    self->count = is_complete ? 0 : self->count + 1;
    if (is_complete)
        hw_write_last(self->out, whole, last);
}

HW_COMPONENT(HW_SELF, HW_FREE_RUNNING(HW_OWN(fire)), HW_STREAM_IN(in), HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef NARROW
#undef WIDE
#undef HAS_TKEEP
#undef DATA_BYTES
