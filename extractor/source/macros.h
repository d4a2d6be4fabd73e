// Decides which macro invocations stay as the user wrote them, and which definitions those need.
#pragma once

#include "source/slice.h"

// Adds to the set `kept` each Piece of the part that may be printed as written, and each Macro that
// those use. System headers that they need are added to the slice.
void macros_choose(Slice *slice, const Part *part, GHashTable *kept);

// Whether a piece with no tokens, a comment or a macro that expands to nothing, is in kept code.
bool is_inside_kept_code(const Part *part, const Piece *piece);
