// Exceptions and interrupts, and the report of a fault that the guest cannot handle.
#include "system/cpu/hart.h"

#include "sim/simulation.h"

#include <inttypes.h>
#include <signal.h>

#define INTERRUPT (UINT64_C(1) << 63)

static uint64_t handler_base(const HwHart *hart)
{
    return hart->csrs.mtvec & ~UINT64_C(3);
}

static void enter_handler(HwHart *hart, uint64_t cause, uint64_t value)
{
    Csrs *csrs = &hart->csrs;
    csrs->mepc = hart->core->pc;
    csrs->mcause = cause;
    csrs->mtval = value;
    csrs->mstatus = (csrs->mstatus & ~(uint64_t)(MSTATUS_MIE | MSTATUS_MPIE | MSTATUS_MPP)) |
                    (csrs->mstatus & MSTATUS_MIE ? MSTATUS_MPIE : 0) |
                    (hart->mode == HW_MODE_MACHINE ? MSTATUS_MPP : 0);
    hart->mode = HW_MODE_MACHINE;
    bool is_vectored = cause & INTERRUPT && csrs->mtvec & 1;
    hart->core->pc = handler_base(hart) + (is_vectored ? 4 * (cause & ~INTERRUPT) : 0);
}

void hw__hart_return_from_trap(HwHart *hart)
{
    Csrs *csrs = &hart->csrs;
    hart->mode = csrs->mstatus & MSTATUS_MPP ? HW_MODE_MACHINE : HW_MODE_USER;
    uint64_t cleared = MSTATUS_MIE | MSTATUS_MPP | (hart->mode == HW_MODE_USER ? MSTATUS_MPRV : 0);
    csrs->mstatus = (csrs->mstatus & ~cleared) | MSTATUS_MPIE |
                    (csrs->mstatus & MSTATUS_MPIE ? MSTATUS_MIE : 0);
    hart->core->pc = csrs->mepc;
    hart->reservation.size = 0;
}

bool hw__hart_take_interrupt(HwHart *hart)
{
    uint64_t pending = hart->csrs.mip & hart->csrs.mie;
    if (!pending || (hart->mode == HW_MODE_MACHINE && !(hart->csrs.mstatus & MSTATUS_MIE)))
        return false;
    HwHartIrq irq = pending >> HW_IRQ_EXTERNAL & 1   ? HW_IRQ_EXTERNAL
                    : pending >> HW_IRQ_SOFTWARE & 1 ? HW_IRQ_SOFTWARE
                                                     : HW_IRQ_TIMER;
    hart->counts.interrupts++;
    enter_handler(hart, INTERRUPT | irq, 0);
    return true;
}

// A handler whose own first instruction traps would do so for ever.
static bool has_handler(HwHart *hart)
{
    uint32_t bits;
    return hw__hart_fetch(hart, handler_base(hart), &bits) &&
           !(hart->mode == HW_MODE_MACHINE && hart->core->pc == handler_base(hart));
}

bool hw__hart_raise(HwHart *hart, HwTrapCause cause, uint64_t value)
{
    hw__hart_settle(hart);
    hart->bus.is_first = false; // a hook that makes an access cannot be begun again
    HwTrap trap = {cause, hart->core->pc, value};
    hart->counts.exceptions++;
    bool is_handled = hart->hooks.trap && hart->hooks.trap(hart->hooks.arg, hart, trap);
    hw__hart_stall(hart);
    if (is_handled)
        return false;
    if (has_handler(hart))
        enter_handler(hart, cause, value);
    else
        hw_hart_fault(hart, trap);
    return false;
}

// ---- Faults ----

// Linux numbers its signals alike on RISC-V and on our hosts.
static const struct {
    const char *text;
    bool has_address;
    int signal;
} faults[] = {
    [HW_TRAP_FETCH_MISALIGNED] = {"cannot execute at the odd address", true, SIGBUS},
    [HW_TRAP_FETCH_FAULT] = {"cannot execute at address", true, SIGSEGV},
    [HW_TRAP_ILLEGAL_INSTRUCTION] = {"illegal instruction", false, SIGILL},
    [HW_TRAP_BREAKPOINT] = {"ebreak", false, SIGTRAP},
    [HW_TRAP_LOAD_MISALIGNED] = {"misaligned atomic load from address", true, SIGBUS},
    [HW_TRAP_LOAD_FAULT] = {"cannot load from address", true, SIGSEGV},
    [HW_TRAP_STORE_MISALIGNED] = {"misaligned atomic store to address", true, SIGBUS},
    [HW_TRAP_STORE_FAULT] = {"cannot store to address", true, SIGSEGV},
    [HW_TRAP_USER_ECALL] = {"ecall with no handler", false, SIGSYS},
    [HW_TRAP_MACHINE_ECALL] = {"ecall with no handler", false, SIGSYS},
};

int hw_trap_signal(HwTrap trap)
{
    return faults[trap.cause].signal;
}

HwAddressText hw_hart_address_text(const HwHart *hart, uint64_t address)
{
    HwAddressText result;
    uint64_t offset = 0;
    const char *symbol =
        hart->hooks.symbol ? hart->hooks.symbol(hart->hooks.arg, address, &offset) : NULL;
    if (symbol)
        snprintf(result.text, sizeof result.text, "0x%" PRIx64 " (%.160s+0x%" PRIx64 ")", address,
                 symbol, offset);
    else
        snprintf(result.text, sizeof result.text, "0x%" PRIx64, address);
    return result;
}

void hw_hart_fault(HwHart *hart, HwTrap trap)
{
    if (hart->debugger.stopped) {
        hw_hart_stop_for_debugger(hart, hw_trap_signal(trap));
        if (hart->core->pc != trap.pc)
            return;
    }
    HwAddressText subject = {""};
    if (faults[trap.cause].has_address)
        subject = hw_hart_address_text(hart, trap.value);
    else if (trap.cause == HW_TRAP_ILLEGAL_INSTRUCTION)
        snprintf(subject.text, sizeof subject.text, "0x%0*" PRIx64,
                 is_compressed(trap.value) ? 4 : 8, trap.value);
    sim_fail_at(hart->obj.sim, STATUS_OF_SIGNALS + hw_trap_signal(trap), NULL,
                "%s: guest fault at pc %s: %s%s%s; ra is %s", hart->obj.name,
                hw_hart_address_text(hart, trap.pc).text, faults[trap.cause].text,
                *subject.text ? " " : "", subject.text,
                hw_hart_address_text(hart, hart->core->x[HW_REG_RA]).text);
    hw_hart_halt(hart);
}
