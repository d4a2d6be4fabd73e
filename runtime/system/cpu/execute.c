// What the core leaves to the hart: accesses that miss the TLB, and the system instructions.
#include "system/cpu/hart.h"

static bool refuse(HwHart *hart, const Op *op)
{
    return hw__hart_raise(hart, HW_TRAP_ILLEGAL_INSTRUCTION, op->bits);
}

static bool load_or_store(HwHart *hart, const Op *op)
{
    static const struct {
        uint8_t size;
        bool is_signed, is_write;
    } kinds[] = {
        [OP_lb] = {1, true, false},   [OP_lh] = {2, true, false},   [OP_lw] = {4, true, false},
        [OP_ld] = {8, false, false},  [OP_lbu] = {1, false, false}, [OP_lhu] = {2, false, false},
        [OP_lwu] = {4, false, false}, [OP_sb] = {1, false, true},   [OP_sh] = {2, false, true},
        [OP_sw] = {4, false, true},   [OP_sd] = {8, false, true},
    };
    uint64_t *x = hart->core->x;
    unsigned size = kinds[op->operation].size;
    bool is_write = kinds[op->operation].is_write;
    uint64_t value = is_write ? x[op->rs2] : 0;
    if (!hw__hart_access(hart, is_write, x[op->rs1] + op->offset, &value, size))
        return false;
    if (!is_write)
        x[op->rd] = kinds[op->operation].is_signed ? (uint64_t)sign_extend(value, 8 * size) : value;
    return true;
}

// It runs the op alone, for a unit that was clean.
static bool retry_float(HwHart *hart, const Op *op)
{
    Op alone[] = {*op, {.run = hw__op_stop}};
    hart->core->unfinished = NULL;
    hw__float_handlers[op->operation](alone, hart->core, 0, 0);
    hart->core->pc = op->pc;
    return !hart->core->unfinished;
}

static bool finish_float(HwHart *hart, const Op *op)
{
    Core *core = hart->core;
    if (core->float_status == FLOAT_OFF)
        return refuse(hart, op);
    // The specification lets any use count as a change, but a context switch's stores should not.
    if (op->operation != OP_fstore_s && op->operation != OP_fstore_d)
        core->float_status = FLOAT_DIRTY;

    uint64_t address = core->x[op->rs1] + op->offset, value = UINT64_MAX; // boxes a single
    unsigned size = op->operation == OP_fload_d || op->operation == OP_fstore_d ? 8 : 4;
    switch (op->operation) {
    case OP_fload_s:
    case OP_fload_d:
        if (!hw__hart_access(hart, false, address, &value, size))
            return false;
        core->f[op->rd % DISCARD] = value;
        return true;
    case OP_fstore_s:
    case OP_fstore_d:
        value = core->f[op->rs2];
        return hw__hart_access(hart, true, address, &value, size);
    default: return retry_float(hart, op) || refuse(hart, op);
    }
}

static bool wait_for_interrupt(HwHart *hart, const Op *op)
{
    if (hart->mode == HW_MODE_USER && hart->csrs.mstatus & MSTATUS_TW)
        return refuse(hart, op);
    hw__hart_settle(hart);
    if (!(hart->csrs.mip & hart->csrs.mie))
        hart->state = HW_HART_WAITING;
    return true;
}

static bool execute(HwHart *hart, const Op *op)
{
    switch (op->operation) {
    case OP_illegal: return refuse(hart, op);
    case OP_ecall: return hw__hart_raise(hart, HW_TRAP_USER_ECALL + hart->mode, 0);
    case OP_ebreak: return hw__hart_raise(hart, HW_TRAP_BREAKPOINT, op->pc);
    case OP_mret: return hart->mode == HW_MODE_MACHINE || refuse(hart, op);
    case OP_wfi: return wait_for_interrupt(hart, op);
    case OP_fence_i: hw_hart_flush_code(hart); return true;
    case OP_csrrw ... OP_csrrc: return hw__hart_csr_instruction(hart, op) || refuse(hart, op);
    case OP_lr ... OP_amomaxu: return hw__hart_atomic(hart, op);
    case OP_lb ... OP_sd: return load_or_store(hart, op);
    default: return finish_float(hart, op);
    }
}

bool hw__hart_finish(HwHart *hart, const Op *unfinished)
{
    // Its trace may be gone by the end.
    Op op = *unfinished;
    uint64_t next_pc = unfinished[1].pc;
    hart->bus.is_first = true;
    if (!execute(hart, &op))
        return false;
    if (op.operation == OP_mret)
        hw__hart_return_from_trap(hart);
    else if (hart->core->pc == op.pc) // unless it was set from outside during an access
        hart->core->pc = next_pc;
    return true;
}
