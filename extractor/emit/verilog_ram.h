// A synchronous RAM or ROM, in a form from which synthesis infers block RAM.
#pragma once

#include "emit/verilog_pins.h"

typedef struct {
    const char *name; // from ram_take_name
    uint64_t words;
    unsigned width;    // of a word, in bits
    bool byte_enables; // `we` has a bit for each 8 bits of a word, the last of which may be short
    MemorySide sides[2];
    bool zeroed; // it powers up as zeros
    // Or it powers up with these words, each of (width + 7) / 8 bytes, low byte first.
    const uint8_t *contents;
} Ram;

// Takes a name for a RAM and all its signals.
const char *ram_take_name(Namer *namer, const char *wanted);

// The width of an address: at least 1.
unsigned ram_address_bits(uint64_t words);

// Declares the RAM and its signals, which are named by memory_signal_name and behave as those of
// an ap_memory port. The caller assigns address, ce, we and d afterwards. A side writes when ce
// and we are high, and q holds its word until the side's next ce. Reading a word in the cycle in
// which it is written gives junk, and so does writing it from both sides.
void emit_ram(GString *out, const Ram *ram);
