// A component's register map as a target: each burst becomes accesses of its AXI4-Lite slave.
#pragma once

#include <hwkit/hw_memory.h>

// NULL if the run has failed.
HwTarget *hw_register_target_new(HwComponent *component, uint64_t base);
