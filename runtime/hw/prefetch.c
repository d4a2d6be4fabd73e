#include "hw/instance.h"

static inline void prefetch(const void *bytes, size_t lines)
{
    for (size_t line = 0; line < lines; line++)
        __builtin_prefetch((const char *)bytes + line * HW_CACHE_LINE, 1);
}

// A large network outgrows the cache, so an instance that blocks fetches for those that run next:
// each time, what the previous fetch has made reachable.
void hw_prefetch_upcoming(const Simulation *sim)
{
    const SimProcess *next = hw_engine_upcoming(sim, 0);
    const SimProcess *second = hw_engine_upcoming(sim, 1);
    const SimProcess *latest = second ? second : next;
    if (latest && latest->describe == hw_instance_describe) {
        prefetch(latest->stack_pointer, 8);
        prefetch(latest->subject, 4);
        prefetch(latest->entry.link.next, 3);
    }
    if (next && next->describe == hw_instance_describe) {
        const HwInstance *instance = next->subject;
        for (size_t i = 0; i < instance->port_count && i < 4; i++)
            prefetch(&instance->ports[i], 3);
        prefetch(instance->timed.state, 2);
        prefetch(instance->timed.streams, 1);
    }
}
