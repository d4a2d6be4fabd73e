// Where the cycles went: for each kernel, its loops and lines, and each stream.
#pragma once

#include "hw/world.h"

// False if memory ran out.
bool hw_profile_add(HwInstance *instance);
// Transfers must come in order of time.
void hw_profile_count(HwInstance *instance, const HwTransfer *transfer);
void hw_profile_print(const HwWorld *world, FILE *out);
