// The control and status registers of a hart with machine and user modes.
#include "system/cpu/hart.h"

#include <hwkit/hw_platform.h>

enum {
    FFLAGS = 0x001,
    FRM = 0x002,
    FCSR = HW_CSR_FCSR,
    MSTATUS = HW_CSR_MSTATUS,
    MISA = 0x301,
    MIE = 0x304,
    MTVEC = HW_CSR_MTVEC,
    MCOUNTEREN = 0x306,
    MENVCFG = 0x30a,
    MCOUNTINHIBIT = 0x320,
    MHPMEVENT3 = 0x323,
    MHPMEVENT31 = 0x33f,
    MSCRATCH = 0x340,
    MEPC = 0x341,
    MCAUSE = 0x342,
    MTVAL = 0x343,
    MIP = 0x344,
    PMPCFG0 = 0x3a0,
    PMPCFG15 = 0x3af,
    PMPADDR0 = 0x3b0,
    PMPADDR63 = 0x3ef,
    MCYCLE = 0xb00,
    MINSTRET = 0xb02,
    MHPMCOUNTER3 = 0xb03,
    MHPMCOUNTER31 = 0xb1f,
    CYCLE = 0xc00,
    TIME = 0xc01,
    INSTRET = 0xc02,
    MVENDORID = 0xf11,
    MIMPID = 0xf13,
    MHARTID = 0xf14,
    MCONFIGPTR = 0xf15,
};

#define EXTENSION(letter) (UINT64_C(1) << ((letter) - 'A'))
#define XLEN_64 UINT64_C(2)

static uint64_t read_mstatus(const HwHart *hart)
{
    uint64_t floats = hart->core->float_status;
    return hart->csrs.mstatus | floats << 13 | XLEN_64 << 32 |
           (uint64_t)(floats == FLOAT_DIRTY) << 63;
}

static void write_mstatus(HwHart *hart, uint64_t value)
{
    // MPP holds only a mode that exists.
    uint64_t previous_mode = (value & MSTATUS_MPP) == MSTATUS_MPP ? MSTATUS_MPP : 0;
    hart->csrs.mstatus =
        previous_mode | (value & (MSTATUS_MIE | MSTATUS_MPIE | MSTATUS_MPRV | MSTATUS_TW));
    hart->core->float_status = value >> 13 & 3;
}

static uint64_t read_time(const HwHart *hart)
{
    return hart->hooks.time ? hart->hooks.time(hart->hooks.arg)
                            : sim_now(hart->obj.sim) / (SIM_SEC / HW_TIMER_HZ);
}

bool hw_hart_csr(const HwHart *hart, unsigned number, uint64_t *value)
{
    const Csrs *csrs = &hart->csrs;
    const Core *core = hart->core;
    switch (number) {
    case FFLAGS: *value = core->flags; break;
    case FRM: *value = core->rounding; break;
    case FCSR: *value = core->rounding << 5 | core->flags; break;
    case MSTATUS: *value = read_mstatus(hart); break;
    case MISA:
        *value = XLEN_64 << 62 | EXTENSION('I') | EXTENSION('M') | EXTENSION('A') | EXTENSION('F') |
                 EXTENSION('D') | EXTENSION('C') | EXTENSION('U');
        break;
    case MIE: *value = csrs->mie; break;
    case MTVEC: *value = csrs->mtvec; break;
    case MCOUNTEREN: *value = csrs->mcounteren; break;
    case MSCRATCH: *value = csrs->mscratch; break;
    case MEPC: *value = csrs->mepc; break;
    case MCAUSE: *value = csrs->mcause; break;
    case MTVAL: *value = csrs->mtval; break;
    case MIP: *value = csrs->mip; break;
    case MCYCLE:
    case CYCLE: *value = hart->cycle + csrs->cycle_offset; break;
    case MINSTRET:
    case INSTRET: *value = hart->counts.instructions + csrs->instret_offset; break;
    case TIME: *value = read_time(hart); break;
    case MHARTID: *value = hart->id; break;
    // These may be wired to zero.
    case MENVCFG:
    case MCOUNTINHIBIT:
    case MHPMEVENT3 ... MHPMEVENT31:
    case MHPMCOUNTER3 ... MHPMCOUNTER31:
    case PMPADDR0 ... PMPADDR63:
    case MVENDORID ... MIMPID:
    case MCONFIGPTR: *value = 0; break;
    case PMPCFG0 ... PMPCFG15: *value = 0; return number % 2 == 0;
    default: return false;
    }
    return true;
}

static bool is_read_only(unsigned number)
{
    return number >> 10 == 3;
}

bool hw_hart_set_csr(HwHart *hart, unsigned number, uint64_t value)
{
    Csrs *csrs = &hart->csrs;
    Core *core = hart->core;
    switch (number) {
    case FFLAGS: core->flags = value & 31; break;
    case FRM: core->rounding = value & 7; break;
    case FCSR:
        core->flags = value & 31;
        core->rounding = value >> 5 & 7;
        break;
    case MSTATUS: write_mstatus(hart, value); break;
    case MIE:
        csrs->mie = value & (1 << HW_IRQ_SOFTWARE | 1 << HW_IRQ_TIMER | 1 << HW_IRQ_EXTERNAL);
        break;
    case MTVEC: csrs->mtvec = value & ~UINT64_C(2); break;
    case MCOUNTEREN: csrs->mcounteren = value & 7; break;
    case MSCRATCH: csrs->mscratch = value; break;
    case MEPC: csrs->mepc = value & ~UINT64_C(1); break;
    case MCAUSE: csrs->mcause = value; break;
    case MTVAL: csrs->mtval = value; break;
    case MCYCLE: csrs->cycle_offset = value - hart->cycle; break;
    case MINSTRET: csrs->instret_offset = value - hart->counts.instructions; break;
    default: return !is_read_only(number) && hw_hart_csr(hart, number, &value);
    }
    return true;
}

static bool may_access(const HwHart *hart, unsigned number)
{
    if (number <= FCSR)
        return hart->core->float_status != FLOAT_OFF;
    if (hart->mode == HW_MODE_MACHINE)
        return true;
    return number >= CYCLE && number <= INSTRET && hart->csrs.mcounteren >> (number - CYCLE) & 1;
}

// It raises nothing itself: false means that the instruction is illegal.
bool hw__hart_csr_instruction(HwHart *hart, const Op *op)
{
    unsigned number = op->bits >> 20;
    uint64_t operand = bit_field(op->bits, 14, 14) ? op->rs1 : hart->core->x[op->rs1], old;
    if (number == TIME)
        hw__hart_settle(hart);
    if (!may_access(hart, number) || !hw_hart_csr(hart, number, &old))
        return false;
    if (op->operation == OP_csrrw || op->rs1) {
        uint64_t value = op->operation == OP_csrrw   ? operand
                         : op->operation == OP_csrrs ? old | operand
                                                     : old & ~operand;
        // The next instruction reads what was written, although this one is still to be counted.
        if (!hw_hart_set_csr(hart, number, value - (number == MCYCLE || number == MINSTRET)))
            return false;
        if (number <= FCSR)
            hart->core->float_status = FLOAT_DIRTY;
    }
    hart->core->x[op->rd] = old;
    return true;
}
