// A system's memory and ROMs, and how harts, loaders and debuggers reach them.
#include "hw/memory.h"
#include "sim/list.h"
#include "system/cpu/hart.h"
#include "system/system.h"

#include <inttypes.h>

_Static_assert((int)HW_GUEST_PAGE == (int)HW_PAGE_BYTES, "harts use the memory's pages directly");

static HwMemory *memory_at(const HwSystem *system, uint64_t address)
{
    const HwRange *range = hw_ranges_overlap(&system->memories, address, address);
    return range ? range->owner : NULL;
}

static HwMemory *add_memory(HwSystem *system, const char *part, uint64_t base, uint64_t size)
{
    Simulation *sim = system->obj.sim;
    HwMemory *memory = hw_memory_new(
        sim, sim_obj_path(&system->obj, part),
        (HwMemoryOptions){.base = base,
                          .size = size,
                          .latency = system->options.memory_latency,
                          .bytes_per_second = system->options.memory_bytes_per_second});
    if (!memory)
        return NULL;
    hw_memory_reserve(memory, part, base, size);
    hw_crossbar_map_memory(system->bus, memory);
    if (hw_crossbar_decode(system->bus, base) == HW_TARGET(memory))
        hw_ranges_add(&system->memories, sim, (HwRange){base, base + size - 1, part, memory});
    return memory;
}

// ---- The harts' view ----

static unsigned char *find_page(HwAddressSpace *space, uint64_t address, HwAccessKind access)
{
    const HwSystem *system = CONTAINER_OF(space, HwSystem, space);
    HwMemory *memory = memory_at(system, address);
    if (!memory || (access == HW_ACCESS_WRITE && hw_system_is_shadow_rom(system, address)))
        return NULL;
    return hw_pages_touch(&memory->pages, address);
}

static bool cross_bus(HwAddressSpace *space, HwHart *hart, bool is_write, uint64_t address,
                      void *data, unsigned size)
{
    HwSystem *system = CONTAINER_OF(space, HwSystem, space);
    const HwTarget *target = hw_crossbar_decode(system->bus, address);
    if (!target || target != hw_crossbar_decode(system->bus, address + size - 1) ||
        (is_write && hw_system_is_shadow_rom(system, address)))
        return false;
    hw__hart_use_bus(hart, HW_TARGET(system->bus), is_write, address, data, size);
    return true;
}

bool hw_system_map_memory(HwSystem *system)
{
    system->space =
        (HwAddressSpace){.page = find_page, .access = cross_bus, .only_translates = true};
    system->bus = hw_crossbar_new(system->obj.sim, sim_obj_path(&system->obj, "bus"), system->clock,
                                  system->options.bus);
    if (system->bus)
        system->memory = add_memory(system, "memory", HW_MEMORY_BASE, system->options.memory_size);
    return system->memory;
}

HwAddressSpace *hw_system_space(HwSystem *system)
{
    return &system->space;
}

// ---- Queries and ROMs ----

HwCrossbar *hw_system_bus(const HwSystem *system)
{
    return system->bus;
}

HwMemory *hw_system_memory(const HwSystem *system)
{
    return system->memory;
}

uint64_t hw_system_memory_size(const HwSystem *system)
{
    return system->options.memory_size;
}

bool hw_system_is_memory(const HwSystem *system, uint64_t address)
{
    return memory_at(system, address);
}

bool hw_system_is_shadow_rom(const HwSystem *system, uint64_t address)
{
    const HwMemory *memory = memory_at(system, address);
    return memory && hw_ranges_overlap(&memory->read_only, address, address);
}

static const char *rom_fault(const HwSystem *system, uint64_t base, uint64_t size)
{
    uint64_t last = base + size - 1;
    if (!size || (base | size) % HW_GUEST_PAGE || last < base)
        return "that is not a range of whole 4 KiB pages";
    const HwRange *taken = hw_ranges_overlap(&system->memories, base, last);
    if (taken && hw_ranges_overlap(&((HwMemory *)taken->owner)->read_only, base, last))
        return "it overlaps another";
    if (taken && (base < taken->first || last > taken->last))
        return "only part of it is in the main memory";
    return NULL;
}

void hw_system_add_shadow_rom(HwSystem *system, uint64_t base, uint64_t size)
{
    Simulation *sim = system->obj.sim;
    const char *fault = rom_fault(system, base, size);
    if (fault) {
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL,
                    "%s cannot have a ROM of 0x%" PRIx64 " bytes at 0x%" PRIx64 ": %s",
                    system->obj.name, size, base, fault);
        return;
    }
    HwMemory *memory = memory_at(system, base);
    if (!memory)
        memory =
            add_memory(system, sim_format(sim, "rom%zu", system->memories.count - 1), base, size);
    if (memory)
        hw_ranges_add(&memory->read_only, sim, (HwRange){base, base + size - 1, "ROM", NULL});
    for (unsigned i = 0; i < system->options.harts; i++)
        hw_hart_flush(system->harts[i]);
}

// ---- Untimed access ----

// How many of these bytes, at least one, lie in the memory that holds the first; which is NULL if
// there is none.
static uint64_t first_part(const HwSystem *system, uint64_t address, uint64_t size,
                           HwMemory **memory)
{
    const HwRange *range = hw_ranges_overlap(&system->memories, address, address);
    *memory = range ? range->owner : NULL;
    return range && range->last - address < size ? range->last - address + 1 : size;
}

// Reads, writes, or with neither pointer writes zeros.
static bool copy(const HwSystem *system, uint64_t address, char *to, const char *from,
                 uint64_t size)
{
    HwMemory *memory = system->memory;
    for (uint64_t done = 0; done < size && memory;)
        done += first_part(system, address + done, size - done, &memory);
    if (!memory || (size && address + size - 1 < address))
        return false;
    for (uint64_t done = 0, part; done < size; done += part) {
        part = first_part(system, address + done, size - done, &memory);
        if (to)
            hw_pages_read(&memory->pages, address + done, to + done, part);
        else if (from)
            hw_pages_write(&memory->pages, address + done, from + done, NULL, part);
        else
            hw_pages_zero(&memory->pages, address + done, part);
    }
    return true;
}

bool hw_system_read(HwSystem *system, uint64_t address, void *to, uint64_t size)
{
    return copy(system, address, to, NULL, size);
}

bool hw_system_write(HwSystem *system, uint64_t address, const void *from, uint64_t size)
{
    return copy(system, address, NULL, from, size);
}

bool hw_system_zero(HwSystem *system, uint64_t address, uint64_t size)
{
    return copy(system, address, NULL, NULL, size);
}
