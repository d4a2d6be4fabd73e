// The slow way to memory: filling the TLB, devices, faults and atomics.
//
// A page never enters a write TLB while it holds decoded code or another hart's reservation, so
// every store that matters to those comes by here.
#include "system/cpu/hart.h"

#include <string.h>

static unsigned char *host_pointer(HwHart *hart, uint64_t address, HwAccessKind kind)
{
    uint64_t offset = address % HW_GUEST_PAGE;
    unsigned char *page = hart->space->page(hart->space, address - offset, kind);
    return page ? page + offset : NULL;
}

static size_t part_in_page(uint64_t address, size_t size)
{
    size_t room = HW_GUEST_PAGE - address % HW_GUEST_PAGE;
    return size < room ? size : room;
}

// ---- The TLB ----

static void tlb_add(Tlb *tlb, uint64_t address, const unsigned char *pointer)
{
    tlb->tags[tlb_index(address)] = tlb_tag(address);
    tlb->offsets[tlb_index(address)] = (uintptr_t)pointer - address;
    tlb->is_used[tlb_index(address) / TLB_GROUP] = true;
}

static void tlb_remove(Tlb *tlb, uint64_t address)
{
    if (tlb->is_used[tlb_index(address) / TLB_GROUP])
        tlb->tags[tlb_index(address)] = 0;
}

static void tlb_clear(Tlb *tlb)
{
    for (size_t group = 0; group < TLB_ENTRIES / TLB_GROUP; group++) {
        if (tlb->is_used[group])
            memset(tlb->tags + group * TLB_GROUP, 0, TLB_GROUP * sizeof *tlb->tags);
        tlb->is_used[group] = false;
    }
}

void hw__hart_watch_page(HwHart *hart, uint64_t address)
{
    FOR_EACH_PEER (peer, hart)
        tlb_remove(&peer->core->writes, address);
}

void hw_hart_flush(HwHart *hart)
{
    tlb_clear(&hart->core->reads);
    tlb_clear(&hart->core->writes);
}

void hw_hart_flush_page(HwHart *hart, uint64_t address)
{
    tlb_remove(&hart->core->reads, address);
    tlb_remove(&hart->core->writes, address);
}

// Tells the harts of a store. Gives whether any of them must hear of later ones to the page too.
static bool announce_store(HwHart *hart, uint64_t address, unsigned size)
{
    bool is_watched = false;
    FOR_EACH_PEER (peer, hart) {
        is_watched |= hw__hart_check_code(peer, address, size);
        Reservation *reserved = &peer->reservation;
        if (peer == hart || !reserved->size || tlb_tag(reserved->address) != tlb_tag(address))
            continue;
        if (address - reserved->address < reserved->size || reserved->address - address < size)
            reserved->size = 0;
        else
            is_watched = true;
    }
    return is_watched;
}

// ---- Loads and stores ----

// All three take bytes within one page.
static bool access_directly(HwHart *hart, bool is_write, uint64_t address, void *data,
                            unsigned size)
{
    Tlb *tlb = is_write ? &hart->core->writes : &hart->core->reads;
    bool is_known = tlb_holds(tlb, address, size);
    unsigned char *pointer =
        is_known ? tlb_pointer(tlb, address)
                 : host_pointer(hart, address, is_write ? HW_ACCESS_WRITE : HW_ACCESS_READ);
    if (!pointer)
        return false;
    memcpy(is_write ? pointer : data, is_write ? data : pointer, size);
    hart->bus.is_first = false;
    if (!is_known && !(is_write && announce_store(hart, address, size)) && !hart->is_timing)
        tlb_add(tlb, address, pointer);
    return true;
}

static bool access_in_time(HwHart *hart, bool is_write, uint64_t address, void *data, unsigned size)
{
    hw__hart_settle(hart);
    hart->bus_accesses += !hart->bus.is_restored;
    bool is_done = hart->space->access(hart->space, hart, is_write, address, data, size);
    hw__hart_stall(hart);
    if (is_done && is_write)
        announce_store(hart, address, size);
    return is_done;
}

static bool access_page(HwHart *hart, bool is_write, uint64_t address, void *data, unsigned size,
                        bool is_timed)
{
    return (!is_timed && access_directly(hart, is_write, address, data, size)) ||
           access_in_time(hart, is_write, address, data, size);
}

// An access that a checkpoint has cut short ends on the bus, whatever the mode is now.
static bool goes_by_bus(const HwHart *hart)
{
    return hart->is_timing || hart->bus.is_restored;
}

bool hw__hart_access(HwHart *hart, bool is_write, uint64_t address, uint64_t *value, unsigned size)
{
    for (unsigned done = 0, part; done < size; done += part, address += part) {
        part = part_in_page(address, size - done);
        if (!access_page(hart, is_write, address, (char *)value + done, part, goes_by_bus(hart)))
            return hw__hart_raise(hart, is_write ? HW_TRAP_STORE_FAULT : HW_TRAP_LOAD_FAULT,
                                  address);
    }
    return true;
}

unsigned hw__hart_fetch(HwHart *hart, uint64_t pc, uint32_t *bits)
{
    *bits = 0;
    const unsigned char *low = pc % 2 ? NULL : host_pointer(hart, pc, HW_ACCESS_EXECUTE);
    if (!low)
        return 0;
    memcpy(bits, low, 2);
    if (is_compressed(*bits))
        return 2;
    const unsigned char *high =
        part_in_page(pc, 4) == 4 ? low + 2 : host_pointer(hart, pc + 2, HW_ACCESS_EXECUTE);
    if (!high)
        return 2;
    memcpy((char *)bits + 2, high, 2);
    return 4;
}

// ---- Atomics ----

// With their signs extended, words compare rightly either way.
static uint64_t combine(Operation operation, uint64_t old, uint64_t operand)
{
    switch (operation) {
    case OP_amoadd: return old + operand;
    case OP_amoxor: return old ^ operand;
    case OP_amoand: return old & operand;
    case OP_amoor: return old | operand;
    case OP_amomin: return (int64_t)old < (int64_t)operand ? old : operand;
    case OP_amomax: return (int64_t)old > (int64_t)operand ? old : operand;
    case OP_amominu: return old < operand ? old : operand;
    case OP_amomaxu: return old > operand ? old : operand;
    default: return operand;
    }
}

// In the timing mode it takes a load's time, and then reads and writes in one instant.
bool hw__hart_atomic(HwHart *hart, const Op *op)
{
    uint64_t *x = hart->core->x, address = x[op->rs1], old = 0;
    unsigned size = 1U << bit_field(op->bits, 13, 12);
    bool only_loads = op->operation == OP_lr;
    if (address % size)
        return hw__hart_raise(hart, only_loads ? HW_TRAP_LOAD_MISALIGNED : HW_TRAP_STORE_MISALIGNED,
                              address);
    HwTrapCause fault = only_loads ? HW_TRAP_LOAD_FAULT : HW_TRAP_STORE_FAULT;
    if (goes_by_bus(hart) && host_pointer(hart, address, HW_ACCESS_READ))
        access_in_time(hart, false, address, &old, size);
    if (!access_page(hart, false, address, &old, size, false))
        return hw__hart_raise(hart, fault, address);
    old = sign_extend(old, 8 * size);

    uint64_t result = old, value = combine(op->operation, old, sign_extend(x[op->rs2], 8 * size));
    bool stores = !only_loads;
    if (only_loads) {
        hart->reservation = (Reservation){address, old, size};
        if (hart->next_peer != hart)
            hw__hart_watch_page(hart, address);
    } else if (op->operation == OP_sc) {
        // A bus master announces no stores, so the value must be unchanged too.
        Reservation held = hart->reservation;
        stores = held.size == size && held.address == address && held.value == old;
        result = !stores;
        hart->reservation.size = 0;
    }
    if (stores && !access_page(hart, true, address, &value, size, false))
        return hw__hart_raise(hart, fault, address);
    x[op->rd] = result;
    return true;
}

// ---- Untimed access ----

static size_t copy_untimed(HwHart *hart, bool is_write, uint64_t address, char *data, size_t size)
{
    size_t done = 0;
    for (size_t part; done < size; done += part, address += part) {
        part = part_in_page(address, size - done);
        void *pointer = is_write ? host_pointer(hart, address, HW_ACCESS_WRITE) : NULL;
        if (!pointer && !(pointer = host_pointer(hart, address, HW_ACCESS_READ)))
            break;
        memcpy(is_write ? pointer : data + done, is_write ? data + done : pointer, part);
        if (is_write)
            announce_store(hart, address, part);
    }
    return done;
}

size_t hw_hart_peek(HwHart *hart, uint64_t address, void *to, size_t size)
{
    return copy_untimed(hart, false, address, to, size);
}

size_t hw_hart_poke(HwHart *hart, uint64_t address, const void *from, size_t size)
{
    return copy_untimed(hart, true, address, (char *)from, size);
}
