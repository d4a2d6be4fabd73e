#include "system/linux/address_space.h"

#include "sim/simulation.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

// ---- Frames ----

static uint64_t frame_address(uint32_t frame)
{
    return HW_MEMORY_BASE + (uint64_t)frame * HW_GUEST_PAGE;
}

static uint32_t frame_count(const AddressSpace *space)
{
    uint64_t count = hw_system_memory_size(space->system) / HW_GUEST_PAGE;
    return count < UINT32_MAX / 2 ? count : UINT32_MAX / 2;
}

// As in the page table; 0 if none is left.
static uint32_t take_frame(AddressSpace *space)
{
    if (space->free_count)
        return space->free_frames[--space->free_count] + 1;
    while (space->fresh_frame < frame_count(space))
        if (!hw_system_is_shadow_rom(space->system, frame_address(space->fresh_frame++)))
            return space->fresh_frame;
    if (!sim_failed(space->sim))
        sim_fail_at(space->sim, STATUS_OF_SIGNALS + SIGKILL, NULL,
                    "the program has used up the %" PRIu64 " KiB of the system's memory, at pc %s",
                    hw_system_memory_size(space->system) >> 10,
                    hw_hart_address_text(space->hart, hw_hart_pc(space->hart)).text);
    return 0;
}

static void keep_free_frame(AddressSpace *space, uint32_t frame)
{
    if (space->free_count == space->free_capacity) {
        uint32_t capacity = 2 * space->free_capacity + 256;
        uint32_t *frames =
            sim__enlarge(space->sim, space->free_frames, space->free_count * sizeof *frames,
                         capacity * sizeof *frames);
        if (!frames)
            return;
        space->free_frames = frames;
        space->free_capacity = capacity;
    }
    space->free_frames[space->free_count++] = frame;
}

// ---- The page table ----

#define LEAF_BYTES ((uint64_t)LEAF_PAGES * HW_GUEST_PAGE)

// NULL if its leaf is missing and is not to be made.
static uint32_t *table_entry(AddressSpace *space, uint64_t address, bool makes_leaf)
{
    uint32_t **leaf = &space->leaves[address / LEAF_BYTES];
    if (!*leaf && makes_leaf)
        *leaf = sim_alloc(space->sim, LEAF_PAGES * sizeof **leaf);
    return *leaf ? *leaf + address % LEAF_BYTES / HW_GUEST_PAGE : NULL;
}

// Moves `address` on to the next page before `end` that has a frame, and gives its entry or NULL.
static uint32_t *next_touched(AddressSpace *space, uint64_t *address, uint64_t end)
{
    while (*address < end) {
        uint32_t *entry = table_entry(space, *address, false);
        if (entry && *entry)
            return entry;
        *address += entry ? HW_GUEST_PAGE : LEAF_BYTES - *address % LEAF_BYTES;
    }
    return NULL;
}

// The physical address in a page of frames; 0 if memory has run out.
static uint64_t touch(AddressSpace *space, uint64_t address)
{
    uint32_t *entry = table_entry(space, address, true);
    if (entry && !*entry)
        *entry = take_frame(space);
    return entry && *entry ? frame_address(*entry - 1) + address % HW_GUEST_PAGE : 0;
}

void hw__space_discard(AddressSpace *space, uint64_t address, uint64_t size)
{
    uint64_t end = address + size;
    for (uint32_t *entry; (entry = next_touched(space, &address, end)); *entry = 0) {
        hw_system_zero(space->system, frame_address(*entry - 1), HW_GUEST_PAGE);
        keep_free_frame(space, *entry - 1);
        hw_hart_flush_page(space->hart, address);
    }
}

void hw__space_move(AddressSpace *space, uint64_t from, uint64_t to, uint64_t size)
{
    uint64_t end = from + size, distance = to - from;
    for (uint32_t *entry; (entry = next_touched(space, &from, end)); *entry = 0) {
        uint32_t *destination = table_entry(space, from + distance, true);
        if (destination)
            *destination = *entry;
        hw_hart_flush_page(space->hart, from);
    }
}

bool hw__space_copy(AddressSpace *space, bool is_write, uint64_t address, void *data, uint64_t size)
{
    for (uint64_t done = 0, part; done < size; done += part, address += part) {
        part = HW_GUEST_PAGE - address % HW_GUEST_PAGE;
        part = part < size - done ? part : size - done;
        uint64_t physical = touch(space, address);
        if (!physical)
            return false;
        if (is_write)
            hw_system_write(space->system, physical, (char *)data + done, part);
        else
            hw_system_read(space->system, physical, (char *)data + done, part);
    }
    return true;
}

// ---- What the hart asks ----

static bool translate(AddressSpace *space, uint64_t address, HwAccessKind kind, uint64_t *physical)
{
    static const int any_of[] = {[HW_ACCESS_READ] = PROT_READ | PROT_WRITE | PROT_EXEC,
                                 [HW_ACCESS_WRITE] = PROT_WRITE,
                                 [HW_ACCESS_EXECUTE] = PROT_EXEC};
    const Mapping *mapping = hw__space_mapping(space, address);
    if (!mapping || !(mapping->protection & any_of[kind]))
        return false;
    *physical = mapping->kind == MAPPING_PHYSICAL ? address + mapping->bias : touch(space, address);
    return *physical != 0;
}

static unsigned char *find_page(HwAddressSpace *base, uint64_t address, HwAccessKind kind)
{
    AddressSpace *space = (AddressSpace *)base;
    HwAddressSpace *below = hw_system_space(space->system);
    uint64_t physical;
    return translate(space, address, kind, &physical) ? below->page(below, physical, kind) : NULL;
}

static bool access_in_time(HwAddressSpace *base, HwHart *hart, bool is_write, uint64_t address,
                           void *data, unsigned size)
{
    AddressSpace *space = (AddressSpace *)base;
    HwAddressSpace *below = hw_system_space(space->system);
    uint64_t physical;
    return translate(space, address, is_write ? HW_ACCESS_WRITE : HW_ACCESS_READ, &physical) &&
           below->access(below, hart, is_write, physical, data, size);
}

void hw__space_init(AddressSpace *space, HwSystem *system, uint64_t reserved)
{
    space->base =
        (HwAddressSpace){.page = find_page, .access = access_in_time, .only_translates = true};
    space->system = system;
    space->sim = hw_system_obj(system)->sim;
    space->hart = hw_system_hart(system, 0);
    space->fresh_frame = reserved / HW_GUEST_PAGE;
    hw_hart_set_space(space->hart, &space->base);
}

// ---- Mappings ----

static HwRange *range_at(const AddressSpace *space, uint64_t address)
{
    return hw_ranges_overlap(&space->mappings, address, address);
}

Mapping *hw__space_mapping(const AddressSpace *space, uint64_t address)
{
    const HwRange *range = range_at(space, address);
    return range ? range->owner : NULL;
}

uint64_t hw__space_extent(const AddressSpace *space, uint64_t address, uint64_t size,
                          int protection)
{
    uint64_t extent = 0;
    for (const HwRange *range; extent < size && (range = range_at(space, address + extent));) {
        int allowed = ((Mapping *)range->owner)->protection;
        if (protection & ~(allowed ? allowed | PROT_READ : 0))
            break;
        extent = range->last + 1 - address;
    }
    return extent < size ? extent : size;
}

uint64_t hw__space_find_room(const AddressSpace *space, uint64_t size)
{
    uint64_t end = MAPPINGS_TOP;
    for (size_t i = space->mappings.count; i-- > 0;) {
        const HwRange *range = &space->mappings.items[i];
        if (range->last < end && end - range->last > size)
            break;
        end = range->first < end ? range->first : end;
    }
    return end >= LOWEST_ADDRESS + size ? end - size : 0;
}

static void add_range(AddressSpace *space, uint64_t first, uint64_t last, Mapping mapping)
{
    Mapping *copy = sim_alloc(space->sim, sizeof *copy);
    if (!copy)
        return;
    *copy = mapping;
    hw_ranges_add(&space->mappings, space->sim, (HwRange){first, last, NULL, copy});
}

static void remove_range(AddressSpace *space, HwRange *range)
{
    sim_dealloc(range->owner);
    hw_ranges_remove(&space->mappings, range);
}

static void split_at(AddressSpace *space, uint64_t address)
{
    HwRange *range = range_at(space, address);
    if (!range || range->first == address)
        return;
    uint64_t last = range->last;
    range->last = address - 1;
    add_range(space, address, last, *(Mapping *)range->owner);
}

static void join_at(AddressSpace *space, uint64_t address)
{
    HwRange *below = range_at(space, address - 1), *above = range_at(space, address);
    if (!below || !above || below == above ||
        memcmp(below->owner, above->owner, sizeof(Mapping)) != 0)
        return;
    below->last = above->last;
    remove_range(space, above);
}

static void forget(AddressSpace *space, const HwRange *range)
{
    // Past this, flushing everything is quicker.
    enum { MAX_FLUSHED_BYTES = 64 << 20 };
    if (range->last - range->first >= MAX_FLUSHED_BYTES)
        hw_hart_flush(space->hart);
    else
        for (uint64_t page = range->first; page < range->last; page += HW_GUEST_PAGE)
            hw_hart_flush_page(space->hart, page);
    if (((Mapping *)range->owner)->protection & PROT_EXEC)
        hw_hart_flush_code(space->hart);
}

void hw__space_unmap(AddressSpace *space, uint64_t address, uint64_t size)
{
    split_at(space, address);
    split_at(space, address + size);
    for (HwRange *range;
         (range = hw_ranges_overlap(&space->mappings, address, address + size - 1));) {
        hw__space_discard(space, range->first, range->last + 1 - range->first);
        forget(space, range);
        remove_range(space, range);
    }
}

void hw__space_map(AddressSpace *space, uint64_t address, uint64_t size, Mapping mapping)
{
    hw__space_unmap(space, address, size);
    add_range(space, address, address + size - 1, mapping);
    join_at(space, address);
    join_at(space, address + size);
}

void hw__space_protect(AddressSpace *space, uint64_t address, uint64_t size, int protection)
{
    uint64_t end = address + size;
    split_at(space, address);
    split_at(space, end);
    for (HwRange *range; address < end && (range = range_at(space, address));) {
        forget(space, range);
        ((Mapping *)range->owner)->protection = protection;
        address = range->last + 1;
        join_at(space, range->first);
    }
    join_at(space, end);
}

// ---- Checkpoints ----

static void archive_mappings(AddressSpace *space, SimArchive *archive)
{
    bool is_loading = sim_archive_loading(archive);
    for (size_t i = 0; sim_archive_enter(archive, "mapping", i < space->mappings.count); i++) {
        HwRange range = is_loading ? (HwRange){0} : space->mappings.items[i];
        Mapping mapping = is_loading ? (Mapping){0} : *(Mapping *)range.owner;
        SIM_ARCHIVE(archive, &range, first);
        SIM_ARCHIVE(archive, &range, last);
        SIM_ARCHIVE_AS(archive, "mapping", mapping);
        bool is_sound = range.first < range.last && range.last < USER_SPACE_END &&
                        (range.first | (range.last + 1) | mapping.bias) % HW_GUEST_PAGE == 0;
        if (is_loading && is_sound && !hw_ranges_overlap(&space->mappings, range.first, range.last))
            add_range(space, range.first, range.last, mapping);
        else if (is_loading)
            sim_archive_refuse(archive, "no process can have that mapping");
        sim_archive_leave(archive);
    }
}

// Runs of touched pages, so that its size follows theirs.
static void archive_page_table(AddressSpace *space, SimArchive *archive)
{
    bool is_loading = sim_archive_loading(archive);
    for (uint64_t address = 0;;) {
        const uint32_t *entries = is_loading ? NULL : next_touched(space, &address, USER_SPACE_END);
        if (!sim_archive_enter(archive, "pages", entries))
            return;
        SIM_ARCHIVE_AS(archive, "address", address);
        size_t room = LEAF_PAGES - address % LEAF_BYTES / HW_GUEST_PAGE, count = 0;
        while (entries && count < room && entries[count])
            count++;
        const void *bytes = entries;
        size_t size = count * sizeof *entries;
        sim_archive_view(archive, "frames", &bytes, &size);
        uint32_t *place = address < USER_SPACE_END ? table_entry(space, address, true) : NULL;
        if (!place || size > room * sizeof *entries)
            sim_archive_refuse(archive, "no process can have those pages");
        else if (is_loading && size)
            memcpy(place, bytes, size);
        sim_archive_leave(archive);
        address += count * HW_GUEST_PAGE;
    }
}

void hw__space_checkpoint(AddressSpace *space, SimArchive *archive)
{
    archive_mappings(space, archive);
    archive_page_table(space, archive);
    SIM_ARCHIVE(archive, space, fresh_frame);
    const void *bytes = space->free_frames;
    size_t size = space->free_count * sizeof(uint32_t);
    sim_archive_view(archive, "free_frames", &bytes, &size);
    for (size_t i = 0; sim_archive_loading(archive) && i < size / sizeof(uint32_t); i++) {
        uint32_t frame;
        memcpy(&frame, (const char *)bytes + i * sizeof frame, sizeof frame);
        keep_free_frame(space, frame);
    }
}
