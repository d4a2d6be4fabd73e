// A member of a composite finds its own pins, under their usual names, in the composite's model.
//
// A FIFO inside the composite is real hardware, so its pins cannot be driven. The member's stream
// drivers work on stand-ins instead, as if the FIFO were the runtime's. That keeps the rings, logs
// and reports as they are at the other levels, and co-simulation holds the real pins against them.
#include "cosim/rtl.h"
#include "hw/composite.h"

#include <stdlib.h>

struct Watch {
    const HwPin *expected, *actual;
    const HwPin *valid; // NULL if the pin always matters
    Watch *next;
};

static bool add_watch(RtlInstance *rtl, HwPin *stand_in, const HwPin *actual, const HwPin *valid)
{
    Simulation *sim = rtl->instance->sim;
    Watch *watch = sim_alloc(sim, sizeof *watch);
    stand_in->value = sim_alloc(sim, hw_pin_bytes(actual) + sizeof(uint64_t));
    stand_in->is_output = false;
    if (!watch || !stand_in->value)
        return false;
    *watch = (Watch){stand_in, actual, valid, rtl->watches};
    rtl->watches = watch;
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const HwPin *)a)->name, ((const HwPin *)b)->name);
}

static bool sort_pins(Simulation *sim, RtlTop *top)
{
    size_t count = top->model.rtl->pin_count;
    top->by_name = sim_alloc(sim, count * sizeof(HwPin));
    if (top->by_name)
        qsort(memcpy(top->by_name, top->model.pins, count * sizeof(HwPin)), count, sizeof(HwPin),
              compare_names);
    return top->by_name;
}

static const HwPin *outer_pin(const RtlInstance *rtl, const char *name)
{
    const SimObj *unit = &rtl->instance->unit->component->obj;
    const HwPin *pin = bsearch(&(HwPin){.name = name}, rtl->top->by_name,
                               rtl->top->model.rtl->pin_count, sizeof(HwPin), compare_names);
    if (!pin)
        sim_fail_at(unit->sim, HW_STATUS_REFUSED, NULL, "the RTL of the composite %s has no pin %s",
                    unit->name, name);
    return pin;
}

bool hw_unit_view(RtlInstance *rtl)
{
    const HwInstance *instance = rtl->instance;
    const HwComposite *unit = instance->unit;
    const HwMemberPins *wanted = &unit->design->members[instance->number - unit->first->number];
    HwRtl *view = sim_alloc(instance->sim, sizeof *view);
    HwPin *pins = sim_alloc(instance->sim, wanted->count * sizeof *pins);
    if (!view || !pins || (!rtl->top->by_name && !sort_pins(instance->sim, rtl->top)))
        return false;
    view->pin_count = wanted->count;
    rtl->model = (HwModel){.rtl = view, .pins = pins};
    for (size_t i = 0; i < wanted->count; i++) {
        const HwMemberPin *alias = &wanted->pins[i];
        const HwPin *actual = outer_pin(rtl, alias->outer);
        if (!actual)
            return false;
        pins[i] = *actual;
        pins[i].name = alias->name;
        const HwPin *valid = alias->valid ? outer_pin(rtl, alias->valid) : NULL;
        if (alias->is_driven_inside && !add_watch(rtl, &pins[i], actual, valid))
            return false;
    }
    return true;
}

void hw_unit_check(RtlInstance *rtl)
{
    const HwInstance *instance = rtl->instance;
    for (const Watch *watch = rtl->watches; watch; watch = watch->next) {
        if ((watch->valid && !hw_pin_get(watch->valid)) ||
            memcmp(watch->expected->value, watch->actual->value, hw_pin_bytes(watch->actual)) == 0)
            continue;
        hw_rtl_fail(rtl, instance->cycle, "mismatch on",
                    "pin %s of %s: the composite does not drive it as its table says",
                    watch->expected->name, instance->name);
    }
}
