// A hart's access to the crossbar, which a checkpoint may find under way: harts that keep the bus
// busy leave no moment without one.
//
// An instruction changes nothing before its first access ends. So the restored hart begins it
// again, and finds the burst as it was: still waiting for its grant, or answered and on its way
// back.
#include "hw/engine.h"
#include "system/cpu/hart.h"

#include <string.h>

// Whether beginning the instruction again leads straight back here.
static bool can_repeat(const HwHart *hart)
{
    return hart->bus.is_first && hart->space->only_translates;
}

static void take_up_burst(HwHart *hart, const HwHostBurst *saved)
{
    HwHostBurst *host = &hart->bus.host;
    HwBurst *burst = &host->burst;
    if (saved->burst.address != burst->address || saved->burst.size != burst->size ||
        saved->burst.is_write != burst->is_write) {
        sim_fail(hart->obj.sim,
                 "%s cannot resume the access that it was saved in: its instruction has changed",
                 hart->obj.name);
        return;
    }
    burst->issued = burst->first = saved->burst.issued;
    burst->last = saved->burst.last;
    host->is_answered = saved->is_answered;
}

void hw__hart_use_bus(HwHart *hart, HwTarget *crossbar, bool is_write, uint64_t address, void *data,
                      unsigned size)
{
    HartBus *bus = &hart->bus;
    Simulation *sim = hart->obj.sim;
    const HwHostBurst saved = bus->host;
    hw_host_burst_init(&bus->host, crossbar, is_write, address, &bus->data, size);
    if (bus->is_restored)
        take_up_burst(hart, &saved);
    else
        memcpy(&bus->data, data, size);
    bus->is_restored = false;
    bus->pc = hart->core->pc;
    bus->is_under_way = bus->host.burst.can_be_sent_again = can_repeat(hart);
    bus->is_first = false;
    if (bus->is_under_way)
        sim__stand_in_wait(sim);
    hw_host_burst_run(&bus->host, NULL);
    if (bus->is_under_way)
        sim_safe_wait_end(&sim);
    bus->is_under_way = false;
    if (!is_write)
        memcpy(data, &bus->data, size);
}

// One access alone is soon over, so a drain may as well wait for that.
static bool has_company(const HwHart *hart)
{
    for (const HwHart *peer = hart->next_peer; peer != hart; peer = peer->next_peer)
        if (hw_hart_is_busy(peer))
            return true;
    return false;
}

bool hw__hart_bus_can_be_saved(const HwHart *hart)
{
    const HartBus *bus = &hart->bus;
    return bus->is_under_way && (bus->host.is_answered || bus->host.burst.can_be_sent_again) &&
           hart->state == HW_HART_RUNNING && hart->core->pc == bus->pc && has_company(hart);
}

void hw__hart_bus_checkpoint(HwHart *hart, SimArchive *archive)
{
    HartBus *bus = &hart->bus;
    HwBurst *burst = &bus->host.burst;
    if (!sim_archive_enter(archive, "access", bus->is_under_way))
        return;
    SIM_ARCHIVE(archive, burst, is_write);
    SIM_ARCHIVE(archive, burst, address);
    SIM_ARCHIVE(archive, burst, size);
    SIM_ARCHIVE(archive, burst, issued);
    SIM_ARCHIVE(archive, burst, last);
    SIM_ARCHIVE(archive, &bus->host, is_answered);
    SIM_ARCHIVE(archive, bus, data);
    if (burst->issued > sim_now(hart->obj.sim))
        sim_archive_refuse(archive, "it lies ahead");
    bus->is_restored = sim_archive_loading(archive);
    sim_archive_leave(archive);
}
