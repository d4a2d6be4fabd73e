// A copy engine that works through a ring of descriptors. A start is the doorbell, and done raises
// the interrupt once the tail has met the head. The host may add descriptors meanwhile; if some are
// left at the interrupt, it rings again.
#include "ring.h"

#include <hwkit/hwkit.h>

#ifndef SLOTS
#define SLOTS 4 // a power of two
#endif

enum { HW_OWN(slots) = SLOTS };

typedef struct {
    HwComponent base;
    uint64_t ring;      // the address of a Ring
    uint32_t completed; // in this launch
    HW_MASTER(uint32_t) mem;
} HW_SELF;

static void HW_OWN(on_start)(HW_SELF *self)
{
    uint32_t tail = hw_load(self->mem, self->ring + offsetof(Ring, tail));
    for (self->completed = 0; tail != hw_load(self->mem, self->ring + offsetof(Ring, head));
         self->completed++) {
        uint64_t slot = self->ring + offsetof(Ring, slots) + tail % SLOTS * sizeof(Descriptor);
        Descriptor job;
        hw_burst_read(self->mem, slot, &job, 1);
        hw_load_begin(self->mem, job.from, job.words);
        hw_store_begin(self->mem, job.to);
        for (uint32_t i = 0; i < job.words; i++)
            hw_store_next(self->mem, hw_load_next(self->mem));
        hw_store_end(self->mem);
        hw_store(self->mem, slot + offsetof(Descriptor, done), 1);
        hw_store(self->mem, self->ring + offsetof(Ring, tail), ++tail);
    }
}

_Static_assert(SLOTS > 0 && (SLOTS & (SLOTS - 1)) == 0, "SLOTS is a power of two");
HW_COMPONENT(HW_SELF, HW_ON_START(HW_OWN(on_start)), HW_IN(ring), HW_OUT(completed),
             HW_MASTER_PORT(mem));

#undef HW_VARIANT
#undef SLOTS
