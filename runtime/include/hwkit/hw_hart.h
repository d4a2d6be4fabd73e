// A RISC-V hart: RV64GC with machine and user modes, and its thread context. docs/cpu.md has the
// timing model. A System makes its own harts; a workload or a debugger uses them through this.
#pragma once

#include <hwkit/sim.h>

typedef struct HwHart HwHart; // begins with a SimObj

// ---- What a hart's addresses mean ----

enum { HW_GUEST_PAGE = 4096 };

typedef enum { HW_ACCESS_READ, HW_ACCESS_WRITE, HW_ACCESS_EXECUTE } HwAccessKind;

// A System's physical addresses, or a Process's virtual ones. Put it first in your struct.
typedef struct HwAddressSpace HwAddressSpace;
struct HwAddressSpace {
    // The host's bytes of the page that begins at `address`, if all of it is plain memory that
    // allows the access; else NULL. Harts keep the pointer until hw_hart_flush.
    unsigned char *(*page)(HwAddressSpace *space, uint64_t address, HwAccessKind access);
    // A load or store of 1 to 8 bytes within a page: one that `page` refused, or any in the timing
    // mode. It is called in the hart's process, at the instruction's time, and blocks for as long
    // as the access takes. False makes it an access fault.
    bool (*access)(HwAddressSpace *space, HwHart *hart, bool is_write, uint64_t address, void *data,
                   unsigned size);
    // `access` changes nothing before it passes the access on to the system's space, once. A
    // checkpoint may then be taken during one.
    bool only_translates;
};

// ---- Traps ----

// The values of mcause.
typedef enum {
    HW_TRAP_FETCH_MISALIGNED = 0,
    HW_TRAP_FETCH_FAULT = 1,
    HW_TRAP_ILLEGAL_INSTRUCTION = 2,
    HW_TRAP_BREAKPOINT = 3,
    HW_TRAP_LOAD_MISALIGNED = 4,
    HW_TRAP_LOAD_FAULT = 5,
    HW_TRAP_STORE_MISALIGNED = 6,
    HW_TRAP_STORE_FAULT = 7,
    HW_TRAP_USER_ECALL = 8,
    HW_TRAP_MACHINE_ECALL = 11,
} HwTrapCause;

typedef struct {
    HwTrapCause cause;
    uint64_t pc;
    uint64_t value; // as in mtval: the address, or an illegal instruction's bits
} HwTrap;

// The bits of mip.
typedef enum { HW_IRQ_SOFTWARE = 3, HW_IRQ_TIMER = 7, HW_IRQ_EXTERNAL = 11 } HwHartIrq;

// What a hart asks of the system around it. Each is optional, and is called in the hart's process,
// at the instruction's time.
typedef struct {
    // Sees every exception first, with the pc still at the instruction. True if it has dealt with
    // it: the hart goes on from whatever the pc now is. Otherwise the guest's handler at mtvec gets
    // it, and if there is none that can run, hw_hart_fault.
    bool (*trap)(void *arg, HwHart *hart, HwTrap trap);
    // The name of the symbol that holds the address, and the offset into it; or NULL.
    const char *(*symbol)(void *arg, uint64_t address, uint64_t *offset);
    uint64_t (*time)(void *arg); // the `time` CSR; by default it counts at 10 MHz
    void *arg;
} HwHartHooks;

// Ends the run, naming the cause, pc, symbol and address. The status is a shell's for a program
// that the matching signal has killed, such as 139. A debugger sees the fault first.
void hw_hart_fault(HwHart *hart, HwTrap trap);
// Linux's number for that signal.
int hw_trap_signal(HwTrap trap);

// An address as messages give it: "0x10234 (main+0x1c)".
typedef struct {
    char text[208];
} HwAddressText;
HwAddressText hw_hart_address_text(const HwHart *hart, uint64_t address);

// ---- The hart ----

typedef struct {
    unsigned id; // mhartid
    const SimClock *clock;
    HwAddressSpace *space;
    HwHart *peer; // any earlier hart of the same system, whose stores end this one's reservations
    HwHartHooks hooks;
} HwHartOptions;

// It is in machine mode and halted, until hw_hart_start.
HwHart *hw_hart_new(Simulation *sim, const char *name, HwHartOptions options);
unsigned hw_hart_id(const HwHart *hart);
Simulation *hw_hart_sim(const HwHart *hart);

typedef enum {
    HW_HART_HALTED,
    HW_HART_RUNNING,
    HW_HART_WAITING,   // in wfi
    HW_HART_SUSPENDED, // by its workload
} HwHartState;

HwHartState hw_hart_state(const HwHart *hart);
// Whether an instruction has begun and is stalled. Otherwise its registers may be changed.
bool hw_hart_is_busy(const HwHart *hart);
void hw_hart_start(HwHart *hart, uint64_t pc);
void hw_hart_halt(HwHart *hart);
// Runs nothing until `time`, which may be SIM_NEVER, or hw_hart_wake. It returns at once, so a trap
// hook that waits in this way can be checkpointed. `reason` ends "waits ..." in a deadlock report.
void hw_hart_suspend(HwHart *hart, SimTime time, const char *reason);
void hw_hart_wake(HwHart *hart);

void hw_hart_set_irq(HwHart *hart, HwHartIrq irq, bool level);

// In the timing mode every load and store goes through the space's `access`.
void hw_hart_set_timing(HwHart *hart, bool timing);
void hw_hart_set_space(HwHart *hart, HwAddressSpace *space);
// Forgets the pointers that `page` gave. Call it when one of its answers no longer holds.
void hw_hart_flush(HwHart *hart);
void hw_hart_flush_page(HwHart *hart, uint64_t address);
// Forgets the decoded instructions, as fence.i does. Call it after changing code from outside.
void hw_hart_flush_code(HwHart *hart);

typedef struct {
    uint64_t instructions; // retired
    uint64_t cycles;       // running or stalled on an access
    uint64_t exceptions, interrupts;
} HwHartCounts;

HwHartCounts hw_hart_counts(const HwHart *hart);
// The run fails rather than let it retire more than this many; 0 is no limit.
void hw_hart_set_instruction_limit(HwHart *hart, uint64_t instructions);

// ---- The thread context ----

enum { HW_REG_RA = 1, HW_REG_SP = 2, HW_REG_A0 = 10, HW_REG_A1, HW_REG_A2, HW_REG_A7 = 17 };
enum { HW_CSR_FCSR = 0x003, HW_CSR_MSTATUS = 0x300, HW_CSR_MTVEC = 0x305 };
typedef enum { HW_MODE_USER = 0, HW_MODE_MACHINE = 3 } HwHartMode;

uint64_t hw_hart_pc(const HwHart *hart);
void hw_hart_set_pc(HwHart *hart, uint64_t pc);
// x0 to x31, and the bits of f0 to f31.
uint64_t hw_hart_reg(const HwHart *hart, unsigned number);
void hw_hart_set_reg(HwHart *hart, unsigned number, uint64_t value);
uint64_t hw_hart_float_reg(const HwHart *hart, unsigned number);
void hw_hart_set_float_reg(HwHart *hart, unsigned number, uint64_t bits);
// Whatever the mode. False if there is no such CSR, or it is read-only.
bool hw_hart_csr(const HwHart *hart, unsigned number, uint64_t *value);
bool hw_hart_set_csr(HwHart *hart, unsigned number, uint64_t value);
HwHartMode hw_hart_mode(const HwHart *hart);
void hw_hart_set_mode(HwHart *hart, HwHartMode mode);

// Untimed access to the memory, but not the devices, of the hart's space. They give how many bytes
// they could copy. A write reaches whatever can be read, code too.
size_t hw_hart_peek(HwHart *hart, uint64_t address, void *to, size_t size);
size_t hw_hart_poke(HwHart *hart, uint64_t address, const void *from, size_t size);

// ---- Debugging ----

// Called in the hart's process before the instruction at the pc: with SIGTRAP's number, 5, at a
// breakpoint or after hw_hart_step, and with the signal of a fault. After a fault the run ends,
// unless the pc has been moved. Stops take no simulated time.
typedef void (*HwHartStopFn)(void *arg, HwHart *hart, int signal);
void hw_hart_set_debugger(HwHart *hart, HwHartStopFn stopped, void *arg); // NULL detaches it
// Stops for the debugger, if there is one. A trap hook calls it before a signal ends the program.
void hw_hart_stop_for_debugger(HwHart *hart, int signal);
// They leave memory as it is. Going on from a stop does not stop at the same place again.
void hw_hart_add_breakpoint(HwHart *hart, uint64_t address);
void hw_hart_remove_breakpoint(HwHart *hart, uint64_t address);
// Stops after `instructions` more; with 0, before the next. Any stop cancels it.
void hw_hart_step(HwHart *hart, unsigned instructions);

// The bytes that the instruction at the pc is about to load or store. If none, all is zero.
typedef struct {
    bool reads, writes;
    uint64_t address, size;
} HwHartAccess;

HwHartAccess hw_hart_next_access(HwHart *hart);
