// What reads, writes and the end of a launch do to the slave.
#include "hw/power.h"

enum { BOTH_INTERRUPTS = HW_INTERRUPT_DONE | HW_INTERRUPT_READY };

// The line is a register, so it follows a change at edge `cycle` one edge later.
NOINLINE static void move_line(HwInstance *instance, uint64_t cycle, bool line)
{
    HwControl *control = &instance->control;
    control->line_before = hw_control_line(control, cycle);
    control->line = line;
    control->line_cycle = cycle + 1;
    if (instance->is_twin)
        return;
    if (line && !instance->opaque)
        hw_bell_ring(&instance->interrupt_bell, hw_instance_edge(instance, cycle + 1));
    for (HwComposite *whole = instance->parent; whole && line; whole = whole->parent)
        if (whole->interrupt_bell.time < sim_now(instance->sim)) // keep an earlier ring
            hw_bell_ring(&whole->interrupt_bell, hw_instance_edge(instance, cycle + 1));
    if (instance->level_kind == HW_LEVEL_RTL)
        return;
    if (instance->in_lockstep)
        hw_instance_watch_line(instance);
    else
        hw_instance_announce(instance, HW_TRANSFER_INTERRUPT, cycle + 1, line);
}

static inline void update_line(HwInstance *instance, uint64_t cycle)
{
    const HwControl *control = &instance->control;
    bool line = control->global_enable && control->raised;
    if (line != control->line)
        move_line(instance, cycle, line);
}

static uint32_t read_status(HwControl *control, uint64_t cycle)
{
    bool idle = hw_control_is_idle(control, cycle);
    uint32_t status = (control->start ? HW_CONTROL_START : 0) |
                      (control->done ? HW_CONTROL_DONE : 0) | (idle ? HW_CONTROL_IDLE : 0) |
                      (control->ready ? HW_CONTROL_READY : 0) |
                      (control->auto_restart ? HW_CONTROL_AUTO_RESTART : 0) |
                      (hw_control_line(control, cycle - 1) ? HW_CONTROL_INTERRUPT : 0);
    control->done = control->ready = false;
    return status;
}

NOINLINE static uint32_t read_field(const HwRegisterFile *file, HwField *field, uint32_t offset)
{
    if (offset == field->map.valid_offset) {
        bool valid = field->valid_read_at != file->publications;
        field->valid_read_at = file->publications;
        return valid;
    }
    uint64_t byte = 0;
    unsigned lanes = hw_register_word(&field->map, offset, &byte);
    return lanes ? hw_lanes_pack(field->bus_side + byte, lanes) : 0;
}

uint32_t hw_control_read(HwInstance *instance, uint64_t cycle, HwField *field, uint32_t offset)
{
    HwControl *control = &instance->control;
    if (field)
        return read_field(&instance->registers, field, offset);
    if (instance->free_running)
        return 0;
    switch (offset) {
    case HW_CONTROL: return read_status(control, cycle);
    case HW_GIE: return control->global_enable;
    case HW_IER: return control->enabled;
    case HW_ISR: return control->raised;
    default: return 0;
    }
}

void hw_control_done(HwInstance *instance, uint64_t cycle)
{
    HwControl *control = &instance->control;
    control->done_cycle = cycle;
    control->start = control->auto_restart;
    control->just_raised = control->enabled;
    control->raised |= control->enabled;
    update_line(instance, cycle);
    if (control->auto_restart)
        return;
    control->done = control->ready = true;
    if (instance->done_bell.waiters && !instance->is_twin)
        hw_bell_ring(&instance->done_bell, hw_instance_edge(instance, cycle));
}

static void write_shared_byte(const HwField *field, uint64_t byte, unsigned char value)
{
    HwRegisterMode mode = field->entry->mode;
    unsigned char bits = mode == HW_REGISTER_INOUT ? 0xff : value;
    field->bus_side[byte] &= (unsigned char)~bits;
    if (mode == HW_REGISTER_W1C)
        return;
    field->bus_side[byte] |= value;
    field->written[byte] |= bits;
}

NOINLINE static void write_field(HwField *field, uint32_t offset, uint32_t value, unsigned strobes)
{
    uint64_t byte = 0;
    unsigned lanes = hw_register_word(&field->map, offset, &byte);
    if (field->map.is_output && !field->is_window) {
        for (unsigned lane = 0; lane < lanes && hw_register_is_shared(field->entry->mode); lane++)
            if (strobes >> lane & 1)
                write_shared_byte(field, byte + lane, (unsigned char)(value >> 8 * lane));
        return;
    }
    if (lanes && strobes == 0xf) {
        hw_lanes_unpack(field->bus_side + byte, lanes, value);
        return;
    }
    for (unsigned lane = 0; lane < lanes; lane++)
        if (strobes >> lane & 1)
            field->bus_side[byte + lane] = (unsigned char)(value >> 8 * lane);
}

static void write_status(HwInstance *instance, uint64_t cycle, uint32_t value)
{
    HwControl *control = &instance->control;
    control->auto_restart = value & HW_CONTROL_AUTO_RESTART;
    if (!(value & HW_CONTROL_START) || control->start)
        return;
    control->start = true;
    control->start_cycle = cycle + 1;
    if (!instance->is_twin)
        sim_wake_at(instance->process, hw_instance_edge(instance, cycle + 1));
}

void hw_control_write(HwInstance *instance, uint64_t cycle, HwField *field, uint32_t offset,
                      uint32_t value, unsigned strobes)
{
    HwControl *control = &instance->control;
    if (field) {
        write_field(field, offset, value, strobes);
        return;
    }
    if (instance->free_running || !(strobes & 1))
        return;
    switch (offset) {
    case HW_CONTROL: write_status(instance, cycle, value); return;
    case HW_GIE: control->global_enable = value & 1; break;
    case HW_IER: control->enabled = value & BOTH_INTERRUPTS; break;
    case HW_ISR:
        control->raised ^= value & BOTH_INTERRUPTS;
        if (cycle == control->done_cycle)
            control->raised |= control->just_raised;
        break;
    default: return;
    }
    update_line(instance, cycle);
}
