// The state of a hart, and how its parts call each other.
#pragma once

#include "hw/burst.h"
#include "system/cpu/core.h"

// The part of a page from which instructions have been decoded.
typedef struct {
    uint64_t tag; // as in the TLB
    uint16_t first, last;
} CodePage;

enum { CODE_PAGE_SLOTS = 4096, MAX_OPS = 1 << 17 };

typedef struct {
    Op ops[MAX_OPS];
    size_t op_count, trace_count;
    CodePage pages[CODE_PAGE_SLOTS]; // with linear probing
    size_t page_count;
} Code;

// The CSRs that the core has no use for.
typedef struct {
    uint64_t mstatus; // without FS
    uint64_t mie, mip, mtvec, mscratch, mepc, mcause, mtval, mcounteren;
    uint64_t cycle_offset, instret_offset; // from the hart's own counts
} Csrs;

enum {
    MSTATUS_MIE = 1 << 3,
    MSTATUS_MPIE = 1 << 7,
    MSTATUS_MPP = 3 << 11,
    MSTATUS_MPRV = 1 << 17,
    MSTATUS_TW = 1 << 21,
};

typedef struct {
    uint64_t address, value;
    uint64_t size; // 0 if there is none
} Reservation;

typedef struct {
    HwHartStopFn stopped;
    void *arg;
    uint64_t *breakpoints;
    size_t breakpoint_count;
    bool is_stepping;
    unsigned steps_left;
    bool has_just_stopped;
} Debugger;

// Its latest access to the crossbar.
typedef struct {
    HwHostBurst host;
    uint64_t data, pc;
    bool is_first;     // the instruction has made none yet
    bool is_under_way; // and its process is in a safe wait
    bool is_restored;  // the instruction is to begin again, and take this one up
} HartBus;

// Where its process is.
typedef enum { AWAITING_EDGE, AWAITING_WORK, EXECUTING } Activity;

struct HwHart {
    SimObj obj;
    unsigned id;
    HwAddressSpace *space;
    HwHart *next_peer; // a ring
    HwHartHooks hooks;
    Debugger debugger;

    HwHartState state;
    SimTime wake_time;
    char wait_reason[120];
    Activity activity;
    uint64_t cycle;   // of its clock: when the next instruction begins
    bool has_settled; // simulated time has caught up with it, so others may have run
    bool is_timing;
    HwHartCounts counts;
    uint64_t instruction_limit; // 0 if there is none
    uint64_t bus_accesses;
    HartBus bus;

    HwHartMode mode;
    Csrs csrs;
    Reservation reservation;
    Core *core;
    Code *code;
};

// All harts that share the hart's addresses, itself included.
#define FOR_EACH_PEER(peer, hart)                                                                \
    for (HwHart *peer = (hart); peer; peer = peer->next_peer == (hart) ? NULL : peer->next_peer) \
        if (peer->space == (hart)->space)

static inline void hart_spend(HwHart *hart, uint64_t cycles)
{
    hart->cycle += cycles;
    hart->counts.cycles += cycles;
}

// Has a hart that is not running look at its state again.
static inline void hart_rouse(HwHart *hart)
{
    if (hart->activity == AWAITING_WORK) {
        sim_process_set_daemon(hart->obj.process, false);
        sim_wake(hart->obj.process);
    }
}

// ---- hart.c ----

// Lets simulated time reach the current instruction, before it does what others can see.
void hw__hart_settle(HwHart *hart);
// After a call that may have blocked: the instruction has stalled until now.
void hw__hart_stall(HwHart *hart);

// ---- traces.c ----

// Runs up to `budget` instructions on the core, and gives how many. It stops short at an
// unfinished op, or at an instruction that cannot be fetched.
int64_t hw__hart_run_core(HwHart *hart, int64_t budget);
// Forgets the decoded code if a store has changed it. Gives whether the page still holds any.
bool hw__hart_check_code(HwHart *hart, uint64_t address, unsigned size);

// Those below that give a bool give false when the instruction has raised an exception.

// ---- execute.c ----

// Does an op that the core has left, and moves the pc on.
bool hw__hart_finish(HwHart *hart, const Op *unfinished);

// ---- memory.c ----

// Gives how many of the instruction's bytes could be fetched; they are in `bits`.
unsigned hw__hart_fetch(HwHart *hart, uint64_t pc, uint32_t *bits);
// `value` is an integer of `size` bytes.
bool hw__hart_access(HwHart *hart, bool is_write, uint64_t address, uint64_t *value, unsigned size);
bool hw__hart_atomic(HwHart *hart, const Op *op);
// Makes every hart's next store to the page take the slow way, where it is checked.
void hw__hart_watch_page(HwHart *hart, uint64_t address);

// ---- bus.c ----

// Blocks for as long as the access takes.
void hw__hart_use_bus(HwHart *hart, HwTarget *crossbar, bool is_write, uint64_t address, void *data,
                      unsigned size);
// For a hart in the middle of an instruction.
bool hw__hart_bus_can_be_saved(const HwHart *hart);
void hw__hart_bus_checkpoint(HwHart *hart, SimArchive *archive);

// ---- csr.c ----

bool hw__hart_csr_instruction(HwHart *hart, const Op *op);

// ---- trap.c ----

bool hw__hart_raise(HwHart *hart, HwTrapCause cause, uint64_t value);
// Gives whether it took one.
bool hw__hart_take_interrupt(HwHart *hart);
void hw__hart_return_from_trap(HwHart *hart);

// ---- debug.c ----

static inline bool hart_is_watched(const HwHart *hart)
{
    return hart->debugger.stopped &&
           (hart->debugger.is_stepping || hart->debugger.breakpoint_count);
}

// Before each instruction of a watched hart. Gives true if it has stopped there instead.
bool hw__hart_stop_if_asked(HwHart *hart);
