// How a process is suspended and resumed, and how it stands in line for something.
#pragma once

#include "context.h"
#include "simulation.h"

// A process's place in one line.
typedef struct {
    Link link;
    SimProcess *process;
    void *item; // what the line's owner needs to serve it
} Waiter;

struct SimProcess {
    // What every switch touches comes first.
    QueueEntry entry;
    void *stack_pointer;
    uintptr_t stack_floor; // suspending below this address takes the careful path
    bool wakeable;         // it is in sim_block
    bool service, detached, done, overran;
    Simulation *sim;

    // The latest wait, other than sleep.
    SimDescribeFn describe;
    const void *subject;
    const char *where;
    Waiter *waiters; // its places, while it stands in any line
    size_t waiter_count;
    Waiter *served; // the place that ended the wait; NULL after a timeout
    Waiter only_waiter;

    SimFn fn;
    void *arg;
    Stack *stack;
    size_t stack_size;
    Link joiners;
    Link link; // in sim->processes
};

// For the scheduler: runs the process of an ENTRY_START or ENTRY_RESUME, and those it hands over
// to.
void sim__process_run(Simulation *sim, QueueEntry *entry);
// Gives up the stacks of the unfinished processes.
void sim__processes_drop(Simulation *sim);
// Abandons the running process. This may be called on the signal stack.
_Noreturn void sim__process_overran(Simulation *sim);
// Fails the run for a blocking call made outside a process, and gives false.
COLD bool sim__cannot_block(Simulation *sim, const char *where);
// Runs other work until the process's entry has its turn. Gives true.
bool sim__suspend(Simulation *sim, SimProcess *self);

// wait.c: stands in a line, then suspends until served or until `timeout` has passed.
bool sim__wait_in_line(Simulation *sim, SimProcess *self, Link *line, void *item, SimTime timeout);
// wait.c: whether the owner of a line can be freed. If not, and it matters, this fails the run.
bool sim__line_can_go(Simulation *sim, const Link *line, const char *kind, const char *name);
// event.c
Link *sim__event_waiters(SimEvent *event);

// overrun.c: turns a fault in the gap below a stack into a named failure, from begin to end.
typedef struct {
    Simulation *outer; // one whose process or callback is running this one
    bool owns_signal_stack;
} OverrunWatch;
OverrunWatch sim__overrun_watch_begin(Simulation *sim);
void sim__overrun_watch_end(OverrunWatch watch);

// report.c: each fails the run and lists the processes concerned.
void sim__report_deadlock(Simulation *sim, uint64_t daemon_steps);
void sim__report_limit(Simulation *sim, SimEnd limit);

static inline bool process_is_ordinary(const SimProcess *process)
{
    return !process->service && !process->entry.daemon;
}

static inline void process_note_wait(SimProcess *self, SimDescribeFn describe, const void *subject,
                                     const char *where)
{
    self->describe = describe;
    self->subject = subject;
    self->where = where;
}

// Has a suspended process resume at `time`, unless it is due by then already.
static inline void process_resume_by(Simulation *sim, SimProcess *process, SimTime time)
{
    if (UNLIKELY(queue_holds(&process->entry))) {
        if (process->entry.time <= time)
            return;
        agenda_remove(sim, &process->entry);
    }
    agenda_add(sim, &process->entry, time);
}

static inline void process_leave_lines(SimProcess *process)
{
    for (size_t i = 0; i < process->waiter_count; i++)
        list_remove(&process->waiters[i].link);
    process->waiter_count = 0;
}

// Ends the wait of the first in a line, and gives its item.
static inline void *line_serve_first(Simulation *sim, Link *line)
{
    Waiter *waiter = CONTAINER_OF(line->next, Waiter, link);
    SimProcess *process = waiter->process;
    process->served = waiter;
    process_leave_lines(process);
    process_resume_by(sim, process, sim->queue.now);
    return waiter->item;
}

static inline void line_serve_all(Simulation *sim, Link *line)
{
    while (!list_empty(line))
        line_serve_first(sim, line);
}
