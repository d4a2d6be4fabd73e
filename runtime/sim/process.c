// The life of a process: its start, the switches to and from it, and its end.
#include "process.h"

#include "result.h"
#include "run.h"

enum {
    SWITCH_MARGIN = 1024, // bytes of stack that a switch may need after the last check
    MAX_PREFETCHED = 32,
};

static SimProcess *process_of(QueueEntry *entry)
{
    return CONTAINER_OF(entry, SimProcess, entry);
}

// Tells AddressSanitizer that we go to sim->current. `fake_stack` is NULL if we never come back.
static void announce_switch(Simulation *sim, void **fake_stack)
{
    if (!context_sanitized())
        return;
    if (sim->current) {
        const Stack *stack = sim->current->stack;
        __sanitizer_start_switch_fiber(fake_stack, stack->bottom,
                                       (size_t)(stack->top - stack->bottom));
    } else {
        __sanitizer_start_switch_fiber(fake_stack, sim->scheduler.bottom, sim->scheduler.size);
    }
}

static void announce_arrival(Simulation *sim, void *fake_stack)
{
    if (!context_sanitized())
        return;
    // The scheduler's stack can be learnt only by arriving from it; it clears `bottom` to ask.
    if (sim->current && !sim->scheduler.bottom)
        __sanitizer_finish_switch_fiber(fake_stack, &sim->scheduler.bottom, &sim->scheduler.size);
    else
        __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
}

static void announced_switch(Simulation *sim, void **save, void **fake_stack, void *resume)
{
    announce_switch(sim, fake_stack);
    sim__context_switch(save, resume);
    announce_arrival(sim, *fake_stack);
    *fake_stack = NULL;
}

static _Noreturn void leave_for_good(Simulation *sim, SimProcess *self)
{
    sim->current = NULL;
    sim->scheduler.leaving = self;
    announce_switch(sim, NULL);
    sim__context_switch(&self->stack_pointer, sim->scheduler.stack_pointer);
    __builtin_unreachable();
}

void sim__process_overran(Simulation *sim)
{
    sim->current->overran = true;
    leave_for_good(sim, sim->current);
}

// Catches what no fault did: a frame that leapt the gap, or a stack whose gap is not guarded.
static void check_stack(Simulation *sim, const SimProcess *self)
{
    if (context_stack_pointer() < (uintptr_t)self->stack->bottom + SWITCH_MARGIN ||
        !sim__stack_canary_alive(self->stack))
        sim__process_overran(sim);
}

// Makes the owner of an entry current, or else the scheduler, and gives its stack pointer.
static inline void *hand_over(Simulation *sim, QueueEntry *entry)
{
    if (UNLIKELY(!entry || entry->kind != ENTRY_RESUME)) {
        sim->current = NULL;
        sim->scheduler.handed_back = entry;
        return sim->scheduler.stack_pointer;
    }
    SimProcess *next = process_of(entry);
    void *stack_pointer = next->stack_pointer;
    sim->current = next;
    next->wakeable = false;
    return stack_pointer;
}

static inline bool switch_to(Simulation *sim, SimProcess *self, QueueEntry *entry)
{
    void *next = hand_over(sim, entry);
    if (entry == &self->entry)
        return true;
    return sim__context_switch(&self->stack_pointer, next);
}

// Among thousands of processes, each stack misses the caches and the TLB. Asking for those of a new
// instant all at once lets the misses overlap.
static void prefetch_due_stacks(Simulation *sim)
{
    Link *due = &sim->queue.due, *link = due->next;
    for (int i = 0; i < MAX_PREFETCHED && link != due; i++, link = link->next) {
        QueueEntry *entry = queue_entry_of(link);
        if (entry->kind == ENTRY_RESUME) {
            const char *frames = process_of(entry)->stack_pointer;
            __builtin_prefetch(frames);
            __builtin_prefetch(frames + 64);
        }
    }
}

NOINLINE static bool suspend_in_general(Simulation *sim, SimProcess *self)
{
    bool careful = context_stack_pointer() < self->stack_floor;
    if (careful)
        check_stack(sim, self);
    SimTime before = sim->queue.now;
    QueueEntry *entry = agenda_take(sim);
    if (sim->queue.now != before)
        prefetch_due_stacks(sim);
    if (!careful || entry == &self->entry)
        return switch_to(sim, self, entry);
    const Resumable *resumable = &self->resumable;
    if (resumable->rewind)
        resumable->rewind->on_switch(resumable->rewind_arg, true);
    announced_switch(sim, &self->stack_pointer, &self->stack->fake_stack, hand_over(sim, entry));
    if (resumable->rewind)
        resumable->rewind->on_switch(resumable->rewind_arg, false);
    return true;
}

// The common case calls nothing, and so needs no frame.
bool sim__suspend(Simulation *sim, SimProcess *self)
{
    if (UNLIKELY(context_stack_pointer() < self->stack_floor) || agenda_stopped(sim))
        return suspend_in_general(sim, self);
    QueueEntry *entry = queue_pop_quickly(&sim->queue, agenda_horizon(sim));
    if (!entry)
        return suspend_in_general(sim, self);
    agenda_count(sim, entry);
    return switch_to(sim, self, entry);
}

static void process_main(void *arg)
{
    SimProcess *self = arg;
    Simulation *sim = self->sim;
    announce_arrival(sim, NULL);
    self->fn(sim, self->arg);
    check_stack(sim, self);
    leave_for_good(sim, self);
}

// A stack is taken only now, so any number of short processes can be spawned at once.
static bool process_start(Simulation *sim, SimProcess *process)
{
    Stack *stack = process->stack = sim__stack_take(sim, process->stack_size);
    if (!stack)
        return false;
    bool careful = !stack->guarded || context_sanitized();
    process->stack_floor = careful ? UINTPTR_MAX : (uintptr_t)stack->bottom + SWITCH_MARGIN;
    process->stack_pointer = sim__context_new(stack->top, process_main, process);
    process->entry.kind = ENTRY_RESUME;
    return true;
}

static void give_back_stack(Simulation *sim, SimProcess *process)
{
    Stack *stack = process->stack;
    sim__stack_give_back(sim, stack, process->overran ? stack->bottom : process->stack_pointer);
    process->stack = NULL;
}

static void process_finish(Simulation *sim, SimProcess *process)
{
    if (process->overran) {
        sim_fail(sim,
                 "process '%s' overran its stack of %zu KiB\n"
                 "  hint: make large arrays static, or raise the size with HWKIT_STACK_KIB, "
                 "sim_set_stack_size or sim_spawn_with",
                 sim_process_name(process), sim__stack_nominal_size(process->stack) >> 10);
        return;
    }
    if (process->stack)
        give_back_stack(sim, process);
    process->done = true;
    list_remove(&process->link);
    if (process_is_ordinary(process) && --sim->ordinary_processes == 0) {
        sim->daemons_goal = 0; // they were let run for the sake of those that waited
        sim__set_horizon(sim);
    }
    line_serve_all(sim, &process->joiners);
    if (process->resumable.is_initial)
        list_append(&sim->checkpoints.finished, &process->link);
    else if (process->detached)
        sim_dealloc(process);
}

void sim__process_forgo(SimProcess *process)
{
    sim__wait_abandon(process);
    process_finish(process->sim, process);
}

void sim__process_kill(SimProcess *process)
{
    if (process->done) {
        if (process->resumable.is_initial)
            list_remove(&process->link);
        sim_dealloc(process);
        return;
    }
    process->detached = true;
    process->resumable.is_initial = false;
    sim__process_forgo(process);
}

void sim__process_run(Simulation *sim, QueueEntry *entry)
{
    SimProcess *process = process_of(entry);
    if (entry->kind == ENTRY_START && !process_start(sim, process))
        return;
    Scheduler *scheduler = &sim->scheduler;
    sim->current = process;
    process->wakeable = false;
    scheduler->bottom = NULL;
    announced_switch(sim, &scheduler->stack_pointer, &(void *){NULL}, process->stack_pointer);
    if (scheduler->leaving) {
        process_finish(sim, scheduler->leaving);
        scheduler->leaving = NULL;
    }
}

void sim__processes_drop(Simulation *sim)
{
    for (Link *link = sim->processes.next; link != &sim->processes; link = link->next) {
        SimProcess *process = CONTAINER_OF(link, SimProcess, link);
        if (process->stack)
            give_back_stack(sim, process);
    }
}

bool sim__cannot_block(Simulation *sim, const char *where)
{
    sim_fail_at(sim, 1, where,
                "a blocking call was made outside a process\n"
                "  hint: main, callbacks and hooks cannot wait; run this code with sim_spawn");
    return false;
}

SimProcess *sim_spawn_with(Simulation *sim, const char *name, SimFn fn, void *arg,
                           SimProcessOptions options)
{
    if (!fn) {
        sim_fail(sim, "process '%s' has no function to run", name);
        return NULL;
    }
    if (!sim__priority_valid(sim, options.priority, name))
        return NULL;
    SimProcess *process = sim__alloc_named(sim, sizeof *process, name);
    if (!process)
        return NULL;
    process->entry = (QueueEntry){
        .priority = (int8_t)options.priority, .kind = ENTRY_START, .daemon = options.daemon};
    process->service = options.service;
    process->detached = options.detached;
    process->stack_size = options.stack_size;
    process->sim = sim;
    process->fn = fn;
    process->arg = arg;
    process->resumable.is_initial = sim->phase != RUN_RUNNING;
    process->resumable.number = sim->checkpoints.spawned++;
    list_init(&process->joiners);
    list_append(&sim->processes, &process->link);
    if (sim->phase == RUN_NEW && sim->ordinary_processes == 0 && process_is_ordinary(process))
        sim_result_add("set_up", 1);
    sim->ordinary_processes += process_is_ordinary(process);
    agenda_add(sim, &process->entry, sim->queue.now);
    return process;
}

SimProcess *sim_spawn(Simulation *sim, const char *name, SimFn fn, void *arg)
{
    return sim_spawn_with(sim, name, fn, arg, (SimProcessOptions){0});
}

SimProcess *sim_spawn_service(Simulation *sim, const char *name, SimFn fn, void *arg)
{
    return sim_spawn_with(sim, name, fn, arg, (SimProcessOptions){.service = true});
}

SimProcess *sim_self(const Simulation *sim)
{
    return sim->current;
}

const char *sim_process_name(const SimProcess *process)
{
    return (const char *)(process + 1);
}

bool sim_process_done(const SimProcess *process)
{
    return process->done;
}

void sim_process_set_daemon(SimProcess *process, bool daemon)
{
    if (process->done)
        return;
    Simulation *sim = process->sim;
    sim->ordinary_processes -= process_is_ordinary(process);
    agenda_set_daemon(sim, &process->entry, daemon);
    sim->ordinary_processes += process_is_ordinary(process);
}

void sim_process_set_priority(SimProcess *process, int priority)
{
    if (sim__priority_valid(process->sim, priority, sim_process_name(process)))
        agenda_set_priority(process->sim, &process->entry, priority);
}
