// A user's type as text, with a line for each field: "taps[].re: int16 at byte 8", and for each
// constant of an enum. The text is stored in checkpoints, so it is the same from every compiler.
#pragma once

#include "debug_info.h"

#include <hwkit/sim_type.h>

typedef struct TypeLayout {
    struct TypeLayout *next;
    const SimType *type;
    char *text; // "" if the program does not tell
    bool has_pointers;
    const DebugInfo *info;
    const DebugEntry *entry; // NULL if the program does not tell
    size_t skipped;
} TypeLayout;

// Those that have been worked out. It begins as zeros.
typedef struct {
    TypeLayout *first;
    DebugInfo *opened;
} TypeLayouts;

// Of the type without its first `skipped` bytes, from whose end places count. An array has the
// layout of its element. NULL after failing the run.
const TypeLayout *sim__layout_of(Simulation *sim, TypeLayouts *layouts, const SimType *type,
                                 size_t skipped);
void sim__layouts_free(TypeLayouts *layouts);

// Whether a pointer begins at this byte, in an array of the type.
bool sim__layout_has_pointer_at(const TypeLayout *layout, uint64_t offset);
