// Stream to memory. A launch stores one packet, or `capacity` words of it; the rest waits.
#include <hwkit/hwkit.h>

#ifndef WORD
#define WORD uint32_t // of the bus and the stream: 1, 2, 4 ... 64 bytes
#endif

typedef struct {
    HwComponent base;
    uint64_t address; // a multiple of the word's size
    uint32_t capacity;
    uint32_t count; // words stored
    bool complete;  // the packet ended
    HW_MASTER(WORD) mem;
    HW_STREAM(WORD) in;
} HW_SELF;

static void HW_OWN(on_start)(HW_SELF *self)
{
    self->complete = false;
    hw_store_begin(self->mem, self->address);
    for (self->count = 0; !self->complete && self->count < self->capacity; self->count++)
        hw_store_next(self->mem, hw_read_last(self->in, &self->complete));
    hw_store_end(self->mem);
}

HW_COMPONENT(HW_SELF, HW_ON_START(HW_OWN(on_start)), HW_IN(address), HW_IN(capacity), HW_OUT(count),
             HW_OUT(complete), HW_MASTER_PORT(mem), HW_STREAM_IN(in));

#undef HW_VARIANT
#undef WORD
