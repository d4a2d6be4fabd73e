// All the units together, linked by name as a linker would.
#pragma once

#include "source/tree.h"

typedef struct {
    CXIndex index;
    Diags *diags;
    GPtrArray *units;           // of Unit, by file name, so that the arguments' order is immaterial
    GPtrArray *pointer_targets; // of Symbol: the functions whose address is taken
} Program;

// Reads, parses and links the files, and applies their marks. Returns NULL after reporting errors.
Program *program_load(const SourceRequest *request, Diags *diags);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// Every function of this name that the sources define, static or not. The caller frees the array.
GPtrArray *program_functions_named(const Program *program, const char *name);
// The functions that a call may reach. The caller frees the array.
GPtrArray *program_call_targets(const Program *program, const Node *call);

// Sets is_marked on what the unit declares SIM_ONLY, and strips the marked fields (marks.c).
void unit_mark_declarations(Unit *unit);
// Strips the declarators for which `stripped` is set, with their commas, or the whole item.
void item_strip_declarators(const Item *item);
void strip_tokens(Unit *unit, unsigned first, unsigned last, const char *replacement);
