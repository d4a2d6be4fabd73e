// Where Vitis HLS puts a component's registers in its AXI4-Lite map. The extractor compiles this
// too, so the hardware, the driver and the simulation share one rule. It needs only libc.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HW_REGMAP_FIRST = 0x10,      // the control registers lie below
    HW_REGMAP_WINDOW_OVER = 256, // an array of more bytes is a RAM
};

typedef struct {
    // Given.
    bool is_output;
    bool is_wire;          // it takes no place
    uint64_t size;         // of the C value
    uint64_t element_size; // of an array's innermost element; 0 for anything else

    // Filled in by hw_regmap_place.
    uint64_t offset;
    uint64_t span;         // bytes that hold data, from `offset`: whole words
    uint64_t taken;        // bytes reserved, from `offset`
    uint64_t valid_offset; // of the ap_vld word of an output that is no array; otherwise 0
} HwRegister;

// Places the registers, which are in the table's order, and gives the size of the map: a power of
// two, at least 16.
uint64_t hw_regmap_place(HwRegister *registers, size_t count);

// A composite's map holds those of its members in the table's order, each aligned to its size.
// Gives the offset of the next member's, and moves `*end`, which starts at 0, past it.
uint64_t hw_regmap_append(uint64_t *end, uint64_t map_size);
// The size of a map whose contents end there.
uint64_t hw_regmap_size(uint64_t end);

// The distance in the map between elements: 1, 2, or a power of two from 4.
uint64_t hw_regmap_stride(uint64_t element_size);

static inline bool hw_register_is_window(const HwRegister *reg)
{
    return reg->element_size && reg->size > HW_REGMAP_WINDOW_OVER;
}

// Whether the map holds the value's bytes without gaps.
static inline bool hw_register_is_dense(const HwRegister *reg)
{
    return (reg->element_size & (reg->element_size - 1)) == 0;
}

// The address of byte `byte` of the C value.
uint64_t hw_register_address(const HwRegister *reg, uint64_t byte);

// How many bytes of the C value the word at `address` holds, in its low lanes: 0 to 4. `*byte`
// becomes the first of them. The other lanes read 0 and ignore writes.
unsigned hw_register_word(const HwRegister *reg, uint64_t address, uint64_t *byte);
