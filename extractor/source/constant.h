// Integer constants in a pragma, which neither the preprocessor nor the parser looks into.
#pragma once

#include "source/tree.h"

// Reads an expression of numbers, macros, enumerators and constants from the interned words at
// `*at`, which it advances. Names mean what they do at `token`. Returns false if it is not one.
bool constant_read(const Unit *unit, unsigned token, char **words, unsigned *at, int64_t *value);
