// What all targets share, and the host as a source of bursts.
#include "hw/burst.h"

#include "hw/world.h"

#include <inttypes.h>
#include <stdarg.h>

void hw_burst_answer(HwBurst *burst)
{
    burst->last = hw_later(burst->first, burst->last) + burst->way_back;
    burst->first += burst->way_back;
    burst->answered(burst);
}

void hw_burst_fail(const HwTarget *target, const HwBurst *burst, const char *format, ...)
{
    char cycle[32] = "";
    if (burst->clock)
        snprintf(cycle, sizeof cycle, " in cycle %" PRIu64,
                 sim_clock_cycle_at(burst->clock, burst->issued));
    va_list arguments;
    va_start(arguments, format);
    char *message = sim__vformat(target->obj.sim, format, arguments);
    va_end(arguments);
    sim_fail(target->obj.sim, "%s %s %" PRIu64 " bytes at 0x%" PRIx64 "%s, %s", burst->port,
             burst->is_write ? "writes" : "reads", burst->size, burst->address, cycle,
             message ? message : format);
    sim_dealloc(message);
}

static void wake_host(HwBurst *burst)
{
    HwHostBurst *host = (HwHostBurst *)burst;
    host->is_answered = true;
    sim_wake(host->caller);
}

static void describe_host(const void *subject, FILE *out)
{
    const HwHostBurst *host = subject;
    fprintf(out, "for %s to answer at 0x%" PRIx64, host->target->obj.name, host->burst.address);
}

void hw_host_burst_init(HwHostBurst *host, HwTarget *target, bool is_write, uint64_t address,
                        void *data, uint64_t size)
{
    SimProcess *caller = hw_engine_self(target->obj.sim);
    SimTime now = sim_now(target->obj.sim);
    *host = (HwHostBurst){.burst = {.is_write = is_write,
                                    .address = address,
                                    .size = size,
                                    .data = data,
                                    .port = sim_process_name(caller),
                                    .issued = now,
                                    .first = now,
                                    .last = now,
                                    .answered = wake_host},
                          .target = target,
                          .caller = caller};
}

void hw_host_burst_run(HwHostBurst *host, const char *where)
{
    Simulation *sim = host->target->obj.sim;
    if (!host->is_answered)
        host->target->access(host->target, &host->burst);
    while (!host->is_answered)
        sim_block(sim, describe_host, host, where);
    sim_wait_until(sim, hw_later(host->burst.last, sim_now(sim)));
}

void host_target_access(HwTarget *target, bool is_write, uint64_t address, void *data,
                        uint64_t size, const char *where)
{
    Simulation *sim = target->obj.sim;
    SimProcess *caller = sim_self(sim);
    if (!caller)
        sim_fail_at(sim, HW_STATUS_FAILED, where,
                    "an access to %s takes time, so it belongs in a process (see sim_spawn)",
                    target->obj.name);
    if (!caller || !size)
        return;
    hw_engine_leave_safety(sim);
    HwHostBurst host;
    hw_host_burst_init(&host, target, is_write, address, data, size);
    hw_host_burst_run(&host, where);
}
