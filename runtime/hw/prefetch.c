// Fetching ahead what the next instances and masters will touch. Nothing here changes a result.
#include "hw/instance.h"
#include "hw/master.h"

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

#define PREFETCH_BETWEEN(first, end) \
    prefetch(first, (size_t)((const char *)(end) - (const char *)(first)) / HW_CACHE_LINE + 1)

static const HwMaster *master_of(const HwBurst *burst)
{
    const HwLink *link = hw_link_of(burst);
    return link && link->instance ? (const HwMaster *)link : NULL;
}

// The rings are fetched from where a burst's words will go in and come out.
static void prefetch_buffers(const HwMaster *master)
{
    const HwLoader *loader = &master->adapter.loader;
    size_t slot = loader->arrived % HW_LOAD_WORDS, bytes = master->link.word_bytes;
    prefetch(&loader->cycles[slot], 3);
    prefetch(loader->words + slot * bytes, 2);
    prefetch(master->adapter.storer.words, 2);
    prefetch(&master->open.loads[master->open.first_load], 1);
    prefetch(master->link.event, 2);
    prefetch(master->link.instance, 5);
    prefetch(&master->link.instance->masters, 1);
}

// Each master passes through these steps in turn, the last first.
void hw_prefetch_masters(const HwBurst *const upcoming[HW_PREFETCH_TURNS])
{
    prefetch(upcoming[4], 4);
    const HwMaster *master = master_of(upcoming[3]);
    if (master) {
        PREFETCH_BETWEEN(&master->link.instance, &master->link + 1);
        for (unsigned i = 0; i < HWKIT_CHANNELS; i++) {
            prefetch(&master->channels[i], 3);
            prefetch(&master->channels[i].far_owner, 1);
        }
        PREFETCH_BETWEEN(&master->transfers, master->adapter.loader.cycles);
        PREFETCH_BETWEEN(&master->adapter.loader.words, &master->adapter + 1);
        PREFETCH_BETWEEN(&master->open.first_load, master + 1);
    }
    if ((master = master_of(upcoming[2])))
        prefetch_buffers(master);
    if ((master = master_of(upcoming[1]))) {
        prefetch(master->link.instance->process, 3);
        prefetch(master->link.instance->timed.state, 2);
    }
    if ((master = master_of(upcoming[0])) && master->link.instance->process)
        prefetch(master->link.instance->process->stack_pointer, 8);
}
