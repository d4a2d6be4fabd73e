// A hart in simulated time.
//
// An instruction begins on a clock edge, after the other events of that instant. The hart runs all
// that begin before the next event in one go, and lets time catch up only when one of them does
// something that others can see. So a run is the same however it is cut up by events.
#include "system/cpu/hart.h"

#include "sim/process.h"

#include <hwkit/hw_platform.h>

#include <inttypes.h>
#include <string.h>

// So that a program that never looks at a device can still be interrupted.
enum { MAX_SLICE = 1 << 20 };

static const SimClock *clock_of(const HwHart *hart)
{
    return sim_obj_clock(&hart->obj);
}

// ---- Running ----

void hw__hart_settle(HwHart *hart)
{
    if (!hart->has_settled)
        sim_wait_until_cycle(clock_of(hart), hart->cycle);
    hart->has_settled = true;
}

static uint64_t next_edge(const HwHart *hart)
{
    return sim_clock_cycle_from(clock_of(hart), sim_now(hart->obj.sim));
}

void hw__hart_stall(HwHart *hart)
{
    uint64_t cycle = next_edge(hart);
    if (cycle > hart->cycle)
        hart_spend(hart, cycle - hart->cycle);
}

static void raise_fetch_fault(HwHart *hart)
{
    uint32_t bits;
    uint64_t pc = hart->core->pc;
    hw__hart_raise(hart, pc % 2 ? HW_TRAP_FETCH_MISALIGNED : HW_TRAP_FETCH_FAULT,
                   pc + hw__hart_fetch(hart, pc, &bits));
}

static void run_instructions(HwHart *hart, int64_t budget)
{
    int64_t done = hw__hart_run_core(hart, budget);
    hart->counts.instructions += done;
    hart_spend(hart, done);
    if (done == budget)
        return;
    if (!hart->core->unfinished)
        raise_fetch_fault(hart);
    else if (hw__hart_finish(hart, hart->core->unfinished))
        hart->counts.instructions++;
    hart_spend(hart, 1);
}

// The first cycle that must wait for another event; at least one can always run.
static uint64_t end_of_slice(const HwHart *hart)
{
    Simulation *sim = hart->obj.sim;
    SimTime next = sim_next_time(sim);
    if (next <= sim_clock_edge(clock_of(hart), hart->cycle + 1))
        return hart->cycle + 1;
    if (next > sim_clock_edge(clock_of(hart), hart->cycle + MAX_SLICE))
        return hart->cycle + MAX_SLICE;
    return sim_clock_cycle_from(clock_of(hart), next);
}

void hw_hart_set_instruction_limit(HwHart *hart, uint64_t instructions)
{
    hart->instruction_limit = instructions;
}

// No instruction takes less than a cycle, so a slice that ends so cannot pass the limit.
static uint64_t within_limit(HwHart *hart, uint64_t end)
{
    uint64_t limit = hart->instruction_limit, done = hart->counts.instructions;
    if (limit && done >= limit) {
        sim_fail(hart->obj.sim, "%s has reached the limit of %" PRIu64 " instructions, at pc %s",
                 hart->obj.name, limit, hw_hart_address_text(hart, hart->core->pc).text);
        hw_hart_halt(hart);
        return hart->cycle;
    }
    return limit && limit - done < end - hart->cycle ? hart->cycle + (limit - done) : end;
}

static void run_slice(HwHart *hart)
{
    uint64_t end = within_limit(hart, end_of_slice(hart));
    hart->has_settled = false;
    hart->activity = EXECUTING;
    while (hart->cycle < end && !hart->has_settled) {
        if (hw__hart_take_interrupt(hart))
            hart_spend(hart, 1);
        else if (!hart_is_watched(hart))
            run_instructions(hart, end - hart->cycle);
        else if (!hw__hart_stop_if_asked(hart))
            run_instructions(hart, 1);
    }
    hart->activity = AWAITING_EDGE;
}

// Its interrupts and breakpoints had been looked at before the checkpoint.
static void resume_instruction(HwHart *hart)
{
    hart->has_settled = true;
    hart->activity = EXECUTING;
    run_instructions(hart, 1);
    hart->activity = AWAITING_EDGE;
    hart->bus.is_restored = false;
}

// ---- Waiting ----

static void describe_wait(const void *subject, FILE *out)
{
    const HwHart *hart = subject;
    const char *what = hart->state == HW_HART_WAITING     ? "for an interrupt in wfi"
                       : hart->state == HW_HART_SUSPENDED ? hart->wait_reason
                                                          : "to be started";
    fprintf(out, "%s, at pc %s", what, hw_hart_address_text(hart, hart->core->pc).text);
}

static void resume(HwHart *hart)
{
    uint64_t cycle = next_edge(hart);
    if (cycle > hart->cycle)
        hart->cycle = cycle;
    hart->state = HW_HART_RUNNING;
    hart_rouse(hart);
}

static void wait_for_work(HwHart *hart)
{
    Simulation *sim = hart->obj.sim;
    SimTime deadline = hart->state == HW_HART_SUSPENDED ? hart->wake_time : SIM_NEVER;
    if (deadline <= sim_now(sim)) {
        resume(hart);
    } else if (hart_is_watched(hart) && hart->debugger.is_stepping && !hart->debugger.steps_left &&
               hart->state != HW_HART_HALTED) {
        hart->has_settled = true;
        hw__hart_stop_if_asked(hart);
    } else {
        sim_process_set_daemon(hart->obj.process, hart->state == HW_HART_HALTED);
        hart->activity = AWAITING_WORK;
        sim_block_until(sim, deadline, describe_wait, hart, NULL);
        hart->activity = AWAITING_EDGE;
    }
}

static void hart_run(SimObj *self)
{
    HwHart *hart = (HwHart *)self;
    // Harts that share an edge take it in the order of their numbers.
    sim_process_set_priority(self->process, SIM_PRIORITY_CPU_TICK + hart->id % HW_MAX_HARTS);
    self->process->resumable.keeps_time = true;
    if (hart->bus.is_restored)
        resume_instruction(hart);
    for (;;) {
        if (hart->state != HW_HART_RUNNING) {
            wait_for_work(hart);
            continue;
        }
        uint64_t cycle = hart->cycle;
        sim_wait_until_cycle(clock_of(hart), cycle);
        if (hart->state == HW_HART_RUNNING && hart->cycle == cycle)
            run_slice(hart);
    }
}

HwHartState hw_hart_state(const HwHart *hart)
{
    return hart->state;
}

bool hw_hart_is_busy(const HwHart *hart)
{
    return hart->activity == EXECUTING;
}

void hw_hart_start(HwHart *hart, uint64_t pc)
{
    hart->core->pc = pc;
    resume(hart);
}

void hw_hart_halt(HwHart *hart)
{
    hart->state = HW_HART_HALTED;
    hart_rouse(hart);
}

void hw_hart_suspend(HwHart *hart, SimTime time, const char *reason)
{
    hart->state = HW_HART_SUSPENDED;
    hart->wake_time = time;
    snprintf(hart->wait_reason, sizeof hart->wait_reason, "%s", reason ? reason : "to be woken");
    hart_rouse(hart);
}

void hw_hart_wake(HwHart *hart)
{
    if (hart->state == HW_HART_SUSPENDED)
        resume(hart);
}

void hw_hart_set_irq(HwHart *hart, HwHartIrq irq, bool level)
{
    Csrs *csrs = &hart->csrs;
    csrs->mip = (csrs->mip & ~(UINT64_C(1) << irq)) | (uint64_t)level << irq;
    if (hart->state == HW_HART_WAITING && csrs->mip & csrs->mie)
        resume(hart);
}

// ---- The object ----

static void hart_reg_stats(SimObj *self)
{
    HwHart *hart = (HwHart *)self;
    HwHartCounts *counts = &hart->counts;
    SimStat *instructions =
        sim_stat_view(self, "instructions", "Count", "Instructions retired", &counts->instructions);
    SimStat *cycles = sim_stat_view(self, "cycles", "Cycle",
                                    "Cycles running, or stalled on an access", &counts->cycles);
    sim_stat_ratio(self, "cpi", "Cycle/Count", "Cycles per instruction", cycles, instructions);
    sim_stat_view(self, "exceptions", "Count", "Exceptions, system calls among them",
                  &counts->exceptions);
    sim_stat_view(self, "interrupts", "Count", "Interrupts taken", &counts->interrupts);
    sim_stat_scalar(self, "busAccesses", "Count", "Loads and stores that went to the bus",
                    &hart->bus_accesses);
}

static const char *hart_drain(SimObj *self)
{
    const HwHart *hart = (HwHart *)self;
    return hw_hart_is_busy(hart) && !hw__hart_bus_can_be_saved(hart)
               ? "is in the middle of an instruction"
               : NULL;
}

// Without power it loses its registers. The interrupt lines are not its own.
static void hart_power_changed(SimObj *self, SimPowerState before)
{
    (void)before;
    HwHart *hart = (HwHart *)self;
    if (sim_obj_power_state(self) != SIM_POWER_OFF)
        return;
    Core *core = hart->core;
    memset(core->x, 0, 32 * sizeof *core->x);
    memset(core->f, 0, sizeof core->f);
    core->rounding = core->flags = core->float_status = 0;
    hart->csrs = (Csrs){.mip = hart->csrs.mip};
    hart->mode = HW_MODE_MACHINE;
    hart->reservation.size = 0;
    hw_hart_halt(hart);
}

static void hart_checkpoint(SimObj *self, SimArchive *archive)
{
    HwHart *hart = (HwHart *)self;
    Core *core = hart->core;
    sim_archive_bytes(archive, "x", core->x + 1, 31 * sizeof *core->x);
    SIM_ARCHIVE(archive, core, f);
    SIM_ARCHIVE(archive, core, pc);
    SIM_ARCHIVE(archive, core, rounding);
    SIM_ARCHIVE(archive, core, flags);
    SIM_ARCHIVE(archive, core, float_status);
    SIM_ARCHIVE(archive, hart, mode);
    SIM_ARCHIVE(archive, hart, csrs);
    SIM_ARCHIVE(archive, hart, reservation);
    SIM_ARCHIVE(archive, hart, state);
    SIM_ARCHIVE(archive, hart, wake_time);
    SIM_ARCHIVE(archive, hart, wait_reason);
    SIM_ARCHIVE(archive, hart, cycle);
    SIM_ARCHIVE(archive, hart, counts);
    hw__hart_bus_checkpoint(hart, archive);
    bool mode_exists = hart->mode == HW_MODE_USER || hart->mode == HW_MODE_MACHINE;
    if (!mode_exists || !memchr(hart->wait_reason, 0, sizeof hart->wait_reason))
        sim_archive_refuse(archive, "no hart can be in that state");
}

HwHart *hw_hart_new(Simulation *sim, const char *name, HwHartOptions options)
{
    static const SimObjOps ops = {.type = "Hart",
                                  .reg_stats = hart_reg_stats,
                                  .power_changed = hart_power_changed,
                                  .drain = hart_drain,
                                  .checkpoint = hart_checkpoint,
                                  .run_proc = hart_run,
                                  .process.priority = SIM_PRIORITY_CPU_TICK};
    if (!SIM_CHECK(sim, options.clock && options.space))
        return NULL;
    Core *core = sim_alloc(sim, sizeof *core);
    Code *code = sim_alloc(sim, sizeof *code);
    HwHart *hart = core && code ? SIM_OBJ_NEW(HwHart, sim, name, &ops) : NULL;
    if (!hart)
        return NULL;
    for (int i = DISCARD + 1; i < REGISTER_FILE; i++)
        core->x[i] = i - CONSTANT_ZERO;
    hart->core = core;
    hart->code = code;
    hart->id = options.id;
    hart->space = options.space;
    hart->hooks = options.hooks;
    hart->mode = HW_MODE_MACHINE;
    hart->next_peer = options.peer ? options.peer->next_peer : hart;
    if (options.peer)
        options.peer->next_peer = hart;
    sim_obj_set_clock(&hart->obj, options.clock);
    return hart;
}
