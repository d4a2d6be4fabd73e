// Processes: straight-line code that blocks. One runs at a time, until it blocks or returns.
//
// The blocking calls are for processes only. Most are macros that add the caller's source line for
// deadlock reports; a wrapper passes its own caller's line to the `_from` function.
#pragma once

#include <hwkit/sim_event.h>

typedef struct SimProcess SimProcess;

typedef struct {
    bool service;      // it may wait for ever without that being a deadlock
    bool daemon;       // a service whose sleeping does not keep the run alive either
    bool detached;     // its handle is freed when it returns, so it must not be used after that
    int priority;      // of its start and of every resumption
    size_t stack_size; // bytes; 0 for the default
} SimProcessOptions;

// The process starts at the current time, behind what is already scheduled. The handle lasts until
// sim_free; the stack is reused as soon as the process returns.
SimProcess *sim_spawn(Simulation *sim, const char *name, SimFn fn, void *arg);
SimProcess *sim_spawn_service(Simulation *sim, const char *name, SimFn fn, void *arg);
SimProcess *sim_spawn_with(Simulation *sim, const char *name, SimFn fn, void *arg,
                           SimProcessOptions options);

// Stacks take memory only where they are touched. By default the first 256 in use have 8 MiB each
// and further ones 256 KiB; this, or HWKIT_STACK_KIB, gives all later ones the same size. A process
// that overruns its stack fails the run, by name.
void sim_set_stack_size(Simulation *sim, size_t bytes);

// The running process; NULL in a callback, a hook or main.
SimProcess *sim_self(const Simulation *sim);
const char *sim_process_name(const SimProcess *process);
bool sim_process_done(const SimProcess *process);
// These take effect at once, also on a resumption that is already scheduled.
void sim_process_set_daemon(SimProcess *process, bool daemon);
void sim_process_set_priority(SimProcess *process, int priority);

// A delay of 0 lets the other events of this instant and priority run first.
void sim_wait(Simulation *sim, SimTime delay);
// `time` is absolute and not in the past.
void sim_wait_until(Simulation *sim, SimTime time);

// Waits until the event next runs or is notified.
#define sim_wait_event(sim, event) sim_wait_event_from(sim, event, SIM_HERE)
// The same for at most `timeout`. False if that ran out first.
#define sim_wait_event_for(sim, event, timeout) \
    (sim_wait_any_from(sim, (SimEvent *const[]){event}, 1, timeout, SIM_HERE) == 0)
// Waits for the first of `count` events and gives its index, or SIM_TIMED_OUT. The timeout may be
// SIM_NEVER. A timeout takes its turn like an event scheduled at the start of the wait.
#define sim_wait_any(sim, ...) sim_wait_any_from(sim, __VA_ARGS__, SIM_HERE)
enum { SIM_TIMED_OUT = -1 };
// Waits until the process has returned.
#define sim_join(sim, process) ((void)sim_join_from(sim, process, SIM_NEVER, SIM_HERE))
// The same for at most `timeout`. False if that ran out first.
#define sim_join_for(sim, process, timeout) sim_join_from(sim, process, timeout, SIM_HERE)

void sim_wait_event_from(Simulation *sim, SimEvent *event, const char *where);
int sim_wait_any_from(Simulation *sim, SimEvent *const *events, size_t count, SimTime timeout,
                      const char *where);
bool sim_join_from(Simulation *sim, SimProcess *process, SimTime timeout, const char *where);

// ---- Building other channels ----

// Completes "process 'x' waits ...", with no newline: "to read fir.in (0 of 2 words)". It is called
// only for a report, so it can show the state at that time.
typedef void (*SimDescribeFn)(const void *subject, FILE *out);

// Suspends the running process until sim_wake or sim_wake_at. Outside a process it fails the run
// and returns at once, so a loop around it also tests sim_failed.
void sim_block(Simulation *sim, SimDescribeFn describe, const void *subject, const char *where);
// The same until `deadline` at the latest, which may be SIM_NEVER.
void sim_block_until(Simulation *sim, SimTime deadline, SimDescribeFn describe, const void *subject,
                     const char *where);
// Resumes a process that is in sim_block, now or at `time`; of several wakes the earliest counts.
// Both do nothing to a process that is running, done, or in any other kind of wait.
void sim_wake(SimProcess *process);
void sim_wake_at(SimProcess *process, SimTime time);

// How many unfinished processes are neither services nor daemons.
size_t sim_ordinary_processes(const Simulation *sim);
// Prints a line for each unfinished process, services too: what it waits for, and where.
void sim_print_processes(const Simulation *sim, FILE *out);
