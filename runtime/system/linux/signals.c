// Signals: those that the program sends itself, its alarm, and its faults.
#include "system/linux/process.h"

#include "sim/simulation.h"

#include <signal.h>
#include <string.h>

enum {
    DEFAULT_HANDLER = 0,
    IGNORING_HANDLER = 1,
    CONTEXT_OFFSET = offsetof(GuestSignalFrame, flags)
};

static uint64_t bit_of(int signal)
{
    return UINT64_C(1) << (signal - 1);
}

static void set_blocked(Signals *signals, uint64_t mask)
{
    signals->blocked = mask & ~(bit_of(SIGKILL) | bit_of(SIGSTOP));
}

// Nothing could continue a stopped program, so it is not stopped.
static bool is_ignored(const Signals *signals, int signal)
{
    uint64_t handler = signals->actions[signal].handler;
    bool is_harmless = (signal >= SIGCHLD && signal <= SIGURG) || signal == SIGWINCH;
    return handler == IGNORING_HANDLER || (handler == DEFAULT_HANDLER && is_harmless);
}

void hw__signal_send(Process *process, int signal)
{
    if (!is_ignored(&process->signals, signal))
        process->signals.pending |= bit_of(signal);
}

int hw__signal_next(const Process *process)
{
    return __builtin_ffsll((int64_t)(process->signals.pending & ~process->signals.blocked));
}

// ---- Handlers ----

static bool is_on_signal_stack(const Process *process)
{
    const GuestStack *stack = &process->signals.stack;
    return hw_hart_reg(process->hart, HW_REG_SP) - stack->base - 1 < stack->size;
}

static void end_mask_for_call(Signals *signals)
{
    if (signals->has_other_mask)
        signals->blocked = signals->usual_mask;
    signals->has_other_mask = false;
}

// False if there is no room for its frame.
static bool enter_handler(Process *process, int signal, int code, uint64_t address)
{
    HwHart *hart = process->hart;
    Signals *signals = &process->signals;
    GuestSignalAction *action = &signals->actions[signal];
    GuestSignalFrame frame = {.signal = signal,
                              .code = code,
                              .address = address,
                              .stack = signals->stack,
                              .mask =
                                  signals->has_other_mask ? signals->usual_mask : signals->blocked};
    for (unsigned i = 0; i < 32; i++) {
        frame.x[i] = i ? hw_hart_reg(hart, i) : hw_hart_pc(hart);
        frame.f[i] = hw_hart_float_reg(hart, i);
    }
    hw_hart_csr(hart, HW_CSR_FCSR, &frame.fcsr);
    bool changes_stack =
        action->flags & SA_ONSTACK && signals->stack.size && !is_on_signal_stack(process);
    uint64_t top = changes_stack ? signals->stack.base + signals->stack.size : frame.x[HW_REG_SP];
    uint64_t sp = (top - sizeof frame) & -16;
    if (COPY_OUT(process, sp, frame))
        return false;

    hw_hart_set_reg(hart, HW_REG_SP, sp);
    hw_hart_set_reg(hart, HW_REG_RA, SIGNAL_RETURN_ADDRESS);
    hw_hart_set_reg(hart, HW_REG_A0, signal);
    hw_hart_set_reg(hart, HW_REG_A1, sp);
    hw_hart_set_reg(hart, HW_REG_A2, sp + CONTEXT_OFFSET);
    hw_hart_set_pc(hart, action->handler);
    signals->has_other_mask = false;
    set_blocked(signals, signals->blocked | action->mask |
                             (action->flags & SA_NODEFER ? 0 : bit_of(signal)));
    if (action->flags & SA_RESETHAND)
        action->handler = DEFAULT_HANDLER;
    return true;
}

static void kill_program(Process *process, int signal)
{
    hw_hart_stop_for_debugger(process->hart, signal);
    sim_fail_at(process->sim, STATUS_OF_SIGNALS + signal, NULL,
                "%s was ended by signal %d (%s) at pc %s", process->workload.elf->name, signal,
                strsignal(signal),
                hw_hart_address_text(process->hart, hw_hart_pc(process->hart)).text);
    hw_hart_halt(process->hart);
}

void hw__signal_deliver(Process *process)
{
    Signals *signals = &process->signals;
    int signal = hw__signal_next(process);
    if (signal) {
        signals->pending &= ~bit_of(signal);
        if (signals->actions[signal].handler == DEFAULT_HANDLER)
            kill_program(process, signal);
        else if (!enter_handler(process, signal, SI_USER, PROCESS_ID | (uint64_t)USER_ID << 32))
            kill_program(process, SIGSEGV);
    }
    end_mask_for_call(signals);
}

bool hw__signal_handle_fault(Process *process, HwTrap trap)
{
    int signal = hw_trap_signal(trap);
    if (process->signals.actions[signal].handler <= IGNORING_HANDLER ||
        process->signals.blocked & bit_of(signal))
        return false;
    // The first code of each signal is the one for its usual cause.
    bool is_forbidden = signal == SIGSEGV && hw__space_mapping(&process->space, trap.value);
    return enter_handler(process, signal, is_forbidden ? SEGV_ACCERR : 1,
                         signal == SIGILL ? trap.pc : trap.value);
}

static int64_t sys_sigreturn(Process *process, const uint64_t *arg)
{
    (void)arg;
    HwHart *hart = process->hart;
    GuestSignalFrame frame;
    if (COPY_IN(process, frame, hw_hart_reg(hart, HW_REG_SP))) {
        kill_program(process, SIGSEGV);
        return LEAVES_REGISTERS;
    }
    for (unsigned i = 0; i < 32; i++) {
        hw_hart_set_reg(hart, i, frame.x[i]);
        hw_hart_set_float_reg(hart, i, frame.f[i]);
    }
    hw_hart_set_pc(hart, frame.x[0]);
    hw_hart_set_csr(hart, HW_CSR_FCSR, frame.fcsr);
    set_blocked(&process->signals, frame.mask);
    return LEAVES_REGISTERS;
}

// ---- The calls ----

static int64_t sys_sigaction(Process *process, const uint64_t *arg)
{
    Signals *signals = &process->signals;
    int signal = (int)arg[0];
    if (signal < 1 || signal > SIGNALS || (arg[1] && (signal == SIGKILL || signal == SIGSTOP)))
        return -EINVAL;
    GuestSignalAction old = signals->actions[signal], action = old;
    if (arg[1] && COPY_IN(process, action, arg[1]))
        return -EFAULT;
    signals->actions[signal] = action;
    if (is_ignored(signals, signal))
        signals->pending &= ~bit_of(signal);
    return arg[2] ? COPY_OUT(process, arg[2], old) : 0;
}

static int64_t sys_sigprocmask(Process *process, const uint64_t *arg)
{
    uint64_t old = process->signals.blocked, mask;
    if (arg[1]) {
        if (COPY_IN(process, mask, arg[1]))
            return -EFAULT;
        switch ((int)arg[0]) {
        case SIG_BLOCK: mask |= old; break;
        case SIG_UNBLOCK: mask = old & ~mask; break;
        case SIG_SETMASK: break;
        default: return -EINVAL;
        }
        set_blocked(&process->signals, mask);
    }
    return arg[2] ? COPY_OUT(process, arg[2], old) : 0;
}

static int64_t sys_sigpending(Process *process, const uint64_t *arg)
{
    return COPY_OUT(process, arg[0], process->signals.pending);
}

int hw__signal_mask_for_call(Process *process, uint64_t address)
{
    Signals *signals = &process->signals;
    uint64_t mask;
    if (!address || signals->has_other_mask)
        return 0;
    if (COPY_IN(process, mask, address))
        return -EFAULT;
    signals->usual_mask = signals->blocked;
    signals->has_other_mask = true;
    set_blocked(signals, mask);
    return 0;
}

static int64_t sys_sigsuspend(Process *process, const uint64_t *arg)
{
    int error = hw__signal_mask_for_call(process, arg[0]);
    return error ? error : hw__process_wait(process, SIM_NEVER, "for a signal");
}

static int64_t sys_sigaltstack(Process *process, const uint64_t *arg)
{
    GuestStack *stack = &process->signals.stack, old = *stack, wanted;
    old.flags = !old.size ? SS_DISABLE : is_on_signal_stack(process) ? SS_ONSTACK : 0;
    if (arg[0]) {
        if (COPY_IN(process, wanted, arg[0]))
            return -EFAULT;
        if (old.flags == SS_ONSTACK)
            return -EPERM;
        *stack =
            wanted.flags & SS_DISABLE ? (GuestStack){0} : (GuestStack){wanted.base, 0, wanted.size};
    }
    return arg[1] ? COPY_OUT(process, arg[1], old) : 0;
}

static int64_t sys_kill(Process *process, const uint64_t *arg)
{
    int target = (int)arg[0], signal = (int)arg[1];
    if (signal < 0 || signal > SIGNALS)
        return -EINVAL;
    if (target != 0 && target != PROCESS_ID && target != -PROCESS_ID)
        return -ESRCH;
    if (signal)
        hw__signal_send(process, signal);
    return 0;
}

static int64_t sys_tgkill(Process *process, const uint64_t *arg)
{
    return sys_kill(process, arg + 1);
}

SystemCallTable hw__signal_calls = {
    [NR_rt_sigaction] = sys_sigaction,
    [NR_rt_sigprocmask] = sys_sigprocmask,
    [NR_rt_sigpending] = sys_sigpending,
    [NR_rt_sigsuspend] = sys_sigsuspend,
    [NR_rt_sigreturn] = sys_sigreturn,
    [NR_sigaltstack] = sys_sigaltstack,
    [NR_kill] = sys_kill,
    [NR_tkill] = sys_kill,
    [NR_tgkill] = sys_tgkill,
};
