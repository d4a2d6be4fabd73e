// The process as a workload and as a simulated object, and the way into and out of a system call.
#include "system/linux/process.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int hw__copy_in(Process *process, void *to, uint64_t address, uint64_t size)
{
    return hw_hart_peek(process->hart, address, to, size) == size ? 0 : -EFAULT;
}

int hw__copy_out(Process *process, uint64_t address, const void *from, uint64_t size)
{
    bool is_done = hw__space_extent(&process->space, address, size, PROT_WRITE) == size &&
                   hw_hart_poke(process->hart, address, from, size) == size;
    return is_done ? 0 : -EFAULT;
}

void hw__process_random(Process *process, void *to, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = sim_random_next(&process->random);
        memcpy((char *)to + done, &word, size - done < sizeof word ? size - done : sizeof word);
    }
}

// The files stay open, so that a checkpoint that one of them has held up is still refused.
static void finish_files(SimObj *self)
{
    Process *process = (Process *)self;
    hw__sync_shared(process, NULL, 0, UINT64_MAX, true);
    process->has_shared_mappings = false;
}

void hw__process_exit(Process *process, int status)
{
    finish_files(&process->workload.obj);
    hw_system_exit(process->workload.system, status);
}

// ---- System calls ----

int64_t hw__process_wait(Process *process, SimTime timeout, const char *reason)
{
    SimTime now = sim_now(process->sim);
    if (!process->is_waiting)
        process->deadline = timeout < SIM_NEVER - now ? now + timeout : SIM_NEVER;
    if (now >= process->deadline)
        return 0;
    hw_hart_suspend(process->hart, process->deadline, reason);
    return WAITS;
}

static int64_t report_unknown_call(Process *process, uint64_t number)
{
    for (size_t i = 0; i < process->reported_count; i++)
        if (process->reported_calls[i] == number)
            return -ENOSYS;
    if (process->reported_count < MAX_REPORTED_CALLS) {
        process->reported_calls[process->reported_count++] = number;
        sim_warn(process->sim, "%s: system call %" PRIu64 " at pc %s is unknown, and gives ENOSYS",
                 process->workload.obj.name, number,
                 hw_hart_address_text(process->hart, hw_hart_pc(process->hart)).text);
    }
    return -ENOSYS;
}

static int64_t dispatch(Process *process, uint64_t number)
{
    static SystemCall *const *const tables[] = {hw__file_calls,   hw__poll_calls, hw__path_calls,
                                                hw__memory_calls, hw__time_calls, hw__signal_calls,
                                                hw__process_calls};
    uint64_t arg[6];
    for (unsigned i = 0; i < 6; i++)
        arg[i] = hw_hart_reg(process->hart, HW_REG_A0 + i);
    for (size_t i = 0; number < NR_LIMIT && i < sizeof tables / sizeof *tables; i++)
        if (tables[i][number])
            return tables[i][number](process, arg);
    return report_unknown_call(process, number);
}

static void make_call(Process *process)
{
    HwHart *hart = process->hart;
    uint64_t number = hw_hart_reg(hart, HW_REG_A7);
    process->calls += !process->is_waiting;
    int64_t result = dispatch(process, number);
    int signal = hw__signal_next(process);
    process->is_waiting = result == WAITS && !signal;
    if (process->is_waiting || hw_hart_state(hart) == HW_HART_HALTED)
        return;
    if (result == WAITS) {
        hw_hart_wake(hart);
        bool is_transfer = number >= NR_read && number <= NR_pwrite64;
        if (!is_transfer || !(process->signals.actions[signal].flags & SA_RESTART))
            result = -EINTR;
    }
    if (result != WAITS && result != LEAVES_REGISTERS) {
        hw_hart_set_reg(hart, HW_REG_A0, result);
        hw_hart_set_pc(hart, hw_hart_pc(hart) + 4);
    }
    hw__signal_deliver(process);
}

static bool on_trap(HwWorkload *workload, HwHart *hart, HwTrap trap)
{
    Process *process = (Process *)workload;
    if (hart != process->hart)
        return false;
    if (sim_failed(process->sim))
        return true; // memory has run out
    if (trap.cause == HW_TRAP_USER_ECALL) {
        make_call(process);
    } else if (!hw__signal_handle_fault(process, trap)) {
        uint64_t past_stack = STACK_TOP - process->stack_size - trap.value;
        if (hw_trap_signal(trap) == SIGSEGV && past_stack < process->stack_size)
            sim_warn(process->sim, "%s has overflowed its stack of %" PRIu64 " KiB",
                     workload->obj.name, process->stack_size >> 10);
        hw_hart_fault(hart, trap);
    }
    return true;
}

// ---- The object ----

static void on_interrupt(void *process, unsigned irq)
{
    (void)irq;
    hw__uio_poll(process);
}

// By now all devices are attached.
static void process_init(SimObj *self)
{
    Process *process = (Process *)self;
    process->random = sim_random_stream(self->sim, self->name);
    hw__nodes_create(process);
    hw_system_on_interrupt(process->workload.system, on_interrupt, process);
}

static void process_reg_stats(SimObj *self)
{
    sim_stat_scalar(self, "systemCalls", "Count", "System calls made", &((Process *)self)->calls);
}

static void process_startup(SimObj *self)
{
    Process *process = (Process *)self;
    process->has_shared_mappings = process->restores_shared_mappings;
}

static const char *process_drain(SimObj *self)
{
    return hw__files_drain((Process *)self);
}

static void process_checkpoint(SimObj *self, SimArchive *archive)
{
    Process *process = (Process *)self;
    sim_archive_require(archive, "program", "%016" PRIx64, process->workload.elf->fingerprint);
    hw__space_checkpoint(&process->space, archive);
    hw__files_checkpoint(process, archive);
    sim_archive_bytes(archive, "interrupts", process->interrupts,
                      process->uio_count * sizeof *process->interrupts);
    SIM_ARCHIVE(archive, process, heap_start);
    SIM_ARCHIVE(archive, process, heap_end);
    SIM_ARCHIVE(archive, process, stack_size);
    SIM_ARCHIVE(archive, process, random);
    SIM_ARCHIVE(archive, process, signals);
    SIM_ARCHIVE(archive, process, is_waiting);
    SIM_ARCHIVE(archive, process, deadline);
    SIM_ARCHIVE(archive, process, reported_calls);
    SIM_ARCHIVE(archive, process, reported_count);
    if (process->heap_start > process->heap_end || process->heap_end > USER_SPACE_END ||
        process->stack_size > MAX_STACK_SIZE || process->stack_size % HW_GUEST_PAGE ||
        process->reported_count > MAX_REPORTED_CALLS)
        sim_archive_refuse(archive, "no process can be in that state");
}

static void process_destroy(SimObj *self)
{
    hw__files_close_all((Process *)self);
    hw__folders_close(((Process *)self)->folders);
}

static const char *const *copy_list(Simulation *sim, const char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    const char **copy = sim_alloc(sim, (count + 1) * sizeof *copy);
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = sim_format(sim, "%s", list[i]);
    return copy;
}

HwWorkload *hw_process_new(HwSystem *system, const HwElf *elf, HwProgramOptions options)
{
    static const SimObjOps object_ops = {.type = "Process",
                                         .init = process_init,
                                         .reg_stats = process_reg_stats,
                                         .startup = process_startup,
                                         .drain = process_drain,
                                         .checkpoint = process_checkpoint,
                                         .post_sim = finish_files,
                                         .error_cleanup = finish_files,
                                         .destroy = process_destroy};
    static const HwWorkloadOps workload_ops = {.load = hw__process_load, .trap = on_trap};
    Simulation *sim = hw_system_obj(system)->sim;
    const char *name = sim_format(sim, "%s.process", hw_system_obj(system)->name);
    Process *process = name && elf ? SIM_OBJ_NEW(Process, sim, name, &object_ops) : NULL;
    if (!process)
        return NULL;
    hw_system_set_workload(system, &process->workload, &workload_ops, elf);
    process->sim = sim;
    process->hart = hw_system_hart(system, 0);
    process->arguments = copy_list(sim, options.arguments);
    process->environment = copy_list(sim, options.environment);
    process->umask = 022;
    process->alarm =
        sim_event_new(sim, sim_format(sim, "%s.alarm", name), hw__alarm_rings, process);
    if (!getcwd(process->working_folder, sizeof process->working_folder))
        strcpy(process->working_folder, "/");
    for (const char *const *folder = options.folders; folder && *folder; folder++)
        hw__folders_add(sim, &process->folders, *folder, true);
    for (const char *const *folder = options.read_folders; folder && *folder; folder++)
        hw__folders_add(sim, &process->folders, *folder, false);
    hw__space_init(&process->space, system, DMA_BUFFERS * hw__dma_buffer_size(system));
    return sim_failed(sim) ? NULL : &process->workload;
}
