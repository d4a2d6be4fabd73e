// The types and variables in the running program's own debug information, DWARF 2 to 5. It is read
// here because the runtime links nothing but libc.
#pragma once

#include <hwkit/sim_run.h>

// DWARF's numbers.
typedef enum {
    TAG_ARRAY = 0x01,
    TAG_ENUM = 0x04,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_STRUCT = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_DIMENSION = 0x21,
    TAG_NUMBER = 0x24,
    TAG_CONST = 0x26,
    TAG_ENUMERATOR = 0x28,
    TAG_VARIABLE = 0x34,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
    TAG_ATOMIC = 0x47,
} DebugTag;

// An entry's children follow it, one level deeper. What it does not say is 0.
typedef struct {
    uint64_t offset;
    DebugTag tag;
    unsigned depth;
    const char *name;
    uint64_t type;  // the offset of the entry that gives it
    uint64_t size;  // in bytes; of a dimension, in elements
    uint64_t place; // a variable's address in the file; a member's first bit
    int64_t value;  // of an enum's constant
    unsigned bits;  // of a bit-field
    unsigned encoding;
} DebugEntry;

typedef struct DebugInfo DebugInfo;

// That of the program or shared library that holds the address. `*opened` is a list of those that
// have been read. A file that has none, or none that can be read, has no entries.
const DebugInfo *sim__debug_info_of(Simulation *sim, DebugInfo **opened, const void *address);
void sim__debug_info_free(DebugInfo *opened);

// Each gives NULL if there is none.
const DebugEntry *sim__debug_variable_at(const DebugInfo *info, const void *address);
// Without its typedefs and qualifiers.
const DebugEntry *sim__debug_type_of(const DebugInfo *info, const DebugEntry *entry);
// The next child with this tag. `after` is the parent itself, for the first.
const DebugEntry *sim__debug_child(const DebugInfo *info, const DebugEntry *parent,
                                   const DebugEntry *after, DebugTag tag);
