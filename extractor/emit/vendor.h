// What `extract` writes for users of AMD's tools: a Vitis HLS component and a C driver.
#pragma once

#include "ir/kernel.h"

// Appends KernelFiles named vitis/... and, for a component, driver/.... The array's free function
// must free each file, its name and its text. The kernel must have been compiled.
void emit_vendor_files(GPtrArray *files, const Kernel *kernel, double clock_ns);
