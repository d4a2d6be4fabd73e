// Finds the text that the user wrote for each line of the preprocessor's output.
#pragma once

#include "source/unit.h"

// A place in one inclusion of a file.
typedef struct {
    const char *path;
    const SourceText *source; // NULL if it cannot be read
    unsigned line;
    unsigned next; // the first lexeme that no piece has taken
} SourceCursor;

// The file's text, read once for each unit, or NULL.
const SourceText *source_text_load(Unit *unit, const char *path);
void source_text_free(void *data);

// Adds the pieces for the tokens from `first` to the unit's last, which came from cursor->line.
void align_tokens(Unit *unit, SourceCursor *cursor, unsigned first);
// Adds the piece for the directive at cursor->line.
void align_macro(Unit *unit, SourceCursor *cursor, const Macro *macro);
