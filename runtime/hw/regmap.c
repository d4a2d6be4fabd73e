#include "regmap.h"

static uint64_t power_of_two_from(uint64_t least, uint64_t value)
{
    while (least < value)
        least *= 2;
    return least;
}

static uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

uint64_t hw_regmap_stride(uint64_t element_size)
{
    return power_of_two_from(1, element_size);
}

// The lowest aligned offset from `offset` at which `size` bytes clear the registers placed so far.
static uint64_t first_fit(const HwRegister *placed, size_t count, uint64_t offset, uint64_t size,
                          uint64_t alignment)
{
    offset = round_up(offset, alignment);
    for (bool moved = true; moved;) {
        moved = false;
        for (const HwRegister *other = placed; other < placed + count; other++) {
            if (offset < other->offset + other->taken && other->offset < offset + size) {
                offset = round_up(other->offset + other->taken, alignment);
                moved = true;
            }
        }
    }
    return offset;
}

uint64_t hw_regmap_place(HwRegister *registers, size_t count)
{
    uint64_t map_size = HW_REGMAP_FIRST;
    for (size_t i = 0; i < count; i++) {
        HwRegister *reg = &registers[i];
        if (reg->is_wire)
            continue;
        uint64_t alignment = 4;
        if (reg->element_size) {
            uint64_t elements = reg->size / reg->element_size;
            reg->span = round_up(elements * hw_regmap_stride(reg->element_size), 4);
            reg->taken = alignment = power_of_two_from(8, reg->span);
        } else {
            reg->span = round_up(reg->size, 4);
            reg->taken = (reg->span + 4) * (reg->is_output ? 2 : 1);
        }
        reg->offset = first_fit(registers, i, HW_REGMAP_FIRST, reg->taken, alignment);
        reg->valid_offset = reg->is_output && !reg->element_size ? reg->offset + reg->span : 0;
        map_size = power_of_two_from(map_size, reg->offset + reg->taken);
    }
    return map_size;
}

uint64_t hw_regmap_append(uint64_t *end, uint64_t map_size)
{
    uint64_t offset = round_up(*end, map_size);
    *end = offset + map_size;
    return offset;
}

uint64_t hw_regmap_size(uint64_t end)
{
    return power_of_two_from(HW_REGMAP_FIRST, end);
}

uint64_t hw_register_address(const HwRegister *reg, uint64_t byte)
{
    if (hw_register_is_dense(reg))
        return reg->offset + byte;
    uint64_t element = byte / reg->element_size;
    return reg->offset + element * hw_regmap_stride(reg->element_size) + byte % reg->element_size;
}

unsigned hw_register_word(const HwRegister *reg, uint64_t address, uint64_t *byte)
{
    uint64_t position = address - reg->offset;
    if (position >= reg->span)
        return 0;
    uint64_t end = reg->size;
    *byte = position;
    if (!hw_register_is_dense(reg)) {
        uint64_t stride = hw_regmap_stride(reg->element_size);
        uint64_t first = position / stride * reg->element_size;
        *byte = first + position % stride;
        end = first + reg->element_size;
    }
    if (*byte >= end)
        return 0;
    return end - *byte < 4 ? (unsigned)(end - *byte) : 4;
}
