// A system as an object: its parts, its workload and its memory mode.
#include "system/system.h"

#include "hw/world.h"

#include <inttypes.h>
#include <unistd.h>

static const uint64_t DEFAULT_MEMORY_SIZE = UINT64_C(2) << 30, MAX_MEMORY_SIZE = UINT64_C(1) << 40;

SimEvent *hw_system_event(const SimObj *owner, const char *what, SimFn fn, void *arg)
{
    const char *description = sim_format(owner->sim, "%s: %s", owner->name, what);
    SimEvent *event = description ? sim_event_new(owner->sim, description, fn, arg) : NULL;
    if (event)
        sim_event_set_priority(event, HW_PRIORITY_WAKE);
    return event;
}

// ---- The workload ----

void hw_system_set_workload(HwSystem *system, HwWorkload *workload, const HwWorkloadOps *ops,
                            const HwElf *elf)
{
    workload->ops = ops;
    workload->system = system;
    workload->elf = elf;
    const char *fault = system->workload     ? "it has a workload already"
                        : system->is_started ? "the run has begun"
                        : !ops || !ops->load ? "that has no `load` hook"
                                             : NULL;
    if (fault)
        sim_fail_at(system->obj.sim, HW_STATUS_REFUSED, NULL, "%s cannot run %s: %s",
                    system->obj.name, elf ? elf->name : workload->obj.name, fault);
    else
        system->workload = workload;
}

HwWorkload *hw_system_workload(const HwSystem *system)
{
    return system->workload;
}

const HwElf *hw_system_read_elf(HwSystem *system, const char *path)
{
    HwElfFault fault;
    HwOwnedElf *owned = sim_alloc(system->obj.sim, sizeof *owned);
    if (!owned)
        return NULL;
    *owned = (HwOwnedElf){hw_elf_read(path, &fault), system->elves};
    system->elves = owned;
    if (!owned->elf)
        sim_fail_at(system->obj.sim, HW_STATUS_REFUSED, NULL, "cannot run %s: %s", path,
                    fault.text);
    return owned->elf;
}

HwWorkload *hw_system_load(HwSystem *system, const char *path, HwProgramOptions options)
{
    const HwElf *elf = hw_system_read_elf(system, path);
    if (!elf)
        return NULL;
    return (elf->is_linux ? hw_process_new : hw_kernel_new)(system, elf, options);
}

void hw_system_exit(HwSystem *system, int status)
{
    Simulation *sim = system->obj.sim;
    const HwElf *elf = system->workload ? system->workload->elf : NULL;
    for (unsigned i = 0; i < system->options.harts; i++)
        hw_hart_halt(system->harts[i]);
    system->exit_status = status;
    hw_uart_flush(system->uart);
    sim_exit(
        sim, status,
        sim_format(sim, "%s exited with status %d", elf ? elf->name : system->obj.name, status));
}

void hw_system_guest_exits(HwSystem *system, uint64_t code)
{
    hw_system_exit(system, code < UINT8_MAX ? (int)code : UINT8_MAX);
}

// ---- What harts ask ----

static bool offer_trap(void *arg, HwHart *hart, HwTrap trap)
{
    const HwSystem *system = arg;
    HwWorkload *workload = system->workload;
    hw_uart_flush(system->uart); // a report of a fault follows what was printed before it
    return workload && workload->ops->trap && workload->ops->trap(workload, hart, trap);
}

static const char *name_address(void *arg, uint64_t address, uint64_t *offset)
{
    HwWorkload *workload = ((HwSystem *)arg)->workload;
    if (workload && workload->ops->symbol)
        return workload->ops->symbol(workload, address, offset);
    const HwSymbol *symbol =
        workload && workload->elf ? hw_elf_symbol_at(workload->elf, address) : NULL;
    *offset = symbol ? address - symbol->address : 0;
    return symbol ? symbol->name : NULL;
}

static uint64_t read_time(void *arg)
{
    return hw_clint_time(((HwSystem *)arg)->clint);
}

// ---- The memory mode ----

static void apply_memory_mode(HwSystem *system)
{
    for (unsigned i = 0; i < system->options.harts; i++)
        hw_hart_set_timing(system->harts[i], system->timing);
}

HwMemoryMode hw_system_memory_mode(const HwSystem *system)
{
    return system->timing ? HW_MEMORY_TIMING : HW_MEMORY_ATOMIC;
}

void hw_system_set_memory_mode(HwSystem *system, HwMemoryMode mode)
{
    if (system->is_started && !sim_drain(system->obj.sim))
        return;
    system->mode_was_switched = system->is_started;
    system->timing = mode == HW_MEMORY_TIMING;
    apply_memory_mode(system);
}

// ---- The object ----

static void init(SimObj *obj)
{
    HwSystem *system = (HwSystem *)obj;
    if (!system->workload)
        sim_fail_at(obj->sim, HW_STATUS_REFUSED, NULL,
                    "%s has nothing to run: give it a program with hw_system_load", obj->name);
    else if (system->gdb >= 0)
        hw_system_listen_for_gdb(system, system->gdb);
}

static void describe(SimObj *obj, SimConfig *config)
{
    const HwSystem *system = (HwSystem *)obj;
    sim_config_number(config, "harts", system->options.harts);
    sim_config_number(config, "memory_size", system->options.memory_size);
    if (system->workload && system->workload->elf)
        sim_config_text(config, "program", system->workload->elf->name);
}

static void reg_stats(SimObj *obj)
{
    HwSystem *system = (HwSystem *)obj;
    sim_stat_scalar(obj, "interrupts", "Count", "Rises of devices' interrupt lines",
                    &system->interrupts);
}

static void init_state(SimObj *obj)
{
    HwWorkload *workload = ((HwSystem *)obj)->workload;
    workload->ops->load(workload);
}

static void startup(SimObj *obj)
{
    HwSystem *system = (HwSystem *)obj;
    system->is_started = true;
    apply_memory_mode(system);
    for (unsigned i = 0; i < system->options.harts; i++)
        hw_hart_set_instruction_limit(system->harts[i], system->max_instructions);
}

// The mode is the restoring program's to choose, which is how one fast-forwards, unless the saved
// run had itself changed it.
static void checkpoint(SimObj *obj, SimArchive *archive)
{
    HwSystem *system = (HwSystem *)obj;
    const HwElf *elf = system->workload->elf;
    sim_archive_require(archive, "harts", "%u", system->options.harts);
    sim_archive_require(archive, "memory_size", "%" PRIu64, system->options.memory_size);
    sim_archive_require(archive, "program", "%016" PRIx64, elf ? elf->fingerprint : 0);
    sim_archive_bools(archive, "driven", system->driven, HW_PLIC_SOURCES);
    SIM_ARCHIVE(archive, system, mode_was_switched);
    if (system->mode_was_switched)
        SIM_ARCHIVE(archive, system, timing);
}

// Whatever failed, it helps to know where the program was.
static void locate_harts(SimObj *obj)
{
    const HwSystem *system = (HwSystem *)obj;
    for (unsigned i = 0; system->is_started && i < system->options.harts; i++) {
        const HwHart *hart = system->harts[i];
        if (hw_hart_state(hart) == HW_HART_RUNNING)
            fprintf(sim_log(obj->sim), "  %s.hart%u is at pc %s\n", obj->name, i,
                    hw_hart_address_text(hart, hw_hart_pc(hart)).text);
    }
}

static void destroy(SimObj *obj)
{
    for (const HwOwnedElf *owned = ((HwSystem *)obj)->elves; owned; owned = owned->next)
        hw_elf_free(owned->elf);
}

static const SimParam system_params[] = {
    SIM_PARAM(HwSystem, timing, "Whether the memory mode is timing rather than atomic"),
    SIM_PARAM(HwSystem, gdb, "The port on which to wait for GDB; 0 picks one, and -1 is none",
              .initial = "-1", .min = -1, .max = UINT16_MAX),
    SIM_PARAM(HwSystem, max_instructions,
              "How many a hart may retire before the run fails; 0 is no limit"),
    {0},
};

static const SimObjOps system_ops = {
    .type = "System",
    .params = system_params,
    .describe = describe,
    .init = init,
    .reg_stats = reg_stats,
    .init_state = init_state,
    .startup = startup,
    .error_cleanup = locate_harts,
    .checkpoint = checkpoint,
    .destroy = destroy,
};

// What is refused is replaced by the default, so that the caller still gets a system to call.
static HwSystemOptions settle(Simulation *sim, const char *name, HwSystemOptions options)
{
    if (options.harts > HW_MAX_HARTS) {
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "%s cannot have %u harts: the limit is %d", name,
                    options.harts, HW_MAX_HARTS);
        options.harts = 0;
    }
    if (options.memory_size % HW_GUEST_PAGE || options.memory_size > MAX_MEMORY_SIZE) {
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL,
                    "%s cannot have %" PRIu64 " bytes of memory: it takes a multiple of 4 KiB, up "
                    "to 1 TiB",
                    name, options.memory_size);
        options.memory_size = 0;
    }
    options.harts = options.harts ? options.harts : 1;
    options.memory_size = options.memory_size ? options.memory_size : DEFAULT_MEMORY_SIZE;
    return options;
}

static bool add_harts(HwSystem *system)
{
    for (unsigned i = 0; i < system->options.harts; i++) {
        char part[16];
        snprintf(part, sizeof part, "hart%u", i);
        system->harts[i] =
            hw_hart_new(system->obj.sim, sim_obj_path(&system->obj, part),
                        (HwHartOptions){.id = i,
                                        .clock = system->clock,
                                        .space = &system->space,
                                        .peer = system->harts[0],
                                        .hooks = {offer_trap, name_address, read_time, system}});
        if (!system->harts[i])
            return false;
    }
    return true;
}

HwSystem *hw_system_new(Simulation *sim, const char *name, const SimClock *clock,
                        HwSystemOptions options)
{
    clock = hw_usable_clock(sim, name, clock);
    HwSystem *system = clock ? SIM_OBJ_NEW(HwSystem, sim, name, &system_ops) : NULL;
    if (!system)
        return NULL;
    system->clock = clock;
    system->options = settle(sim, name, options);
    system->timing = options.memory_mode == HW_MEMORY_TIMING;
    system->max_instructions = options.max_instructions;
    system->console = (HwConsole){STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    if (!hw_system_map_memory(system) || !add_harts(system))
        return NULL;
    system->clint = hw_clint_new(system);
    system->plic = hw_plic_new(system);
    system->uart = hw_uart_new(system);
    return hw_finisher_add(system) && system->clint && system->plic && system->uart ? system : NULL;
}

SimObj *hw_system_obj(HwSystem *system)
{
    return &system->obj;
}

const SimClock *hw_system_clock(const HwSystem *system)
{
    return system->clock;
}

unsigned hw_system_hart_count(const HwSystem *system)
{
    return system->options.harts;
}

HwHart *hw_system_hart(const HwSystem *system, unsigned number)
{
    return number < system->options.harts ? system->harts[number] : NULL;
}

void hw_system_set_console(HwSystem *system, HwConsole console)
{
    hw_uart_flush(system->uart);
    system->console = console;
}

HwConsole hw_system_console(const HwSystem *system)
{
    return system->console;
}
