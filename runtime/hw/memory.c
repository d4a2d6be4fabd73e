// A sparse memory. A burst has its effect when it is served; latency and bandwidth say when its
// port hears of that.
#include "hw/memory.h"

#include "hw/checkpoint.h"

#include <inttypes.h>

enum {
    BUFFER_ALIGNMENT = HWKIT_MAX_WORD_BYTES,
    // Unallocated bytes before each buffer, so that running off its neighbour is caught.
    BUFFER_GAP = 256,
    NULL_BYTES = 0x10000, // left free, for addresses made from a register that was never set
};

static Simulation *sim_of(const HwMemory *memory)
{
    return memory->target.obj.sim;
}

// ---- Buffers ----

static uint64_t last_address(const HwMemory *memory)
{
    return memory->options.size ? memory->options.base + memory->options.size - 1 : UINT64_MAX;
}

static bool holds(const HwMemory *memory, uint64_t address, uint64_t size)
{
    return address >= memory->options.base && address <= last_address(memory) &&
           size - 1 <= last_address(memory) - address;
}

static void add_buffer(HwMemory *memory, const char *name, uint64_t address, uint64_t size)
{
    char *copy = sim_format(sim_of(memory), "%s", name ? name : "unnamed");
    if (copy)
        hw_ranges_add(&memory->buffers, sim_of(memory),
                      (HwRange){address, address + size - 1, copy, copy});
}

// The first place from `address` on with room for a buffer, or 0.
static uint64_t find_room(const HwMemory *memory, uint64_t address, uint64_t size)
{
    for (;;) {
        uint64_t start =
            (address + BUFFER_GAP + BUFFER_ALIGNMENT - 1) & -(uint64_t)BUFFER_ALIGNMENT;
        if (start < address || !holds(memory, start, size))
            return 0;
        uint64_t last = start + size - 1;
        const HwRange *taken =
            hw_ranges_overlap(&memory->buffers, address, hw_later(last, last + BUFFER_GAP));
        if (!taken)
            return start;
        if (taken->last == UINT64_MAX)
            return 0;
        address = taken->last + 1;
    }
}

// Freed addresses are used again only once the rest is spent, so that stale ones are caught.
uint64_t hw_memory_alloc(HwMemory *memory, const char *name, uint64_t size)
{
    size += !size;
    uint64_t address = find_room(memory, memory->unused, size);
    if (!address)
        address = find_room(memory, memory->options.base, size);
    if (!address) {
        sim_fail(sim_of(memory), "%s has no room for the %" PRIu64 " bytes of '%s'",
                 memory->target.obj.name, size, name ? name : "unnamed");
        return 0;
    }
    add_buffer(memory, name, address, size);
    memory->unused = address + size;
    return address;
}

void hw_memory_reserve(HwMemory *memory, const char *name, uint64_t address, uint64_t size)
{
    Simulation *sim = sim_of(memory);
    bool fits = size && holds(memory, address, size);
    const HwRange *taken = hw_ranges_overlap(&memory->buffers, address, address + size - 1);
    if (fits && !taken)
        add_buffer(memory, name, address, size);
    else
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL,
                    "cannot reserve %" PRIu64 " bytes at 0x%" PRIx64 " in %s: they %s %s", size,
                    address, memory->target.obj.name, fits ? "overlap" : "are not within",
                    fits ? hw_range_text(sim, taken) : "its addresses");
}

void hw_memory_free(HwMemory *memory, uint64_t address)
{
    HwRange *buffer = hw_ranges_overlap(&memory->buffers, address, address);
    if (!buffer || buffer->first != address) {
        sim_fail(sim_of(memory), "cannot free 0x%" PRIx64 ": no buffer of %s begins there", address,
                 memory->target.obj.name);
        return;
    }
    hw_pages_zero(&memory->pages, address, buffer->last - address + 1);
    sim_dealloc(buffer->owner);
    hw_ranges_remove(&memory->buffers, buffer);
}

// How many bytes from `address` on lie in buffers, up to `size`.
static uint64_t bytes_in_buffers(const HwMemory *memory, uint64_t address, uint64_t size)
{
    const HwRanges *buffers = &memory->buffers;
    uint64_t covered = 0;
    for (size_t i = hw_ranges_search(buffers, address);
         i < buffers->count && buffers->items[i].first <= address + covered; i++) {
        if (buffers->items[i].last - address >= size - 1)
            return size;
        covered = buffers->items[i].last - address + 1;
    }
    return covered;
}

static const char *describe_stray(const HwMemory *memory, uint64_t address)
{
    Simulation *sim = sim_of(memory);
    const char *name = memory->target.obj.name;
    const HwRange *nearest = hw_ranges_nearest(&memory->buffers, address);
    if (!nearest)
        return sim_format(sim, "but %s has no buffers (see hw_memory_alloc)", name);
    bool is_after = address > nearest->last;
    return sim_format(sim,
                      "but 0x%" PRIx64 " is outside every buffer of %s: it is %" PRIu64
                      " bytes %s of the nearest, %s",
                      address, name,
                      is_after ? address - nearest->last - 1 : nearest->first - address,
                      is_after ? "past the end" : "before the start", hw_range_text(sim, nearest));
}

// ---- Untimed access ----

static bool allows(const HwMemory *memory, const char *verb, uint64_t address, uint64_t size,
                   const char *where)
{
    uint64_t covered = size ? bytes_in_buffers(memory, address, size) : 0;
    if (covered < size)
        sim_fail_at(sim_of(memory), HW_STATUS_FAILED, where,
                    "the testbench %s %" PRIu64 " bytes at 0x%" PRIx64 ", %s", verb, size, address,
                    describe_stray(memory, address + covered));
    return covered == size;
}

bool hw_memory_read_from(HwMemory *memory, uint64_t address, void *to, uint64_t size,
                         const char *where)
{
    bool allowed = allows(memory, "reads", address, size, where);
    if (allowed)
        hw_pages_read(&memory->pages, address, to, size);
    return allowed;
}

bool hw_memory_write_from(HwMemory *memory, uint64_t address, const void *from, uint64_t size,
                          const char *where)
{
    bool allowed = allows(memory, "writes", address, size, where);
    if (allowed)
        hw_pages_write(&memory->pages, address, from, NULL, size);
    return allowed;
}

// ---- Bursts ----

// AXI4 reads whole words, so a word of which a part is in a buffer may be read.
static bool may_stray(const HwMemory *memory, const HwBurst *burst, uint64_t offset)
{
    if (burst->is_write)
        return burst->enables && !burst->enables[offset];
    uint64_t word = (burst->address + offset) & -(uint64_t)burst->word_bytes;
    return burst->word_bytes &&
           hw_ranges_overlap(&memory->buffers, word, word + burst->word_bytes - 1);
}

static bool check_burst(const HwMemory *memory, const HwBurst *burst)
{
    const HwRange *rom = burst->is_write && memory->read_only.count
                             ? hw_ranges_overlap(&memory->read_only, burst->address,
                                                 burst->address + burst->size - 1)
                             : NULL;
    if (rom) {
        hw_burst_fail(&memory->target, burst, "but %s is read-only",
                      hw_range_text(sim_of(memory), rom));
        return false;
    }
    for (uint64_t offset = 0; offset < burst->size; offset++) {
        offset += bytes_in_buffers(memory, burst->address + offset, burst->size - offset);
        if (offset < burst->size && !may_stray(memory, burst, offset)) {
            hw_burst_fail(&memory->target, burst, "%s",
                          describe_stray(memory, burst->address + offset));
            return false;
        }
    }
    return true;
}

static SimTime transfer_time(const HwMemory *memory, uint64_t bytes)
{
    uint64_t rate = memory->options.bytes_per_second;
    return rate ? (SimTime)((__uint128_t)bytes * SIM_SEC / rate) : 0;
}

static void serve(HwTarget *target, HwBurst *burst)
{
    HwMemory *memory = (HwMemory *)target;
    if (target->obj.clock && sim_obj_power_state(&target->obj) != SIM_POWER_ON) {
        hw_bursts_push(&memory->held, burst);
        return;
    }
    if (!check_burst(memory, burst))
        return;
    if (burst->is_write)
        hw_pages_write(&memory->pages, burst->address, burst->data, burst->enables, burst->size);
    else
        hw_pages_read(&memory->pages, burst->address, burst->data, burst->size);
    hw_traffic_count(&memory->traffic, burst);
    SIM_LOG(&memory->access_probe, "%s %s %" PRIu64 " bytes at 0x%" PRIx64, burst->port,
            burst->is_write ? "writes" : "reads", burst->size, burst->address);
    SimTime start = hw_later(burst->first, memory->busy_until);
    memory->busy_until = start + transfer_time(memory, burst->size);
    memory->wait_time += start - burst->first;
    memory->busy_time += memory->busy_until - start;
    burst->first = start + transfer_time(memory, burst->word_bytes) + memory->options.latency;
    burst->last = hw_later(burst->last, memory->busy_until) + memory->options.latency;
    hw_burst_answer(burst);
}

static void power_changed(SimObj *obj, SimPowerState before)
{
    (void)before;
    HwMemory *memory = (HwMemory *)obj;
    if (sim_obj_power_state(obj) == SIM_POWER_OFF)
        hw_pages_zero(&memory->pages, 0, UINT64_MAX);
    while (memory->held.first && sim_obj_power_state(obj) == SIM_POWER_ON) {
        HwBurst *burst = hw_bursts_pop(&memory->held);
        burst->first = hw_later(burst->first, sim_now(obj->sim));
        serve(&memory->target, burst);
    }
}

// ---- The object ----

static double resident_bytes(void *memory)
{
    return (double)hw_memory_counts(memory).resident_bytes;
}

static void reg_stats(SimObj *obj)
{
    HwMemory *memory = (HwMemory *)obj;
    hw_traffic_reg_stats(obj, &memory->traffic);
    sim_stat_view(obj, "busy_time", "Tick", "Spent moving bytes", &memory->busy_time);
    sim_stat_view(obj, "wait_time", "Tick", "That bursts waited for earlier ones",
                  &memory->wait_time);
    sim_stat_formula(obj, "resident_bytes", "Byte", "In pages that have been written",
                     resident_bytes, memory);
}

static void describe(SimObj *obj, SimConfig *config)
{
    const HwMemory *memory = (HwMemory *)obj;
    sim_config_number(config, "base", memory->options.base);
    sim_config_number(config, "size", memory->options.size);
}

static const SimParam params[] = {
    SIM_PARAM_TIME(HwMemory, options.latency, "From a request to its first word"),
    SIM_PARAM(HwMemory, options.bytes_per_second, "Reads and writes together; 0 for no limit"),
    {0},
};

static const SimObjOps ops = {.type = "Memory",
                              .params = params,
                              .describe = describe,
                              .reg_stats = reg_stats,
                              .drain = hw_memory_drain,
                              .checkpoint = hw_memory_checkpoint,
                              .power_changed = power_changed};

HwMemory *hw_memory_new(Simulation *sim, const char *name, HwMemoryOptions options)
{
    HwMemory *memory = SIM_OBJ_NEW(HwMemory, sim, name, &ops);
    if (!memory)
        return NULL;
    memory->target.access = serve;
    memory->options = options;
    sim_probe_init_messages(&memory->access_probe, &memory->target.obj, "access");
    memory->pages.sim = sim;
    memory->unused = options.base ? options.base : NULL_BYTES;
    if (last_address(memory) < options.base)
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "%s runs past the end of the address space",
                    name);
    return memory;
}

HwMemoryCounts hw_memory_counts(const HwMemory *memory)
{
    const HwTraffic *traffic = &memory->traffic;
    return (HwMemoryCounts){traffic->bursts[0], traffic->bursts[1], traffic->bytes[0],
                            traffic->bytes[1], memory->pages.count * HW_PAGE_BYTES};
}

HwMemoryOptions hw_memory_options(const HwMemory *memory)
{
    return memory->options;
}
