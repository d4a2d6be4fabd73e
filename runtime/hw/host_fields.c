// The register calls of host.h that name a field of the component.
#include "hw/bus.h"
#include "hw/composite.h"

// ---- Any bytes of a register or window ----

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

uint32_t host_field_offset(HwComponent *component, const volatile void *place, const char *where)
{
    uint64_t base = 0;
    uint64_t byte;
    HwComponent *holder = holder_of(component, place, &base, where);
    const HwField *field = holder ? locate(holder, place, 1, &byte, where) : NULL;
    return field ? (uint32_t)(base + hw_register_address(&field->map, byte)) : 0;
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

NOINLINE static void write_piece(HwInstance *instance, HwField *field, Piece piece,
                                 const void *value, const char *where)
{
    uint32_t word = hw_lanes_pack(value, piece.count);
    hw_bus_write(instance, field, piece.offset, word << 8 * piece.lane,
                 ((1U << piece.count) - 1) << piece.lane, where);
}

NOINLINE static void read_piece(HwInstance *instance, HwField *field, Piece piece, void *value,
                                const char *where)
{
    uint32_t word = hw_bus_read(instance, field, piece.offset, where);
    hw_lanes_unpack(value, piece.count, word >> 8 * piece.lane);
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
        write_piece(instance, field, piece, (const unsigned char *)value + done, where);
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
        read_piece(component->instance, field, piece, (unsigned char *)value + done, where);
        done += piece.count;
    }
}

// ---- Bytes within one word of a register, which are found once ----

// Neighbouring bytes get different ones, and so do neighbouring words.
static inline HwShortcut *shortcut_slot(HwInstance *instance, const volatile void *place)
{
    uintptr_t address = (uintptr_t)place;
    return &instance->shortcuts[(address + address / HW_SHORTCUTS) % HW_SHORTCUTS];
}

static inline const HwShortcut *known_shortcut(HwInstance *instance, const volatile void *place,
                                               size_t size)
{
    const HwShortcut *shortcut = instance ? shortcut_slot(instance, place) : NULL;
    return shortcut && shortcut->place == place && shortcut->size == size ? shortcut : NULL;
}

// NULL unless the bytes are such.
static inline const HwShortcut *new_shortcut(HwComponent *component, const volatile void *place,
                                             size_t size)
{
    size_t offset = (uintptr_t)place - (uintptr_t)component;
    HwField *field = hw_field_at_place(&component->instance->registers, offset);
    if (!field || !field->is_dense || field->wire || field->is_window)
        return NULL;
    size_t byte = offset - field->place;
    if (size - 1 >= 4 - byte % 4 || byte + size > field->map.size)
        return NULL;
    HwShortcut *shortcut = shortcut_slot(component->instance, place);
    *shortcut = (HwShortcut){.place = place,
                             .field = field,
                             .bus_side = field->bus_side + byte,
                             .address = (uint32_t)(field->map.offset + byte),
                             .size = (uint8_t)size,
                             .is_input = !field->map.is_output};
    return shortcut;
}

static Piece piece_of(const HwShortcut *shortcut)
{
    return (Piece){shortcut->address & ~3U, shortcut->address % 4, shortcut->size};
}

// While these two wait, another process may give the slot to other bytes, so they read it first.

HW_INLINE_ void write_by_shortcut(HwInstance *instance, const HwShortcut *shortcut,
                                  const void *value, const char *where)
{
    if (!hw_bus_is_plain(instance, NULL)) {
        write_piece(instance, shortcut->field, piece_of(shortcut), value, where);
        return;
    }
    unsigned char *bus_side = shortcut->bus_side;
    unsigned size = shortcut->size;
    hw_bus_await_write(instance);
    hw_copy(bus_side, value, size);
}

HW_INLINE_ void read_by_shortcut(HwInstance *instance, const HwShortcut *shortcut, void *value,
                                 const char *where)
{
    if (!hw_bus_is_plain(instance, NULL)) {
        read_piece(instance, shortcut->field, piece_of(shortcut), value, where);
        return;
    }
    const unsigned char *bus_side = shortcut->bus_side;
    unsigned size = shortcut->size;
    uint64_t cycle = hw_bus_begin_read(instance);
    uint32_t word = hw_lanes_pack(bus_side, size);
    hw_bus_end_read(instance, cycle, true);
    hw_lanes_unpack(value, size, word);
}

NOINLINE static void find_and_write(HwComponent *component, const volatile void *place,
                                    const void *value, size_t size, const char *where)
{
    component = holder_of(component, place, &(uint64_t){0}, where);
    if (!component)
        return;
    const HwShortcut *shortcut = new_shortcut(component, place, size);
    if (shortcut && shortcut->is_input)
        write_by_shortcut(component->instance, shortcut, value, where);
    else
        write_field(component, place, value, size, where);
}

NOINLINE static void find_and_read(HwComponent *component, const volatile void *place, void *value,
                                   size_t size, const char *where)
{
    component = holder_of(component, place, &(uint64_t){0}, where);
    const HwShortcut *shortcut = component ? new_shortcut(component, place, size) : NULL;
    if (shortcut)
        read_by_shortcut(component->instance, shortcut, value, where);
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
        write_by_shortcut(component->instance, shortcut, value, where);
    else
        find_and_write(component, place, value, size, where);
}

void host_field_read(HwComponent *component, const volatile void *place, void *value, size_t size,
                     const char *where)
{
    const HwShortcut *shortcut = known_shortcut(component->instance, place, size);
    if (shortcut)
        read_by_shortcut(component->instance, shortcut, value, where);
    else
        find_and_read(component, place, value, size, where);
}
