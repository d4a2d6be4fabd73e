// How long each op takes on the design's device.
#pragma once

#include "ir/ir.h"

// How many ops drive each register, RAM and unit, which sets the depth of its multiplexer.
typedef struct {
    unsigned *of_variable, *of_memory, *of_unit; // by id
    bool *is_written;                            // by memory id
    unsigned variables, memories, units;         // that existed when they were counted
} Drivers;

Drivers *drivers_new(const Design *design);
void drivers_free(Drivers *drivers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drivers, drivers_free)

// From an op's operands to its result, if that comes in the same cycle.
Delay op_logic_delay(const Design *design, const Op *op);
// From an op's operands to the clock edge, for an op that ends at a register, a RAM or a pin.
Delay op_setup_delay(const Design *design, const Drivers *drivers, const Op *op);
// From the clock edge to a result that comes in a later cycle.
Delay op_result_delay(const Design *design, const Op *op);
// Whether a LUT computes it bit by bit, so that it can share one with the logic before it.
bool op_is_bitwise(const Op *op);

// When a register's value is ready, with the setup of the register at the path's end.
Delay register_delay(const Design *design);
bool delay_fits(const Design *design, Delay path);
// Whether the op fits between two registers.
bool op_fits_cycle(const Design *design, const Op *op);

static inline Delay delay_sum(Delay a, Delay b)
{
    return (Delay){a.cell_ps + b.cell_ps, a.total_ps + b.total_ps};
}

static inline Delay delay_less(Delay a, Delay b)
{
    return (Delay){a.cell_ps - b.cell_ps, a.total_ps - b.total_ps};
}

static inline Delay delay_max(Delay a, Delay b)
{
    return (Delay){MAX(a.cell_ps, b.cell_ps), MAX(a.total_ps, b.total_ps)};
}

static inline bool delay_within(Delay a, Delay limit)
{
    return a.cell_ps <= limit.cell_ps && a.total_ps <= limit.total_ps;
}
