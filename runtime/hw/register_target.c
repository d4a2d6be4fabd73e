#include "hw/register_target.h"

#include "hw/burst_queue.h"
#include "hw/instance.h"

#include <inttypes.h>

enum { WORD_BYTES = 4, STACK_SIZE = 128 << 10 };

typedef struct {
    HwTarget target;
    HwComponent *component;
    uint64_t base;
    HwBurstQueue bursts;
} RegisterTarget;

static void queue(HwTarget *target, HwBurst *burst)
{
    RegisterTarget *self = (RegisterTarget *)target;
    hw_bursts_push(&self->bursts, burst);
    if (target->obj.process && self->bursts.first == burst)
        sim_wake(target->obj.process);
}

// Moves the part of a burst from byte `done` to the end of its word, and gives its size.
static unsigned move_word(const RegisterTarget *self, HwBurst *burst, uint64_t done)
{
    uint32_t offset = (uint32_t)(burst->address + done - self->base);
    unsigned lane = offset % WORD_BYTES;
    unsigned count = WORD_BYTES - lane;
    if (count > burst->size - done)
        count = (unsigned)(burst->size - done);
    if (!burst->is_write) {
        uint32_t word = host_bus_read(self->component, offset - lane, NULL);
        hw_lanes_unpack(burst->data + done, count, word >> 8 * lane);
        return count;
    }
    unsigned strobes = 0;
    for (unsigned i = 0; i < count; i++)
        strobes |= (unsigned)(!burst->enables || burst->enables[done + i]) << (lane + i);
    if (strobes)
        host_bus_write(self->component, offset - lane,
                       hw_lanes_pack(burst->data + done, count) << 8 * lane, strobes, NULL);
    return count;
}

static void describe(const void *subject, FILE *out)
{
    (void)subject;
    fputs("for a burst", out);
}

static void run(SimObj *obj)
{
    RegisterTarget *self = (RegisterTarget *)obj;
    for (;;) {
        while (!self->bursts.first)
            sim_block(obj->sim, describe, self, NULL);
        HwBurst *burst = self->bursts.first;
        if (burst->first > sim_now(obj->sim))
            sim_wait_until(obj->sim, burst->first);
        for (uint64_t done = 0; done < burst->size;)
            done += move_word(self, burst, done);
        hw_bursts_pop(&self->bursts);
        burst->first = sim_now(obj->sim);
        hw_burst_answer(burst);
    }
}

static const char *drain(SimObj *obj)
{
    return ((RegisterTarget *)obj)->bursts.first ? "is in the middle of a burst" : NULL;
}

HwTarget *hw_register_target_new(HwComponent *component, uint64_t base)
{
    static const SimObjOps ops = {.type = "Registers",
                                  .drain = drain,
                                  .run_proc = run,
                                  .process = {.daemon = true, .stack_size = STACK_SIZE}};
    Simulation *sim = component->obj.sim;
    if (base % WORD_BYTES) {
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL,
                    "cannot map the registers of %s at 0x%" PRIx64 ": that is not a multiple of 4",
                    component->obj.name, base);
        return NULL;
    }
    const char *name = sim_format(sim, "%s.registers", component->obj.name);
    RegisterTarget *self = name ? SIM_OBJ_NEW(RegisterTarget, sim, name, &ops) : NULL;
    if (!self)
        return NULL;
    self->target.access = queue;
    self->component = component;
    self->base = base;
    return &self->target;
}
