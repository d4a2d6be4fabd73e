#include "cosim/function_journal.h"

#include "cosim/function.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 };

HwWatch hw_watch;

// Lines in order of first use, and an open hash table of their indices plus one, half full at most.
static struct {
    HwLine *lines;
    size_t count, capacity;
    uint32_t *slots;
} journal;

static size_t slot_for(uintptr_t address)
{
    size_t mask = 2 * journal.capacity - 1;
    size_t slot = (address / HW_LINE_BYTES * 0x9e3779b97f4a7c15U >> 32) & mask;
    while (journal.slots[slot] && journal.lines[journal.slots[slot] - 1].address != address)
        slot = (slot + 1) & mask;
    return slot;
}

static void enter(size_t index)
{
    HwLine *line = &journal.lines[index];
    line->slot = slot_for(line->address);
    journal.slots[line->slot] = (uint32_t)index + 1;
}

static void grow(void)
{
    journal.capacity = journal.capacity ? 2 * journal.capacity : FIRST_CAPACITY;
    journal.lines = hw_function_resize(journal.lines, journal.capacity * sizeof(HwLine));
    free(journal.slots);
    journal.slots = hw_function_resize(NULL, 2 * journal.capacity * sizeof(uint32_t));
    for (size_t i = 0; i < journal.count; i++)
        enter(i);
}

static HwLine *find(uintptr_t address)
{
    uint32_t index = journal.count ? journal.slots[slot_for(address)] : 0;
    return index ? &journal.lines[index - 1] : NULL;
}

static HwLine *find_or_copy(uintptr_t address)
{
    HwLine *line = find(address);
    if (line)
        return line;
    if (journal.count == journal.capacity)
        grow();
    line = &journal.lines[journal.count];
    *line = (HwLine){.address = address};
    memcpy(line->bytes, hw_bytes_at(address), HW_LINE_BYTES);
    enter(journal.count++);
    return line;
}

// The part of an access that lies in one line.
typedef struct {
    uintptr_t line;
    size_t done; // bytes of the access before this part
    unsigned offset, size;
} Part;

static Part part_at(uintptr_t address, size_t size, size_t done)
{
    unsigned offset = (address + done) % HW_LINE_BYTES;
    size_t room = HW_LINE_BYTES - offset;
    return (Part){address + done - offset, done, offset, size - done < room ? size - done : room};
}

#define FOR_EACH_PART(part, address, bytes)                   \
    for (Part part = part_at(address, bytes, 0); (part).size; \
         (part) = part_at(address, bytes, (part).done + (part).size))

static uint64_t bits_of(Part part)
{
    return UINT64_MAX >> (HW_LINE_BYTES - part.size) << part.offset;
}

void hw_journal_clear(void)
{
    for (; journal.count; journal.count--)
        journal.slots[journal.lines[journal.count - 1].slot] = 0;
}

void hw_journal_touch(uintptr_t address, size_t size)
{
    FOR_EACH_PART (part, address, size) {
        find_or_copy(part.line)->touched |= bits_of(part);
    }
}

void hw_journal_restore(uintptr_t address, const unsigned char *before, size_t size)
{
    FOR_EACH_PART (part, address, size) {
        if (memcmp(before + part.done, hw_bytes_at(address + part.done), part.size) == 0)
            continue;
        HwLine *line = find_or_copy(part.line);
        memcpy(line->bytes + part.offset, before + part.done, part.size);
        line->touched |= bits_of(part);
    }
}

bool hw_journal_read(uintptr_t address, void *value, size_t size)
{
    FOR_EACH_PART (part, address, size) {
        const HwLine *line = find(part.line);
        if (!line && !hw_address_is_readable(part.line))
            return false;
        const unsigned char *bytes = line ? line->bytes : hw_bytes_at(part.line);
        memcpy((unsigned char *)value + part.done, bytes + part.offset, part.size);
    }
    return true;
}

bool hw_journal_write(uintptr_t address, const void *value, size_t size, const void *mask)
{
    FOR_EACH_PART (part, address, size) {
        if (!find(part.line) && !hw_address_is_readable(part.line))
            return false;
        HwLine *line = find_or_copy(part.line);
        for (unsigned i = 0; i < part.size; i++) {
            if (!hw_mask_has(mask, part.done + i))
                continue;
            line->bytes[part.offset + i] = ((const unsigned char *)value)[part.done + i];
            line->written |= UINT64_C(1) << (part.offset + i);
        }
    }
    return true;
}

void hw_journal_outcome(uintptr_t address, void *value, size_t size)
{
    FOR_EACH_PART (part, address, size) {
        const HwLine *line = find(part.line);
        uint64_t accessed = line ? line->touched | line->written : 0;
        for (unsigned i = part.offset; i < part.offset + part.size; i++)
            ((unsigned char *)value)[part.done + i - part.offset] =
                accessed >> i & 1 ? line->bytes[i] : hw_bytes_at(part.line)[i];
    }
}

const HwLine *hw_journal_lines(size_t *count)
{
    *count = journal.count;
    return journal.lines;
}
