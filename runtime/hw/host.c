// The host's bus master, and the register calls of host.h.
//
// Accesses to one component go one at a time, in the order asked. Unstalled, a write takes three
// cycles (address, data, response) and a read two (address, data), or three from a window. A write
// is posted: the caller goes on once it has taken effect, without waiting for the response.
#include "hw/composite.h"
#include "hw/world.h"

#include <inttypes.h>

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

// The cycle from which the next access has the bus.
static inline uint64_t claim_bus(HwInstance *instance, bool is_steady)
{
    uint64_t first = instance->bus_keeper->bus_free;
    SimTime now = sim_now(instance->sim);
    if (!is_steady)
        first = hw_later(first, sim_clock_cycle_at(instance->clock, now) + 1);
    else if (now >= hw_instance_steady_edge(instance, first))
        first = now / sim_clock_period(instance->clock) + 1;
    instance->accesses++;
    hw_engine_leave_safety(instance->sim);
    if (instance->dozing)
        sim_wake_at(instance->process, hw_instance_edge(instance, first));
    return first;
}

static inline void free_bus_from(HwInstance *instance, uint64_t cycle)
{
    instance->bus_keeper->bus_free = instance->bus_free = cycle;
}

// ---- The usual access: no stalls, pins, listeners, window or clock that may change ----

static inline bool is_plain(const HwInstance *instance, const HwField *field)
{
    return instance->plain_bus && !sim_probe_active(&instance->bus_probe) &&
           !(field && field->is_window) && hw_engine_self(instance->sim);
}

// Waits for the edge at which a write takes effect, and gives its cycle.
static inline uint64_t await_plain_write(HwInstance *instance)
{
    uint64_t cycle = claim_bus(instance, true) + 1;
    free_bus_from(instance, cycle + 2);
    SimTime time = hw_instance_steady_edge(instance, cycle);
    instance->world->last_access = time;
    hw_engine_wait_until(instance->sim, time);
    return cycle;
}

// Waits until what a read will find is settled, and gives its cycle.
static inline uint64_t begin_plain_read(HwInstance *instance)
{
    uint64_t cycle = claim_bus(instance, true);
    free_bus_from(instance, cycle + 2);
    SimTime time = hw_instance_steady_edge(instance, cycle - 1);
    if (time > sim_now(instance->sim))
        hw_engine_wait_until(instance->sim, time);
    return cycle;
}

static inline void end_plain_read(HwInstance *instance, uint64_t cycle, bool is_of_field)
{
    SimTime time = hw_instance_steady_edge(instance, cycle + 1);
    if (is_of_field)
        instance->world->last_access = time;
    hw_engine_wait_until(instance->sim, time);
}

// ---- Any access ----

// Reserves the bus, and gives the cycle in which the access takes effect.
static uint64_t plan(HwInstance *instance, HwAccess *access, bool to_window)
{
    unsigned stall = instance->world->settings.stall;
    uint64_t draw = 3 * instance->accesses;
    access->address_delay = hw_stall_cycles(instance->bus_stalls, stall, draw);
    access->data_delay = hw_stall_cycles(instance->bus_stalls, stall, draw + 1);
    access->response_delay = hw_stall_cycles(instance->bus_stalls, stall, draw + 2);
    access->first = claim_bus(instance, false);

    uint64_t address = access->first + access->address_delay;
    if (access->is_write) {
        access->cycle = hw_later(address + 1, access->first + access->data_delay);
        free_bus_from(instance, access->cycle + 1 + access->response_delay + 1);
        return access->cycle;
    }
    access->cycle = address + 1 + to_window + access->response_delay;
    free_bus_from(instance, access->cycle + 1);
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

static uint32_t perform(HwInstance *instance, HwField *field, bool is_write, uint32_t offset,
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

static inline uint32_t read_word(HwInstance *instance, HwField *field, uint32_t offset,
                                 const char *where)
{
    if (!is_plain(instance, field))
        return perform(instance, field, false, offset, 0, 0xf, where);
    uint64_t cycle = begin_plain_read(instance);
    uint32_t value = hw_control_read(instance, cycle, field, offset);
    end_plain_read(instance, cycle, field);
    return value;
}

static inline void write_word(HwInstance *instance, HwField *field, uint32_t offset, uint32_t value,
                              unsigned strobes, const char *where)
{
    if (is_plain(instance, field))
        hw_control_write(instance, await_plain_write(instance), field, offset, value, strobes);
    else
        perform(instance, field, true, offset, value, strobes, where);
}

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
    return read_word(instance, field, offset, where);
}

void host_bus_write(HwComponent *component, uint32_t offset, uint32_t value, unsigned strobes,
                    const char *where)
{
    HwInstance *instance = mapped_at(component, &offset, where);
    if (instance)
        write_word(instance, hw_field_at_address(&instance->registers, offset), offset, value,
                   strobes & 0xf, where);
}

// ---- By field ----

// The component that holds `place`: this one, or a member of it, whose map's offset is then added
// to `*offset`. NULL if there is none.
static inline HwComponent *holder_of(HwComponent *component, const volatile void *place,
                                     uint64_t *offset, const char *where)
{
    if (component->instance)
        return component;
    hw_component_check_listed(component, where);
    HwComponent *member = hw_composite_at_place(component->composite, place, offset);
    if (!member)
        sim_fail_at(component->obj.sim, HW_STATUS_FAILED, where,
                    "no member of %s lies there: list the field with HW_MEMBER",
                    component->obj.name);
    return member;
}

// The register that holds `size` bytes at `place`, with their position in it; or NULL.
static HwField *locate(HwComponent *component, const volatile void *place, size_t size,
                       uint64_t *byte, const char *where)
{
    const HwInstance *instance = component->instance;
    size_t offset = (uintptr_t)place - (uintptr_t)component;
    HwField *field = hw_field_at_place(&instance->registers, offset);
    *byte = field ? offset - field->place : 0;
    if (field && !field->wire && size <= field->map.size - *byte)
        return field;
    if (field && field->wire)
        sim_fail_at(
            instance->sim, HW_STATUS_FAILED, where,
            "%s.%s is a wire, with no place in the register map: use host_drive or host_sense",
            instance->name, field->entry->name);
    else if (field)
        sim_fail_at(instance->sim, HW_STATUS_FAILED, where, "the access runs past the end of %s.%s",
                    instance->name, field->entry->name);
    else
        sim_fail_at(instance->sim, HW_STATUS_FAILED, where,
                    "no register of %s lies there: the field is not listed with HW_IN or HW_OUT, "
                    "or an index is out of range",
                    instance->name);
    return NULL;
}

// The part of one bus word that some bytes of a field take up.
typedef struct {
    uint32_t offset;
    unsigned lane, count;
} Piece;

static Piece first_piece(const HwField *field, uint64_t byte, size_t size)
{
    uint64_t address = hw_register_address(&field->map, byte);
    Piece piece = {.offset = (uint32_t)address & ~3U, .lane = address % 4};
    uint64_t ignored;
    unsigned count = hw_register_word(&field->map, piece.offset, &ignored) - piece.lane;
    piece.count = count < size ? count : (unsigned)size;
    return piece;
}

NOINLINE static void write_field(HwComponent *component, const volatile void *place,
                                 const void *value, size_t size, const char *where)
{
    HwInstance *instance = component->instance;
    uint64_t byte;
    HwField *field = locate(component, place, size, &byte, where);
    if (!field)
        return;
    if (field->map.is_output && !field->is_window && !hw_register_is_shared(field->entry->mode)) {
        sim_fail_at(instance->sim, HW_STATUS_FAILED, where, "cannot set %s.%s: it is an output",
                    instance->name, field->entry->name);
        return;
    }
    for (size_t done = 0; done < size;) {
        Piece piece = first_piece(field, byte + done, size - done);
        uint32_t word = hw_lanes_pack((const unsigned char *)value + done, piece.count);
        write_word(instance, field, piece.offset, word << 8 * piece.lane,
                   ((1U << piece.count) - 1) << piece.lane, where);
        done += piece.count;
    }
}

NOINLINE static void read_field(HwComponent *component, const volatile void *place, void *value,
                                size_t size, const char *where)
{
    uint64_t byte;
    HwField *field = locate(component, place, size, &byte, where);
    if (!field) {
        memset(value, 0, size);
        return;
    }
    for (size_t done = 0; done < size;) {
        Piece piece = first_piece(field, byte + done, size - done);
        uint32_t word = read_word(component->instance, field, piece.offset, where);
        hw_lanes_unpack((unsigned char *)value + done, piece.count, word >> 8 * piece.lane);
        done += piece.count;
    }
}

// Neighbouring bytes get different ones, and so do neighbouring words.
static inline HwShortcut *shortcut_slot(HwInstance *instance, const volatile void *place)
{
    return &instance
                ->shortcuts[((uintptr_t)place + (uintptr_t)place / HW_SHORTCUTS) % HW_SHORTCUTS];
}

// NULL unless there is one, and it can be taken now.
static inline const HwShortcut *known_shortcut(HwInstance *instance, const volatile void *place,
                                               size_t size)
{
    if (!instance || !is_plain(instance, NULL))
        return NULL;
    const HwShortcut *shortcut = shortcut_slot(instance, place);
    return shortcut->place == place && shortcut->size == size ? shortcut : NULL;
}

// NULL if these bytes cannot be reached plainly in one access.
static inline const HwShortcut *new_shortcut(HwComponent *component, const volatile void *place,
                                             size_t size)
{
    HwInstance *instance = component->instance;
    size_t offset = (uintptr_t)place - (uintptr_t)component;
    const HwField *field =
        instance->plain_bus ? hw_field_at_place(&instance->registers, offset) : NULL;
    if (!field || !field->is_dense || field->wire || !is_plain(instance, field))
        return NULL;
    size_t byte = offset - field->place;
    if (size - 1 >= 4 - byte % 4 || byte + size > field->map.size)
        return NULL;
    HwShortcut *shortcut = shortcut_slot(instance, place);
    *shortcut = (HwShortcut){place, field->bus_side + byte, (unsigned)size, !field->map.is_output};
    return shortcut;
}

// While these two wait, another process may give the slot to other bytes.

HW_INLINE_ void write_by_shortcut(HwInstance *instance, HwShortcut shortcut, const void *value)
{
    await_plain_write(instance);
    hw_copy(shortcut.bus_side, value, shortcut.size);
}

HW_INLINE_ void read_by_shortcut(HwInstance *instance, HwShortcut shortcut, void *value)
{
    uint64_t cycle = begin_plain_read(instance);
    uint32_t word = hw_lanes_pack(shortcut.bus_side, shortcut.size);
    end_plain_read(instance, cycle, true);
    hw_lanes_unpack(value, shortcut.size, word);
}

NOINLINE static void find_and_write(HwComponent *component, const volatile void *place,
                                    const void *value, size_t size, const char *where)
{
    component = holder_of(component, place, &(uint64_t){0}, where);
    if (!component)
        return;
    const HwShortcut *shortcut = new_shortcut(component, place, size);
    if (shortcut && shortcut->is_input)
        write_by_shortcut(component->instance, *shortcut, value);
    else
        write_field(component, place, value, size, where);
}

NOINLINE static void find_and_read(HwComponent *component, const volatile void *place, void *value,
                                   size_t size, const char *where)
{
    component = holder_of(component, place, &(uint64_t){0}, where);
    const HwShortcut *shortcut = component ? new_shortcut(component, place, size) : NULL;
    if (shortcut)
        read_by_shortcut(component->instance, *shortcut, value);
    else if (component)
        read_field(component, place, value, size, where);
    else
        memset(value, 0, size);
}

void host_field_write(HwComponent *component, const volatile void *place, const void *value,
                      size_t size, const char *where)
{
    const HwShortcut *shortcut = known_shortcut(component->instance, place, size);
    if (shortcut && shortcut->is_input)
        write_by_shortcut(component->instance, *shortcut, value);
    else
        find_and_write(component, place, value, size, where);
}

void host_field_read(HwComponent *component, const volatile void *place, void *value, size_t size,
                     const char *where)
{
    const HwShortcut *shortcut = known_shortcut(component->instance, place, size);
    if (shortcut)
        read_by_shortcut(component->instance, *shortcut, value);
    else
        find_and_read(component, place, value, size, where);
}

uint32_t host_field_offset(HwComponent *component, const volatile void *place, const char *where)
{
    uint64_t base = 0;
    uint64_t byte;
    HwComponent *holder = holder_of(component, place, &base, where);
    const HwField *field = holder ? locate(holder, place, 1, &byte, where) : NULL;
    return field ? (uint32_t)(base + hw_register_address(&field->map, byte)) : 0;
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
    write_word(instance, NULL, HW_CONTROL, HW_CONTROL_START | keep, 0xf, where);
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
        if (read_word(instance, NULL, HW_CONTROL, where) & HW_CONTROL_DONE ||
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
