// Making an instance from a component's table.
#include "hw/checkpoint.h"
#include "hw/power.h"
#include "hw/recorder.h"
#include "hw/statistics.h"
#include "hw/world.h"

#include <inttypes.h>

#pragma weak hwkit_designs

enum {
    // Later instances get a fixed stack, which leaves the engine's roomy ones to the testbench.
    ROOMY_INSTANCES = 64,
    STACK_SIZE = 512 << 10,
};

static void refuse_table(const HwInstance *instance, const char *fault, const char *name)
{
    sim_fail_at(instance->sim, HW_STATUS_REFUSED, instance->type->where, "the table of %s %s%s",
                instance->type->name, fault, name);
}

void hw_type_load_reset_values(const HwType *type, HwComponent *component)
{
    for (const HwEntry *entry = type->entries; entry < type->entries + type->entry_count; entry++)
        if (entry->reset)
            memcpy(component + 1, (const HwComponent *)entry->reset + 1,
                   type->size - sizeof(HwComponent));
}

static void read_table(HwInstance *instance)
{
    const HwType *type = instance->type;
    for (const HwEntry *entry = type->entries; entry < type->entries + type->entry_count; entry++) {
        if (entry->kernel) {
            if (instance->kernel)
                refuse_table(instance, "has a second kernel, ", entry->name);
            instance->kernel = entry->kernel;
            instance->free_running = entry->kind == HW_ENTRY_FREE_RUNNING;
            continue;
        }
        if (entry->reset)
            continue;
        for (const HwEntry *other = type->entries; other < entry; other++)
            if (other->offset < entry->offset + entry->size &&
                entry->offset < other->offset + other->size)
                refuse_table(instance, "lists this field twice: ", entry->name);
        if (entry->kind == HW_ENTRY_STREAM_IN || entry->kind == HW_ENTRY_STREAM_OUT)
            instance->port_count += entry->size / sizeof(HwStream *);
        instance->master_count += entry->kind == HW_ENTRY_MASTER;
    }
    if (!instance->kernel)
        refuse_table(instance, "needs HW_ON_START or HW_FREE_RUNNING", "");
}

const HwDesign *hw_design_of(const HwType *type)
{
    for (const HwDesign *const *design = hwkit_designs; design && *design; design++)
        if (strcmp((*design)->type_name, type->name) == 0)
            return *design;
    return NULL;
}

static void choose_level(HwInstance *instance)
{
    const HwComposite *parent = instance->parent;
    const HwDesign *design = instance->design;
    const HwSettings *settings = &instance->world->settings;
    HwLevelKind kind =
        hw_settings_level(settings, instance->name, parent ? parent->level : settings->level);
    // With --top, the components that were not picked stay models unless they are named.
    if (!design && hwkit_designs && kind == settings->level)
        kind = HW_LEVEL_MODEL;
    instance->level_kind = kind;
    instance->level = &hw_model_level;
    if (kind == HW_LEVEL_MODEL)
        return;

    if (instance->unit)
        instance->level = instance->unit->design->rtl_level;
    else if (design)
        instance->level =
            kind == HW_LEVEL_RTL ? design->rtl_level : (design->timed ? &hw_timed_level : NULL);
    if (!design || !instance->level) {
        instance->level_kind = HW_LEVEL_MODEL;
        instance->level = &hw_model_level;
        sim_fail_at(instance->sim, HW_STATUS_REFUSED, NULL,
                    "%s cannot run at level %s: this program holds no such form of %s; build it "
                    "with `hwkit sim --level %s`",
                    instance->name, hw_level_name(kind), instance->type->name, hw_level_name(kind));
        return;
    }
    hw_instance_check_period(instance);
    instance->world->cycle_exact = true;
}

static bool init_port(HwPort *port, HwInstance *instance, const HwEntry *entry,
                      const HwDesignPort *design, size_t element)
{
    Simulation *sim = instance->sim;
    unsigned stall = instance->world->settings.stall;
    *port = (HwPort){
        .ring.cycle = &instance->cycle,
        .instance = instance,
        .size = entry->element_size,
        .is_output = entry->kind == HW_ENTRY_STREAM_OUT,
        .polled = design && design->polled,
        .checked = stall > 0,
        .stall = stall,
        .name = entry->size == sizeof(HwStream *)
                    ? sim_format(sim, "%s.%s", instance->name, entry->name)
                    : sim_format(sim, "%s.%s[%zu]", instance->name, entry->name, element),
        .design = design,
        .element = element,
    };
    if (!port->name)
        return false;
    port->stalls = sim_random_stream(sim, port->name);
    hw_bell_init(&port->dma.bell, instance->world);
    HwStream **field = (HwStream **)((char *)instance->component + entry->offset);
    field[element] = instance->timed.streams[port - instance->ports] = &port->ring;
    return true;
}

static bool init_ports(HwInstance *instance)
{
    instance->ports = sim_alloc(instance->sim, instance->port_count * sizeof *instance->ports);
    size_t channels = instance->port_count + instance->master_count * HWKIT_CHANNELS;
    instance->timed.streams = sim_alloc(instance->sim, channels * sizeof(HwStream *));
    if (!instance->ports || !instance->timed.streams)
        return false;
    const HwType *type = instance->type;
    HwPort *port = instance->ports;
    size_t listed = 0;
    for (const HwEntry *entry = type->entries; entry < type->entries + type->entry_count; entry++) {
        if (!hw_entry_is_port(entry))
            continue;
        const HwDesignPort *design = instance->design ? &instance->design->ports[listed++] : NULL;
        if (entry->kind != HW_ENTRY_STREAM_IN && entry->kind != HW_ENTRY_STREAM_OUT)
            continue;
        for (size_t element = 0; element < entry->size / sizeof(HwStream *); element++)
            if (!init_port(port++, instance, entry, design, element))
                return false;
    }
    return true;
}

static bool init_state(HwInstance *instance)
{
    HwTimed *timed = &instance->timed;
    timed->state = instance->component;
    if (instance->level_kind == HW_LEVEL_TIMED)
        timed->state =
            sim__alloc_aligned(instance->sim, instance->design->timed->state_size, HW_CACHE_LINE);
    if (!timed->state || !hw_registers_init(instance, timed->state))
        return false;
    timed->has_inputs = instance->registers.inputs.size > 0;
    timed->has_outputs = instance->registers.outputs.size > 0;
    hw_instance_begin_at(instance, sim_clock_cycle_from(instance->clock, sim_now(instance->sim)));
    instance->plain_bus =
        !instance->world->settings.stall && !instance->level->issue && !instance->in_lockstep;
    instance->bus_stalls = sim_random_stream(instance->sim, instance->name);
    return true;
}

static void run(SimObj *obj)
{
    HwInstance *instance = ((HwComponent *)obj)->instance;
    instance->process = instance->kernel_process = obj->process;
    obj->process->resumable.keeps_time = true;
    // Prefetching finds the instance through this, even if it only ever sleeps.
    process_note_wait(obj->process, hw_instance_describe, instance, NULL);
    instance->level->run(instance);
}

static void destroy(SimObj *obj)
{
    HwInstance *instance = ((HwComponent *)obj)->instance;
    if (instance && instance->level && instance->level->destroy)
        instance->level->destroy(instance);
}

#define INSTANCE_HOOKS                                                                           \
    .type = "Component", .describe = hw_component_describe, .reg_views = hw_component_reg_views, \
    .init = hw_power_init, .clock_changed = hw_power_clock_changed,                              \
    .power_changed = hw_power_changed, .startup = hw_component_startup,                          \
    .drain = hw_component_drain, .checkpoint = hw_component_checkpoint, .destroy = destroy
#define COMPONENT_OPS(stack)                          \
    {                                                 \
        INSTANCE_HOOKS, .run_proc = run, .process = { \
            .daemon = true,                           \
            .priority = HW_PRIORITY_EDGE,             \
            .stack_size = (stack)                     \
        }                                             \
    }
static const SimObjOps roomy_ops = COMPONENT_OPS(0), compact_ops = COMPONENT_OPS(STACK_SIZE);

// In one model of RTL, the process of the first instance runs them all.
static const SimObjOps follower_ops = {INSTANCE_HOOKS};

static const SimObjOps *ops_for(const HwWorld *world, const HwComposite *unit)
{
    if (unit && unit->first)
        return &follower_ops;
    return world->instance_count < ROOMY_INSTANCES ? &roomy_ops : &compact_ops;
}

static void enclose(HwInstance *instance)
{
    instance->bus_keeper = instance;
    for (HwComposite *composite = instance->parent; composite; composite = composite->parent) {
        if (!composite->first)
            composite->first = instance;
        composite->last = instance;
        instance->bus_keeper = composite->first;
    }
}

static void init_probe(SimProbe *probe, HwComponent *component, const char *name)
{
    sim_probe_init(probe, &component->obj, name);
    sim_probe_set_format(probe, &hw_transfer_format);
}

bool hw_component_init(HwComponent *component, const HwType *type, Simulation *sim,
                       const char *name, const SimClock *clock, HwComposite *parent)
{
    if (type->assemble)
        return hw_composite_init(component, type, sim, name, clock, parent);
    HwWorld *world = hw_world_of(sim);
    HwInstance *instance = sim__alloc_aligned(sim, sizeof *instance, HW_CACHE_LINE);
    if (!world || !instance)
        return false;
    HwComposite *unit = parent ? parent->unit : NULL;
    sim_obj_init(&component->obj, sim, name, ops_for(world, unit));
    component->instance = instance;
    *instance = (HwInstance){
        .sim = sim,
        .in_lockstep = sim_clocks_may_change(),
        .world = world,
        .name = component->obj.name,
        .component = component,
        .type = type,
        .design = hw_design_of(type),
        .parent = parent,
        .unit = unit,
        .is_crowded = world->instance_count >= ROOMY_INSTANCES,
    };
    instance->clock = hw_power_attach(component, clock, parent);
    enclose(instance);
    init_probe(&instance->stream_probe, component, "stream");
    init_probe(&instance->bus_probe, component, "bus");
    init_probe(&instance->control_probe, component, "control");
    init_probe(&instance->memory_probe, component, "memory");
    hw_bell_init(&instance->done_bell, world);
    hw_bell_init(&instance->interrupt_bell, world);

    // A refused instance is still made whole, so that the caller can go on to sim_run.
    read_table(instance);
    hw_type_load_reset_values(type, component);
    choose_level(instance);
    if (!init_state(instance) || !init_ports(instance) || !hw_masters_init(instance))
        return false;
    hw_world_add(world, instance);
    if (!sim_failed(sim) && instance->level->attach)
        instance->level->attach(instance);
    return true;
}

HwComponent *hw_component_new(const HwType *type, Simulation *sim, const char *name,
                              const SimClock *clock)
{
    clock = hw_usable_clock(sim, name, clock);
    HwComponent *component = sim__alloc_aligned(sim, type->size, type->alignment);
    if (!component || !clock || !hw_component_init(component, type, sim, name, clock, NULL))
        return NULL;
    return component;
}
