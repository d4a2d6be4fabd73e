// A few tokens can cost clang any amount of time, memory or stack: `{[1 << 30] = 1}`, arithmetic on
// constants of a million bits, or a long chain of typedefs. libclang runs in our process and cannot
// be stopped, so such text is first parsed in a child, within limits.
#pragma once

#include "source/unit.h"

typedef CXTranslationUnit UnitParser(const Unit *unit, CXIndex index);

// Whether `parse`, which is called only in the child, is safe to call. False after reporting.
bool unit_passes_trial(const Unit *unit, UnitParser *parse, CXIndex index, Diags *diags);
