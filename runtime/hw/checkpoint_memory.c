// A memory in a checkpoint: its buffers, and the pages that have been written.
#include "hw/checkpoint.h"
#include "hw/memory.h"

#include <inttypes.h>

const char *hw_memory_drain(SimObj *obj)
{
    return ((HwMemory *)obj)->held.first ? "holds a burst until it is on again" : NULL;
}

static void load_range(HwRanges *ranges, SimArchive *archive, Simulation *sim, HwRange range,
                       const void *name, size_t length)
{
    if (range.first > range.last || length > INT32_MAX ||
        (ranges->count && range.first <= ranges->items[ranges->count - 1].last)) {
        sim_archive_refuse(archive, "its ranges are out of order");
        return;
    }
    range.name = range.owner = sim_format(sim, "%.*s", (int)length, (const char *)name);
    if (range.name)
        hw_ranges_add(ranges, sim, range);
}

static void archive_ranges(HwRanges *ranges, SimArchive *archive, Simulation *sim, const char *kind)
{
    if (sim_archive_loading(archive))
        ranges->count = 0;
    for (size_t i = 0; sim_archive_enter(archive, kind, i < ranges->count); i++) {
        HwRange range = i < ranges->count ? ranges->items[i] : (HwRange){.name = ""};
        const void *name = range.name;
        size_t length = strlen(name);
        sim_archive_view(archive, "name", &name, &length);
        SIM_ARCHIVE(archive, &range, first);
        SIM_ARCHIVE(archive, &range, last);
        if (sim_archive_loading(archive))
            load_range(ranges, archive, sim, range, name, length);
        sim_archive_leave(archive);
    }
}

// A page is saved up to its last byte that is not zero.
static void archive_page(HwPages *pages, SimArchive *archive, HwPage page)
{
    static const unsigned char zeros[64];
    const void *bytes = page.bytes;
    size_t size = page.bytes ? HW_PAGE_BYTES : 0;
    while (size > sizeof zeros && !memcmp(page.bytes + size - sizeof zeros, zeros, sizeof zeros))
        size -= sizeof zeros;
    SIM_ARCHIVE(archive, &page, number);
    sim_archive_view(archive, "bytes", &bytes, &size);
    if (size > HW_PAGE_BYTES || page.number > UINT64_MAX / HW_PAGE_BYTES)
        sim_archive_refuse(archive, "it is out of range");
    else if (sim_archive_loading(archive))
        hw_pages_write(pages, page.number * HW_PAGE_BYTES, bytes, NULL, size);
}

static void archive_pages(HwPages *pages, SimArchive *archive)
{
    bool is_loading = sim_archive_loading(archive);
    if (is_loading)
        hw_pages_zero(pages, 0, UINT64_MAX);
    for (uint64_t slot = 0;; slot++) {
        while (!is_loading && slot < pages->capacity && !pages->slots[slot].bytes)
            slot++;
        if (!sim_archive_enter(archive, "page", slot < pages->capacity))
            return;
        archive_page(pages, archive, is_loading ? (HwPage){0} : pages->slots[slot]);
        sim_archive_leave(archive);
    }
}

void hw_memory_checkpoint(SimObj *obj, SimArchive *archive)
{
    HwMemory *memory = (HwMemory *)obj;
    sim_archive_require(archive, "the memory", "0x%" PRIx64 " bytes at 0x%" PRIx64,
                        memory->options.size, memory->options.base);
    SIM_ARCHIVE(archive, memory, unused);
    SIM_ARCHIVE(archive, memory, busy_until);
    SIM_ARCHIVE(archive, &memory->traffic, bursts);
    SIM_ARCHIVE(archive, &memory->traffic, bytes);
    archive_ranges(&memory->buffers, archive, obj->sim, "buffer");
    archive_ranges(&memory->read_only, archive, obj->sim, "read_only");
    archive_pages(&memory->pages, archive);
}
