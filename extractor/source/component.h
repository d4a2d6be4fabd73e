// The HW_COMPONENT tables of a program.
#pragma once

#include "source/program.h"

typedef struct {
    PortKind kind; // a register's or a stream's; windows are told apart later, by size
    Symbol *field;
    SourcePos pos;
    HwRegisterMode mode;
} TableEntry;

typedef struct {
    char *name; // of the hardware
    SourcePos pos;
    KernelKind kind;
    Symbol *type;     // the typedef
    Symbol *function; // NULL if the table is too wrong to go on with
    Symbol *reset;    // the HW_RESET object, or NULL
    CXType record;
    GArray *entries; // of TableEntry
} Component;

// PeakFinder gives peak_finder, FIRFilter fir_filter, Crc32Engine crc32_engine and Conv2D conv2d.
// The caller frees the result.
char *hardware_name(const char *name);

// The components that `top` selects, or all of them if it is NULL, and those whose type name is in
// the set `members`. Faults in their tables are reported. The caller frees the array.
GPtrArray *components_find(const Program *program, const char *top, GHashTable *members);
// The entry that lists the field of this name (interned), or NULL.
const TableEntry *component_entry(const Component *component, const char *field);
