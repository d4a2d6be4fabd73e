// Breakpoints and single steps. While there are any, the hart runs one instruction at a time.
#include "system/cpu/hart.h"

#include "sim/simulation.h"

#include <signal.h>
void hw_hart_set_debugger(HwHart *hart, HwHartStopFn stopped, void *arg)
{
    hart->debugger.stopped = stopped;
    hart->debugger.arg = arg;
}

// Its index, or the number of breakpoints.
static size_t find_breakpoint(const Debugger *debugger, uint64_t address)
{
    size_t index = 0;
    while (index < debugger->breakpoint_count && debugger->breakpoints[index] != address)
        index++;
    return index;
}

void hw_hart_add_breakpoint(HwHart *hart, uint64_t address)
{
    Debugger *debugger = &hart->debugger;
    size_t count = debugger->breakpoint_count;
    if (find_breakpoint(debugger, address) < count)
        return;
    uint64_t *larger = sim__enlarge(hart->obj.sim, debugger->breakpoints, count * sizeof *larger,
                                    (count + 1) * sizeof *larger);
    if (!larger)
        return;
    larger[debugger->breakpoint_count++] = address;
    debugger->breakpoints = larger;
}

void hw_hart_remove_breakpoint(HwHart *hart, uint64_t address)
{
    Debugger *debugger = &hart->debugger;
    size_t index = find_breakpoint(debugger, address);
    if (index < debugger->breakpoint_count)
        debugger->breakpoints[index] = debugger->breakpoints[--debugger->breakpoint_count];
}

void hw_hart_step(HwHart *hart, unsigned instructions)
{
    hart->debugger.is_stepping = true;
    hart->debugger.steps_left = instructions;
    hart_rouse(hart);
}

void hw_hart_stop_for_debugger(HwHart *hart, int signal)
{
    Debugger *debugger = &hart->debugger;
    if (!debugger->stopped)
        return;
    debugger->is_stepping = false;
    debugger->stopped(debugger->arg, hart, signal);
    debugger->has_just_stopped = hart_is_watched(hart);
}

bool hw__hart_stop_if_asked(HwHart *hart)
{
    Debugger *debugger = &hart->debugger;
    bool is_at_breakpoint = !debugger->has_just_stopped &&
                            find_breakpoint(debugger, hart->core->pc) < debugger->breakpoint_count;
    if (is_at_breakpoint || (debugger->is_stepping && !debugger->steps_left)) {
        hw__hart_settle(hart);
        hw_hart_stop_for_debugger(hart, SIGTRAP);
        return true;
    }
    debugger->has_just_stopped = false;
    debugger->steps_left -= debugger->is_stepping;
    return false;
}

HwHartAccess hw_hart_next_access(HwHart *hart)
{
    uint32_t bits;
    unsigned length = hw__hart_fetch(hart, hart->core->pc, &bits);
    Instruction next = hw__decode(bits);
    if (hart->state != HW_HART_RUNNING || length != next.length)
        return (HwHartAccess){0};
    HwHartAccess access = {
        .address = hart->core->x[next.rs1] + next.immediate,
        .size = 1U << bit_field(length == 2 ? hw__expand_compressed(bits) : bits, 13, 12)};
    switch (next.operation) {
    case OP_lb ... OP_lwu:
    case OP_fload_s ... OP_fload_d:
    case OP_lr: access.reads = true; return access;
    case OP_sb ... OP_sd:
    case OP_fstore_s ... OP_fstore_d:
    case OP_sc: access.writes = true; return access;
    case OP_amoswap ... OP_amomaxu: access.reads = access.writes = true; return access;
    default: return (HwHartAccess){0};
    }
}
