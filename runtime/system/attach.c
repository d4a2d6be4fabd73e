// The user's devices on a system, and the interrupt lines.
//
// Only a rise is announced. The interrupt controller latches it, and looks at the level again when
// the handler is complete.
#include "hw/composite.h"
#include "system/system.h"

struct HwAttached {
    HwDevice device;
    HwSystem *system;
    const HwComponent *component; // NULL for a target of the user's
    HwAttached *next;
};

static bool check_irq(const HwSystem *system, unsigned irq, const char *name)
{
    if (irq >= HW_PLIC_SOURCES)
        sim_fail_at(system->obj.sim, HW_STATUS_REFUSED, NULL,
                    "%s cannot have interrupt %u: those of %s are 1 to %d", name, irq,
                    system->obj.name, HW_PLIC_SOURCES - 1);
    return irq < HW_PLIC_SOURCES;
}

// ---- Lines ----

static void announce(HwSystem *system, unsigned irq)
{
    system->interrupts++;
    hw_plic_request(system->plic, irq);
    if (system->on_interrupt)
        system->on_interrupt(system->interrupt_arg, irq);
}

void hw_system_set_interrupt(HwSystem *system, unsigned irq, bool level)
{
    if (!irq || !check_irq(system, irq, "a device") || system->driven[irq] == level)
        return;
    system->driven[irq] = level;
    if (level)
        announce(system, irq);
}

bool hw_system_interrupt(const HwSystem *system, unsigned irq)
{
    if (!irq || irq >= HW_PLIC_SOURCES)
        return false;
    for (const HwAttached *each = system->attached; each; each = each->next)
        if (each->device.irq == irq && each->component && host_component_interrupt(each->component))
            return true;
    return system->driven[irq];
}

void hw_system_on_interrupt(HwSystem *system, void (*fn)(void *arg, unsigned irq), void *arg)
{
    system->on_interrupt = fn;
    system->interrupt_arg = arg;
}

static void hear_component(Simulation *sim, void *arg)
{
    (void)sim;
    const HwAttached *attached = arg;
    if (host_component_interrupt(attached->component))
        announce(attached->system, attached->device.irq);
}

// ---- Devices ----

static HwAttached *add_device(HwSystem *system, HwDevice device)
{
    Simulation *sim = system->obj.sim;
    if (device.irq == HW_UART_IRQ)
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "%s cannot have interrupt %u: it is the UART's",
                    device.name, device.irq);
    HwAttached *attached = sim_alloc(sim, sizeof *attached);
    if (!attached || !check_irq(system, device.irq, device.name))
        return NULL;
    *attached = (HwAttached){.device = device, .system = system};
    HwAttached **link = &system->attached;
    while (*link)
        link = &(*link)->next;
    return *link = attached;
}

void hw_system_attach_target(HwSystem *system, HwTarget *target, uint64_t address, uint64_t size,
                             unsigned irq)
{
    if (add_device(system, (HwDevice){target->obj.name, address, size, irq}))
        hw_crossbar_map(system->bus, address, size, target);
}

void hw_system_attach_component(HwSystem *system, HwComponent *component, uint64_t address,
                                unsigned irq)
{
    hw_component_check_listed(component, NULL);
    HwAttached *attached =
        add_device(system, (HwDevice){component->obj.name, address, hw_map_size(component), irq});
    if (!attached)
        return;
    attached->component = component;
    hw_crossbar_map_component(system->bus, address, component);
    if (!irq)
        return;
    HwBell *bell = component->composite ? &component->composite->interrupt_bell
                                        : &component->instance->interrupt_bell;
    Simulation *sim = system->obj.sim;
    if (bell->listener || (component->instance && component->instance->free_running))
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "%s cannot have interrupt %u: %s",
                    component->obj.name, irq,
                    bell->listener ? "its line is attached already"
                                   : "it is free-running, and so has no such line");
    else
        bell->listener =
            hw_system_event(&component->obj, "its interrupt", hear_component, attached);
}

const HwDevice *hw_system_device(const HwSystem *system, size_t index)
{
    const HwAttached *attached = system->attached;
    while (attached && index-- > 0)
        attached = attached->next;
    return attached ? &attached->device : NULL;
}
