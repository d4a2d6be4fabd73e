// A component's AXI4-Lite map, by the rule that the runtime uses too.
#pragma once

#include "ir/kernel.h"

#include "../runtime/hw/regmap.h"

typedef struct {
    GPtrArray *ports;      // of Port: the registers and windows, in the table's order
    HwRegister *registers; // where each of those lies
    unsigned address_bits;
} RegisterMap;

// "input", "write one to clear" and so on.
const char *register_kind(const Port *port, const HwRegister *reg);

RegisterMap *register_map_new(const Kernel *kernel);
void register_map_free(RegisterMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RegisterMap, register_map_free)
