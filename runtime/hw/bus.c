// Accesses that are stalled, driven pin by pin, listened to, or made while a clock may change.
#include "hw/bus.h"

// A window belongs to the kernel during a launch, and while words flow through a free-running one.
static bool owns_windows(HwInstance *instance, uint64_t cycle)
{
    if (!instance->free_running)
        return instance->control.start;
    for (HwPort *port = instance->ports; port < instance->ports + instance->port_count; port++)
        if (port->ring.count && port->ring.next > cycle + 1)
            return true;
    return false;
}

// Reserves the bus, and gives the cycle in which the access takes effect.
static uint64_t plan(HwInstance *instance, HwAccess *access, bool to_window)
{
    unsigned stall = instance->world->settings.stall;
    uint64_t draw = 3 * instance->accesses;
    access->address_delay = hw_stall_cycles(instance->bus_stalls, stall, draw);
    access->data_delay = hw_stall_cycles(instance->bus_stalls, stall, draw + 1);
    access->response_delay = hw_stall_cycles(instance->bus_stalls, stall, draw + 2);
    access->first = hw_bus_claim(instance, false);

    uint64_t address = access->first + access->address_delay;
    if (access->is_write) {
        access->cycle = hw_later(address + 1, access->first + access->data_delay);
        hw_bus_free_from(instance, access->cycle + 1 + access->response_delay + 1);
        return access->cycle;
    }
    access->cycle = address + 1 + to_window + access->response_delay;
    hw_bus_free_from(instance, access->cycle + 1);
    return address;
}

static void describe_access(const void *subject, FILE *out)
{
    fprintf(out, "for the AXI4-Lite slave of %s", ((const HwInstance *)subject)->name);
}

// False if the instance was switched off meanwhile.
static bool attempt(HwInstance *instance, HwAccess *access, const char *where)
{
    Simulation *sim = instance->sim;
    HwField *field = access->field;
    bool to_window = field && field->is_window;
    uint64_t losses = instance->power_losses;
    uint64_t effect = plan(instance, access, to_window);
    if (instance->level->issue)
        instance->level->issue(instance, access);

    // The caller runs after each edge, and a read sees what stood before its own. Every level makes
    // the same waits, so that processes keep the same order.
    sim_wait_until_cycle(instance->clock, access->is_write ? effect : effect - 1);
    if (instance->power_losses != losses)
        return false;
    if (to_window && owns_windows(instance, effect))
        sim_fail_at(sim, HW_STATUS_FAILED, where,
                    "the host %s the window %s.%s while the kernel is running",
                    access->is_write ? "writes" : "reads", instance->name, field->entry->name);
    if (!instance->level->issue) {
        access->finished = true;
        if (access->is_write)
            hw_control_write(instance, effect, field, access->offset, access->value,
                             access->strobes);
        else
            access->value = hw_control_read(instance, effect, field, access->offset);
    }
    if (!access->is_write)
        sim_wait_until_cycle(instance->clock, access->cycle);
    while (!access->finished && instance->power_losses == losses)
        sim_block(sim, describe_access, instance, where);
    return instance->power_losses == losses;
}

uint32_t hw_bus_access(HwInstance *instance, HwField *field, bool is_write, uint32_t offset,
                       uint32_t value, unsigned strobes, const char *where)
{
    Simulation *sim = instance->sim;
    if (!hw_engine_self(sim)) {
        sim_fail_at(sim, HW_STATUS_FAILED, where,
                    "a register access takes time, so it belongs in a process (see sim_spawn)");
        return 0;
    }
    HwAccess access;
    do {
        access = (HwAccess){.instance = instance,
                            .is_write = is_write,
                            .offset = offset,
                            .value = value,
                            .strobes = strobes,
                            .field = field,
                            .caller = hw_engine_self(sim)};
    } while (!attempt(instance, &access, where));

    if (is_write || field)
        instance->world->last_access = hw_instance_edge(instance, access.cycle);
    SIM_PROBE_NOTIFY(&instance->bus_probe,
                     &(HwTransfer){.kind = is_write ? HW_TRANSFER_WRITE : HW_TRANSFER_READ,
                                   .cycle = access.cycle,
                                   .time = hw_instance_edge(instance, access.cycle),
                                   .offset = offset,
                                   .value = access.value,
                                   .strobes = strobes});
    return access.value;
}
