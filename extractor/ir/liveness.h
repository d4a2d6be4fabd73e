// Which variables can still be read when a region begins.
#pragma once

#include "ir/ir.h"

typedef struct Liveness Liveness;

Liveness *liveness_new(const Design *design);
void liveness_free(Liveness *liveness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Liveness, liveness_free)

// A NULL region is the wait for ap_start, where state is live. A variable that is newer than the
// analysis counts as dead.
bool is_live(const Liveness *liveness, const Region *region, const Variable *variable);
