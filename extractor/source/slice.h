// The part of a program that one block of hardware is made from, and the passes over it, in the
// order in which source.c runs them.
#pragma once

#include "source/component.h"

// What is kept of one unit: for each token, the text to print, or NULL.
typedef struct {
    Unit *unit;
    const char **texts;
} Part;

typedef struct {
    const Program *program;
    const Component *component; // NULL for a plain function
    Symbol *top;
    GPtrArray *parts;        // of Part, in the program's order
    GHashTable *reached;     // each file-scope Symbol needed, to how it was first reached
    GPtrArray *symbols;      // the same, nearest to the top first
    GPtrArray *functions;    // of Symbol: those defined, each after the ones it calls
    GPtrArray *shared;       // of Symbol: the globals that the testbench uses too
    GHashTable *passed;      // the set of globals whose address the testbench may pass to the top
    GHashTable *headers;     // the interned names of the system headers needed
    GHashTable *own_headers; // the paths, in our prefix, of those that go beside the extracted C
    GHashTable *renamed;     // Symbol to its name in the extracted C, if that differs
} Slice;

// Follows every name from the top, stripping each definition as it is reached.
Slice *slice_new(const Program *program, Symbol *top, const Component *component);
void slice_free(Slice *slice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slice, slice_free)

// False after reporting types or loops that the other checks could not get through (sizes.c).
bool check_nesting(const Slice *slice);
// Each of these reports every fault of its kind.
void check_calls(Slice *slice);           // recursion; fills in `functions`
void check_ports(Slice *slice);           // their types; fills in `shared` and `passed`
void check_subset(const Slice *slice);    // C that cannot be hardware
void check_storage(const Slice *slice);   // more than the hardware may hold
void check_layout(const Slice *slice);    // code that can tell that fields were stripped
void check_isolation(const Slice *slice); // simulation-only code that affects hardware
void check_order(const Slice *slice);     // effects whose order C leaves open
// Warns where code that none of the slices holds assigns a field of their components.
void check_testbench_writes(const Program *program, const GPtrArray *slices);

// Makes the parts fit into one file: drops repeats, and renames what still clashes.
void slice_merge(Slice *slice);
// Moves the shared statics out of their functions (hoist.c), which each must allow.
void slice_hoist_statics(Slice *slice);
bool static_can_move(const Symbol *variable);
const char *slice_name(const Slice *slice, const Symbol *symbol);

// ---- For the passes ----

// Strips the simulation-only code in the definition of a function or variable (strip.c).
void strip_definition(const Slice *slice, Symbol *symbol);

bool slice_has(const Slice *slice, const Symbol *symbol);
// The definition of a function or variable that the slice holds, or NULL for any other symbol.
Node *slice_definition(const Symbol *symbol);
// Reports an error at a node, with the chain of calls that leads to it from the top.
Diag *slice_error(const Slice *slice, const Node *node, const char *name, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void slice_note_chain(const Slice *slice, Diag *diag, const Symbol *symbol);
