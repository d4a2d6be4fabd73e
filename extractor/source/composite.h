// The HW_COMPOSITE tables of a program.
#pragma once

#include "ir/composite.h"
#include "source/program.h"

// The set of type names (interned) in the composite that `top` names, at every depth and its own
// included. It is empty if `top` names no composite. The caller frees it.
GHashTable *composite_types_under(const Program *program, const char *top);

// Adds to `composites` those whose type is in `wanted`, or all if that is NULL, each after those
// that it holds. Faults in their tables are reported.
void composites_read(const Program *program, GHashTable *wanted, const GPtrArray *kernels,
                     GPtrArray *composites);
