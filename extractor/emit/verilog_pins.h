// The pins of a kernel's modules: their names, their list, and the module header that declares
// them.
#pragma once

#include "emit/verilog_names.h"
#include "ir/kernel.h"

typedef enum {
    PIN_CONTROL, // belongs to no port: ap_clk, ap_done, tap_begin, s_axi_control_AWADDR
    PIN_VALUE,   // a scalar, the return value or a register
    PIN_TAP_VALUE,
    PIN_FED_BACK, // the input of a register that is an output too
    PIN_WRITTEN,  // its bits that the host has written since the last capture
    // Of a stream.
    PIN_TDATA,
    PIN_TVALID,
    PIN_TREADY,
    PIN_TLAST,
    PIN_TKEEP, // and the other side signals, in the order of HwSideSignal
    PIN_TSTRB,
    PIN_TUSER,
    PIN_TID,
    PIN_TDEST,
    PIN_TAP_MISS,
    PIN_TAP_COMMIT,
    PIN_AXI, // of a master; the index counts its signals
    // Of one side of a memory.
    PIN_ADDRESS,
    PIN_CE,
    PIN_WE,
    PIN_D,
    PIN_Q,
} PinRole;

enum { AXI_SIGNAL_COUNT = 37 };

typedef struct {
    const char *name;
    unsigned width;
    bool is_output;
    bool is_tap; // exists only under `ifdef HWKIT_TAPS
    PinRole role;
    const Port *port; // NULL for PIN_CONTROL
    unsigned index;   // of the stream in its array, or of the memory's side
} Pin;

// Sets `pin` of every port but state: the user's name, with `_r` added while it would give a
// reserved word or clash with another pin or a module.
void kernel_name_pins(Kernel *kernel);

// `index` is the stream's flat index in its array (0 for a single stream), or the memory's side.
const char *pin_name(const Port *port, PinRole role, unsigned index);

// The pin from which the core takes a scalar or a register.
const char *input_pin_name(const Port *port);

// The same for a memory that is not a port: `<memory>_address0`.
const char *memory_signal_name(const char *memory, PinRole role, unsigned side);

// The top module's name: the kernel's, unless that is not ASCII.
const char *top_module_name(const Kernel *kernel);

// The module that holds the datapath: `<name>_core` of a component, or a plain function's top.
const char *core_module_name(const Kernel *kernel);

// The pins of that module, as an array of Pin with the taps last.
GArray *core_pins(const Kernel *kernel);

// The same for the top module, of a component or a plain function.
GArray *top_pins(const Kernel *kernel);

// Moves the taps to the end.
void pins_sort(GArray *pins);

// A namer in which `pins` and the names of the kernel's modules are taken.
Namer *namer_new_for_module(const Kernel *kernel, const GArray *pins);

// Writes `module name (...);`, with every pin a wire.
void emit_module_header(GString *out, const char *name, const GArray *pins);
