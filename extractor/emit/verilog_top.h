// A component's top module: its core, behind an AXI4-Lite slave that behaves as Vitis HLS's does.
#pragma once

#include "ir/kernel.h"

// The compiler must have filled in the kernel's pins.
void emit_component_top(GString *out, const Kernel *kernel);
