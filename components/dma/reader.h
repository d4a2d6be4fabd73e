// Memory to stream. A launch sends `count` words as one packet.
#include <hwkit/hwkit.h>

#ifndef WORD
#define WORD uint32_t // of the bus and the stream: 1, 2, 4 ... 64 bytes
#endif

typedef WORD HW_OWN(Word);

typedef struct {
    HwComponent base;
    uint64_t address; // a multiple of the word's size
    uint32_t count;
    HW_MASTER(WORD) mem;
    HW_STREAM(WORD) out;
} HW_SELF;

static void HW_OWN(on_start)(HW_SELF *self)
{
    hw_load_begin(self->mem, self->address, self->count);
    for (uint32_t left = self->count; left > 0; left--)
        hw_write_last(self->out, hw_load_next(self->mem), left == 1);
}

HW_COMPONENT(HW_SELF, HW_ON_START(HW_OWN(on_start)), HW_IN(address), HW_IN(count),
             HW_MASTER_PORT(mem), HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef WORD
