// Exact reasoning about the one-bit values of one region, on binary decision diagrams.
// NULL stands for "always" wherever an op is taken, as it does in a guard.
#pragma once

#include "ir/ir.h"

typedef struct Logic Logic;

// Equal formulas have equal numbers.
typedef unsigned Formula;
enum { FORMULA_FALSE, FORMULA_TRUE };

Logic *logic_new(void);
void logic_free(Logic *logic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Logic, logic_free)

Formula logic_of(Logic *logic, const Op *op);
Formula logic_and(Logic *logic, Formula a, Formula b);
Formula logic_or(Logic *logic, Formula a, Formula b);
Formula logic_not(Logic *logic, Formula a);

// These answer false when they cannot tell.
bool logic_entails(Logic *logic, Formula a, Formula b);
bool logic_implies(Logic *logic, const Op *a, const Op *b);
bool logic_excludes(Logic *logic, const Op *a, const Op *b);
