// What the scheduler knows of an FPGA family: how long operations take, and its hard blocks.
#pragma once

#include <stdbool.h>

typedef struct {
    unsigned cell_ps;  // through cells alone
    unsigned total_ps; // through cells and the nets that feed them
} Delay;

// The comments name the two sizes, `a` and `b`, that device_delay takes. Unused sizes are ignored.
typedef enum {
    DELAY_LOGIC,     // a bitwise function or a reduction of a inputs
    DELAY_MUX,       // a ways, b bits wide
    DELAY_ADD,       // a bits wide; also subtraction
    DELAY_COMPARE,   // an ordering of a bits
    DELAY_EQUAL,     // an equality of a bits
    DELAY_SHIFT,     // a bits wide, by a variable amount of b bits
    DELAY_MULTIPLY,  // a bits by b bits
    DELAY_LOOKUP,    // a table in LUTs, with a address bits
    DELAY_RAM_READ,  // clock to data of a RAM of a words of b bits, beyond a register's
    DELAY_RAM_SETUP, // address or data to clock of the same, beyond a register's
    DELAY_REGISTER,  // clock to output, plus setup
} DelayKind;

typedef struct DeviceTiming DeviceTiming;

typedef struct Device {
    const char *name;
    unsigned lut_inputs;
    unsigned dsp_wide, dsp_narrow; // a hard multiplier's signed operand widths; 0 if there is none
    bool true_dual_port;           // otherwise a block RAM has one read port and one write port
    bool carry_follows_lut;        // a LUT feeds the carry chain, instead of working beside it
    const DeviceTiming *timing;
} Device;

// NULL if there is no such device. The result is static.
const Device *device_find(const char *name);

Delay device_delay(const Device *device, DelayKind kind, unsigned a, unsigned b);

// The time that a carry takes to pass so many bits.
unsigned device_ripple_ps(const Device *device, unsigned bits);

// What one cycle's path may use, DELAY_REGISTER included. Both parts bind.
Delay device_budget(const Device *device, unsigned period_ps);
