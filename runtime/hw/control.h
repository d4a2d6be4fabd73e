// A component's AXI4-Lite slave, cycle for cycle: the user's registers and Vitis's control block.
// It is the slave of the model and timed levels, and what RTL's own slave is held against.
#pragma once

#include "hw/regmap.h"

#include <hwkit/hw_component.h>
#include <hwkit/hw_design.h>

#include <string.h>

typedef struct HwInstance HwInstance;
typedef struct HwWire HwWire;

// A register, window or wire.
typedef struct HwField {
    HwRegister map;
    size_t place; // in the component
    bool is_window;
    bool is_dense; // the map holds its bytes without gaps
    const HwEntry *entry;
    const HwDesignPort *design; // NULL without glue
    unsigned char *kernel_side; // in the component or the timed state
    unsigned char *bus_side;    // the same place for a window
    size_t packed_offset;       // of an output register, among the outputs
    unsigned char *scratch;     // see hw_field_scratch
    uint64_t valid_read_at;     // how often outputs had been published when ap_vld was last read

    HwInstance *instance;
    // Of one that feeds back: the bits that the host has written since the last capture, and the
    // same as that capture found them.
    unsigned char *written, *captured_written;
    HwWire *wire, *own_wire; // they differ for a connected input
    struct HwField *next_reader;
} HwField;

// Registers that lie together on the kernel's side.
typedef struct {
    unsigned char *kernel_side;
    size_t size;
} HwSpan;

// The registers of one direction, packed in the table's order.
typedef struct {
    unsigned char *bytes;
    size_t size;
    HwSpan *spans;
    size_t span_count;
} HwBank;

// Remembers the search for some bytes of the component, which lie within one bus word of a
// register.
typedef struct {
    const volatile void *place;
    HwField *field;
    unsigned char *bus_side;
    uint32_t address;
    uint8_t size;
    bool is_input;
} HwShortcut;

enum { HW_SHORTCUTS = 16 };

typedef struct {
    bool has_special; // some register is neither a plain input nor a plain output
    HwField *fields;  // in the table's order
    size_t count;
    HwField **by_address, **by_place;
    uint64_t map_size;
    HwBank inputs, outputs;
    uint64_t publications;
} HwRegisterFile;

typedef struct {
    bool start, done, ready, auto_restart, global_enable;
    unsigned enabled, raised; // IER and ISR
    unsigned just_raised;     // the bits of ISR that the latest done set
    uint64_t start_cycle;     // the first in which the core sees ap_start
    uint64_t done_cycle;
    // The interrupt line is `line` after edge `line_cycle`, and `line_before` until then.
    bool line, line_before;
    uint64_t line_cycle;
} HwControl;

// The bus word whose low lanes hold `count` bytes, at most 4.
static inline uint32_t hw_lanes_pack(const unsigned char *bytes, unsigned count)
{
    uint32_t word = 0;
    if (count == sizeof word)
        memcpy(&word, bytes, sizeof word);
    else
        while (count-- > 0)
            word = word << 8 | bytes[count];
    return word;
}

static inline void hw_lanes_unpack(unsigned char *bytes, unsigned count, uint32_t word)
{
    if (count == sizeof word)
        memcpy(bytes, &word, sizeof word);
    else
        for (unsigned lane = 0; lane < count; lane++, word >>= 8)
            bytes[lane] = (unsigned char)word;
}

// ---- registers.c ----

// `state` is the component, or the timed state. False if memory ran out.
bool hw_registers_init(HwInstance *instance, void *state);
// Gives them their reset values again, which the component holds.
void hw_registers_reset(HwRegisterFile *file);
// The field whose place in the map, ap_vld included, holds `offset`; or NULL.
HwField *hw_field_at_address(const HwRegisterFile *file, uint64_t offset);
// The field that holds the component's byte `place`; or NULL.
static inline HwField *hw_field_at_place(const HwRegisterFile *file, size_t place)
{
    for (size_t low = 0, high = file->count; low < high;) {
        size_t middle = (low + high) / 2;
        HwField *field = file->by_place[middle];
        if (place - field->place < field->map.size)
            return field;
        if (place < field->place)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
// Room for a whole value of the field, made on first use; NULL if memory ran out.
unsigned char *hw_field_scratch(Simulation *sim, HwField *field);
// Catches a testbench's `dut->gain = 2`, if it has not used the instance yet.
void hw_registers_warn_if_assigned(const HwInstance *instance, const char *where);
// Copies packed input registers to the kernel's side.
void hw_registers_capture(const HwRegisterFile *file, const unsigned char *packed);
// The same in mid-firing, when of a register that feeds back only what the host has written counts.
void hw_registers_recapture(const HwRegisterFile *file, const unsigned char *packed);
// Before and after a capture, if `has_special`.
void hw_registers_sample_wires(const HwRegisterFile *file, uint64_t cycle);
void hw_registers_forget_writes(const HwRegisterFile *file);
// Zeroes the HW_W1C fields on the kernel's side.
void hw_registers_clear_events(const HwRegisterFile *file);
// Copies the kernel's output registers to the bus side, in `cycle`.
void hw_registers_publish(HwRegisterFile *file, uint64_t cycle);
// The same, once their values are in the bank of outputs.
void hw_registers_take_outputs(HwRegisterFile *file, uint64_t cycle);

// ---- control.c ----

// Within one edge, a read comes first, then the core's done, then a write. `field` is the one at
// `offset`, or NULL.
uint32_t hw_control_read(HwInstance *instance, uint64_t cycle, HwField *field, uint32_t offset);
void hw_control_done(HwInstance *instance, uint64_t cycle);
void hw_control_write(HwInstance *instance, uint64_t cycle, HwField *field, uint32_t offset,
                      uint32_t value, unsigned strobes);

// The interrupt line just after edge `cycle`.
static inline bool hw_control_line(const HwControl *control, uint64_t cycle)
{
    return cycle >= control->line_cycle ? control->line : control->line_before;
}

// The idle bit as a read in `cycle` finds it, which is a cycle late.
static inline bool hw_control_is_idle(const HwControl *control, uint64_t cycle)
{
    return (!control->start || cycle == control->start_cycle) &&
           (!control->done_cycle || cycle > control->done_cycle + 1);
}
