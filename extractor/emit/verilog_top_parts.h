// What the files that write a component's top module share.
#pragma once

#include "emit/register_map.h"
#include "emit/signal_notes.h"
#include "emit/verilog_pins.h"

typedef struct {
    GString *out;
    const Kernel *kernel;
    const RegisterMap *map;
    Namer *namer;
    GHashTable *signals; // from the name in a template to the identifier
    // The inputs of the two multiplexers that answer reads, collected as their sources are written.
    GArray *register_reads;
    GString *window_reads;
    SignalNotes *notes; // or NULL
} Top;

// Appends Verilog, in which `$name` stands for a signal of the top module. It is called `name`
// unless one of the user's pins has taken that.
void top_print(Top *top, GString *out, const char *format, ...) G_GNUC_PRINTF(3, 4);

// A byte address as a Verilog constant.
const char *top_address(const Top *top, uint64_t address);

// The comment that opens the part of a register or window.
void top_emit_heading(Top *top, const Port *port, const HwRegister *reg);

void top_emit_window(Top *top, const Port *port, const HwRegister *reg);

GArray *top_reads_new(void);
// The caller fills the string with the expression that a read of this word gives.
GString *top_add_read(Top *top, uint64_t address);
void top_emit_read_channels(Top *top);

// A register's or a wire's bytes after reset, as a Verilog constant.
const char *top_reset_value(const Port *port);

// What a pin of the core is connected to: the signal of its own name, unless the top adapts it.
const char *top_core_net(Top *top, const Pin *pin);
void top_emit_side_pins(Top *top, const GArray *core_pins);
