// The CRC-32 of each packet, as Ethernet and zlib compute it, at a word a clock. A word's lowest
// byte comes first.
#include <hwkit/hwkit.h>

#ifndef WORD
#define WORD uint8_t // or uint16_t or uint32_t
#endif
#ifndef POLYNOMIAL
#define POLYNOMIAL 0xedb88320U // with its bits reversed
#endif

typedef WORD HW_OWN(Word);

typedef struct {
    HwComponent base;
    HW_STREAM(WORD) in;
    HW_STREAM(uint32_t) out;
    uint32_t crc; // of the packet so far
} HW_SELF;

// Division is linear, so each bit adds a constant of its own, and the sum is a shallow tree.
static void HW_OWN(fire)(HW_SELF *self)
{
    bool last;
    uint32_t dividend = ~self->crc ^ hw_read_last(self->in, &last);
    uint32_t remainder = (uint32_t)((uint64_t)dividend >> 8 * sizeof(WORD)), share = POLYNOMIAL;
    for (int bit = 8 * sizeof(WORD) - 1; bit >= 0; bit--) {
#pragma HLS unroll
        remainder ^= share & -(dividend >> bit & 1);
        share = share >> 1 ^ (share & 1 ? POLYNOMIAL : 0);
    }
    self->crc = last ? 0 : ~remainder;
    if (last)
        hw_write_last(self->out, ~remainder, true);
}

_Static_assert(sizeof(WORD) <= 4 && (WORD)-1 > 0, "WORD is unsigned, of up to 32 bits");
HW_COMPONENT(HW_SELF, HW_FREE_RUNNING(HW_OWN(fire)), HW_STREAM_IN(in), HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef WORD
#undef POLYNOMIAL
