// The register calls of host.h that go by offset, and those for start, done and the interrupt.
#include "hw/bus.h"
#include "hw/composite.h"

#include <inttypes.h>

// ---- By offset ----

// The instance whose map has a word at `*offset`, which becomes relative to it; or NULL.
static HwInstance *mapped_at(HwComponent *component, uint32_t *offset, const char *where)
{
    hw_component_check_listed(component, where);
    uint32_t given = *offset;
    const HwComposite *composite = component->composite;
    const HwComponent *found = composite ? hw_composite_at_offset(composite, offset) : component;
    if (found && *offset % 4 == 0 && *offset < found->instance->registers.map_size)
        return found->instance;
    sim_fail_at(
        component->obj.sim, HW_STATUS_FAILED, where,
        "offset 0x%" PRIx32 " is not that of a word in the 0x%" PRIx64 "-byte register map of %s%s",
        given, hw_map_size(component), component->obj.name, found ? "" : ": no member lies there");
    return NULL;
}

uint32_t host_bus_read(HwComponent *component, uint32_t offset, const char *where)
{
    HwInstance *instance = mapped_at(component, &offset, where);
    if (!instance)
        return 0;
    HwField *field = hw_field_at_address(&instance->registers, offset);
    if (!field && instance->control.start)
        hw_world_note_poll(instance->world);
    return hw_bus_read(instance, field, offset, where);
}

void host_bus_write(HwComponent *component, uint32_t offset, uint32_t value, unsigned strobes,
                    const char *where)
{
    HwInstance *instance = mapped_at(component, &offset, where);
    if (instance)
        hw_bus_write(instance, hw_field_at_address(&instance->registers, offset), offset, value,
                     strobes & 0xf, where);
}

// ---- Start, done and the interrupt ----

static bool is_launched(const HwInstance *instance, const char *where)
{
    if (instance->free_running)
        sim_fail_at(instance->sim, HW_STATUS_FAILED, where,
                    "%s is free-running, so it has no start, done or interrupt", instance->name);
    return !instance->free_running;
}

static void for_launched_members(const HwComposite *composite,
                                 void (*act)(HwComponent *, const char *), const char *where)
{
    bool any = false;
    for (HwInstance *each = composite->first; each; each = hw_composite_next(composite, each)) {
        any |= !each->free_running;
        if (!each->free_running)
            act(each->component, where);
    }
    if (!any)
        is_launched(composite->first, where);
}

void host_component_start(HwComponent *component, const char *where)
{
    hw_component_check_listed(component, where);
    if (component->composite) {
        for_launched_members(component->composite, host_component_start, where);
        return;
    }
    HwInstance *instance = component->instance;
    if (!is_launched(instance, where))
        return;
    hw_registers_warn_if_assigned(instance, where);
    if (instance->control.done || instance->opaque)
        host_bus_read(component, HW_CONTROL, where);
    uint32_t keep = instance->control.auto_restart ? HW_CONTROL_AUTO_RESTART : 0;
    hw_bus_write(instance, NULL, HW_CONTROL, HW_CONTROL_START | keep, 0xf, where);
}

static const char *launch_state(const HwControl *control)
{
    if (control->auto_restart)
        return "auto-restart is on, which holds ap_done back";
    return control->start ? "it is running" : "it has not been started";
}

static void describe_done(const void *subject, FILE *out)
{
    const HwInstance *instance = subject;
    fprintf(out, "for ap_done of %s (%s)", instance->name, launch_state(&instance->control));
}

// Sleeping until done is raised stands in for polling, except with RTL that we cannot see into.
void host_component_wait(HwComponent *component, const char *where)
{
    hw_component_check_listed(component, where);
    if (component->composite) {
        for_launched_members(component->composite, host_component_wait, where);
        return;
    }
    HwInstance *instance = component->instance;
    const HwControl *control = &instance->control;
    if (!is_launched(instance, where))
        return;
    for (;;) {
        while (!control->done && !(instance->opaque && control->start))
            if (!hw_bell_wait(&instance->done_bell, describe_done, instance, where))
                return;
        if (hw_bus_read(instance, NULL, HW_CONTROL, where) & HW_CONTROL_DONE ||
            sim_failed(instance->sim))
            return;
        hw_world_note_poll(instance->world);
    }
}

bool host_component_interrupt(const HwComponent *component)
{
    hw_component_check_listed(component, NULL);
    const HwComposite *composite = component->composite;
    if (composite) {
        const HwInstance *each = composite->first;
        while (each && !host_component_interrupt(each->component))
            each = hw_composite_next(composite, each);
        return each;
    }
    const HwInstance *instance = component->instance;
    if (instance->opaque)
        return instance->interrupt_pin;
    return hw_control_line(&instance->control, sim_clock_cycle(instance->clock));
}

static void describe_interrupt(const void *subject, FILE *out)
{
    const HwInstance *instance = subject;
    const HwControl *control = &instance->control;
    fprintf(out, "for the interrupt of %s (GIE %d, IER 0x%x, ISR 0x%x; %s)", instance->name,
            control->global_enable, control->enabled, control->raised,
            control->start ? "it is running" : "it is idle");
}

static void describe_any_interrupt(const void *subject, FILE *out)
{
    fprintf(out, "for the interrupt of any member of %s", ((const HwComponent *)subject)->obj.name);
}

void host_component_wait_interrupt(HwComponent *component, const char *where)
{
    hw_component_check_listed(component, where);
    if (component->composite) {
        while (!host_component_interrupt(component))
            if (!hw_bell_wait(&component->composite->interrupt_bell, describe_any_interrupt,
                              component, where))
                return;
        return;
    }
    HwInstance *instance = component->instance;
    if (!is_launched(instance, where))
        return;
    while (!host_component_interrupt(component))
        if (!hw_bell_wait(&instance->interrupt_bell, describe_interrupt, instance, where))
            return;
}
