#include "hw/layout.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    HwLayoutKind kind;
    uint64_t bit_offset;
    unsigned bits;
} Scalar;

// The way from the whole value to a scalar, innermost step first.
typedef struct Step {
    const struct Step *outer;
    const char *member; // NULL for an element
    uint64_t index;
} Step;

typedef struct Walk {
    uint64_t first_bit, end_bit;
    bool (*visit)(const struct Walk *walk, Scalar scalar, const Step *path); // true ends the walk
    const unsigned char *value, *other;
    void *result;
} Walk;

static uint64_t bits_at(const unsigned char *bytes, uint64_t offset, unsigned count)
{
    __uint128_t window = 0;
    memcpy(&window, bytes + offset / 8, (offset % 8 + count + 7) / 8);
    return (uint64_t)(window >> offset % 8) & UINT64_MAX >> (64 - count);
}

// Bits `from` to `from + 63` of the scalar, as far as it has them.
static uint64_t limb_at(const unsigned char *bytes, Scalar scalar, unsigned from)
{
    unsigned rest = scalar.bits - from;
    return bits_at(bytes, scalar.bit_offset + from, rest < 64 ? rest : 64);
}

static bool is_float(Scalar scalar)
{
    return scalar.kind == HW_LAYOUT_FLOAT && (scalar.bits == 32 || scalar.bits == 64);
}

static double float_at(const unsigned char *bytes, Scalar scalar)
{
    union {
        float narrow;
        double wide;
    } value;
    memcpy(&value, bytes + scalar.bit_offset / 8, scalar.bits / 8);
    return scalar.bits == 32 ? value.narrow : value.wide;
}

static bool is_nan(const unsigned char *bytes, Scalar scalar)
{
    return is_float(scalar) && isnan(float_at(bytes, scalar));
}

// A union that holds a NaN in a member as large as itself is walked as that member alone, since the
// other members would show the NaN's payload.
static const HwMember *nan_member(const Walk *walk, const HwLayout *layout, uint64_t offset)
{
    for (const HwMember *m = layout->members; m < layout->members + layout->count; m++) {
        Scalar scalar = {m->layout->kind, offset, m->layout->bits};
        if (m->layout->size == layout->size && is_nan(walk->value, scalar) &&
            is_nan(walk->other, scalar))
            return m;
    }
    return NULL;
}

static bool walk_value(const Walk *walk, const HwLayout *layout, uint64_t offset, unsigned width,
                       const Step *path);

static bool walk_array(const Walk *walk, const HwLayout *layout, uint64_t offset, const Step *path)
{
    uint64_t stride = layout->element->size * 8;
    uint64_t i = walk->first_bit > offset ? (walk->first_bit - offset) / stride : 0;
    for (; i < layout->count && offset + i * stride < walk->end_bit; i++)
        if (walk_value(walk, layout->element, offset + i * stride, 0, &(Step){path, NULL, i}))
            return true;
    return false;
}

static bool walk_members(const Walk *walk, const HwLayout *layout, uint64_t offset,
                         const Step *path)
{
    const HwMember *only =
        layout->kind == HW_LAYOUT_UNION ? nan_member(walk, layout, offset) : NULL;
    for (const HwMember *m = layout->members; m < layout->members + layout->count; m++)
        if ((!only || m == only) && walk_value(walk, m->layout, offset + m->bit_offset,
                                               m->bit_width, &(Step){path, m->name, 0}))
            return true;
    return false;
}

static bool walk_value(const Walk *walk, const HwLayout *layout, uint64_t offset, unsigned width,
                       const Step *path)
{
    uint64_t extent = width ? width : layout->size * 8;
    if (extent == 0 || offset >= walk->end_bit || offset + extent <= walk->first_bit)
        return false;
    if (layout->kind == HW_LAYOUT_ARRAY)
        return walk_array(walk, layout, offset, path);
    if (layout->kind == HW_LAYOUT_STRUCT || layout->kind == HW_LAYOUT_UNION)
        return walk_members(walk, layout, offset, path);
    return walk->visit(walk, (Scalar){layout->kind, offset, width ? width : layout->bits}, path);
}

// ---- Comparing ----

static void print_path(char *text, size_t size, const Step *step)
{
    *text = '\0';
    if (!step)
        return;
    print_path(text, size, step->outer);
    size_t used = strlen(text);
    if (!step->member)
        snprintf(text + used, size - used, "[%" PRIu64 "]", step->index);
    else if (*step->member)
        snprintf(text + used, size - used, ".%s", step->member);
}

static void print_wide(char *text, size_t size, const unsigned char *bytes, Scalar scalar)
{
    size_t used = (size_t)snprintf(text, size, "0x");
    for (unsigned limb = (scalar.bits + 63) / 64; limb-- > 0 && used < size;)
        used += (size_t)snprintf(text + used, size - used, "%016" PRIx64,
                                 limb_at(bytes, scalar, limb * 64));
}

static void print_scalar(char *text, size_t size, const unsigned char *bytes, Scalar scalar)
{
    if (scalar.bits > 64) {
        print_wide(text, size, bytes, scalar);
        return;
    }
    uint64_t bits = limb_at(bytes, scalar, 0);
    unsigned spare = 64 - scalar.bits;
    if (is_float(scalar))
        snprintf(text, size, "%.*g (0x%" PRIx64 ")", scalar.bits == 32 ? 9 : 17,
                 float_at(bytes, scalar), bits);
    else if (scalar.kind == HW_LAYOUT_SIGNED)
        snprintf(text, size, "%" PRId64 " (0x%" PRIx64 ")", (int64_t)(bits << spare) >> spare,
                 bits);
    else
        snprintf(text, size, "%" PRIu64 " (0x%" PRIx64 ")", bits, bits);
}

static bool scalar_differs(const Walk *walk, Scalar scalar, const Step *path)
{
    bool equal = true;
    for (unsigned from = 0; from < scalar.bits && equal; from += 64)
        equal = limb_at(walk->value, scalar, from) == limb_at(walk->other, scalar, from);
    if (equal || (is_nan(walk->value, scalar) && is_nan(walk->other, scalar)))
        return false;
    HwDifference *difference = walk->result;
    if (difference) {
        difference->byte = scalar.bit_offset / 8;
        print_path(difference->path, sizeof difference->path, path);
        print_scalar(difference->expected, sizeof difference->expected, walk->value, scalar);
        print_scalar(difference->actual, sizeof difference->actual, walk->other, scalar);
    }
    return true;
}

bool hw_layout_part_differs(const HwLayout *layout, const void *expected, const void *actual,
                            uint64_t first, uint64_t count, HwDifference *difference)
{
    Walk walk = {first * 8, (first + count) * 8, scalar_differs, expected, actual, difference};
    return memcmp(walk.value + first, walk.other + first, count) != 0 &&
           walk_value(&walk, layout, 0, 0, NULL);
}

bool hw_layout_differs(const HwLayout *layout, const void *expected, const void *actual,
                       HwDifference *difference)
{
    return hw_layout_part_differs(layout, expected, actual, 0, layout->size, difference);
}

// ---- Normalizing ----

static bool copy_scalar(const Walk *walk, Scalar scalar, const Step *path)
{
    (void)path;
    unsigned char *out = walk->result;
    bool all_ones = is_nan(walk->value, scalar);
    uint64_t bit = scalar.bit_offset > walk->first_bit ? scalar.bit_offset : walk->first_bit;
    uint64_t end = scalar.bit_offset + scalar.bits;
    end = end < walk->end_bit ? end : walk->end_bit;
    for (; bit < end; bit = (bit | 7) + 1) {
        unsigned mask = 0xffU << bit % 8;
        if (end - (bit & ~7UL) < 8)
            mask &= (1U << end % 8) - 1;
        out[(bit - walk->first_bit) / 8] |= mask & (all_ones ? 0xff : walk->value[bit / 8]);
    }
    return false;
}

void hw_layout_normalize(const HwLayout *layout, const void *value, uint64_t first, uint64_t count,
                         void *out)
{
    memset(out, 0, count);
    Walk walk = {first * 8, (first + count) * 8, copy_scalar, value, value, out};
    walk_value(&walk, layout, 0, 0, NULL);
}
