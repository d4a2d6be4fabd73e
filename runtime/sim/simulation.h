// The state of a simulation, and the agenda that events and processes share. Names that begin with
// sim__ are private to the engine.
#pragma once

#include "checkpoint.h"
#include "queue.h"
#include "stack.h"

#include <stdarg.h>

#include <hwkit/sim.h>

// What a QueueEntry is part of, and what its turn means.
typedef enum { ENTRY_EVENT, ENTRY_START, ENTRY_RESUME, ENTRY_SQUASHED } EntryKind;

enum {
    STATUS_BAD_USAGE = 2,
    STATUS_OF_SIGNALS = 128, // plus the signal's number, as in a shell
};

// The stack that called sim_run. Callbacks and hooks run there; processes hand over to each other
// directly, and come back only for what they cannot do themselves.
typedef struct {
    void *stack_pointer;
    QueueEntry *handed_back; // taken from the queue by a process, to be run here
    SimProcess *leaving;     // has returned or overrun its stack
    const void *bottom;      // this and `size` are for AddressSanitizer
    size_t size;
} Scheduler;

// The phases that bring an object up, in order.
typedef enum {
    PHASE_INIT,
    PHASE_REG_STATS,
    PHASE_REG_PROBE_POINTS,
    PHASE_REG_PROBE_LISTENERS,
    PHASE_STATE,
    PHASE_STARTUP,
    PHASE_PRE_SIM,
    PHASE_COUNT,
} Phase;

// What the engine keeps of an object. The object's name follows it.
typedef struct SimObjPrivate {
    struct SimStat *stats; // the last of a ring
    const char *label;     // if its name is an earlier object's too
    bool is_settled;       // its parameters are final
    bool has_views;        // reg_views has been called
} SimObjPrivate;

// An item of HWKIT_PARAMS.
typedef struct Override {
    struct Override *next;
    const char *object, *name, *value;
} Override;

// A hash table of the objects up to `last`.
typedef struct NameSlot NameSlot;
typedef struct {
    NameSlot *slots;
    size_t count, capacity;
    SimObj *last;
} Names;

typedef struct {
    uint64_t seed; // 0 if it is off
    SimRandom random;
} Shuffle;

typedef struct {
    double period, began, checked, reported; // in real seconds
    uint64_t stride, reported_events;
    SimTime reported_time;
} Progress;

typedef struct EventLog EventLog;
typedef struct StatsOutput StatsOutput;
typedef struct StatsUndo StatsUndo;

struct Simulation {
    Queue queue;
    SimProcess *current;
    // Entries that keep the run alive. Counting both ways also shows whether any came and went.
    uint64_t foreground_added, foreground_removed;
    uint64_t events_run;
    uint64_t stop_after_events; // when the run loop wants control back; 0 for at once
    SimTime stop_after_time;    // the time limit, the pause or the next observation
    SimTime daemons_until;      // how far time may go with only daemons pending
    SimTime last_work_time;
    Scheduler scheduler;

    enum { RUN_NEW, RUN_RUNNING, RUN_PAUSED, RUN_OVER } phase;
    SimTime pause_at, time_limit;
    SimTime daemons_goal; // how far the run loop has let them go
    uint64_t event_limit, stall_limit;
    bool pauses_at_exit, is_stepping;
    SimStop stop; // the exit or the step that the run is to pause at, or else SIM_STOP_TIME
    Shuffle shuffle;
    Progress progress;
    SimProbe event_probe;
    Link observations; // by time
    SimFn rein_in;     // for sim__expect_observer
    void *rein_in_arg;
    Link idle_hooks, end_hooks;
    Link exits; // the exit events that belong in a checkpoint

    SimEnd end;
    int status;
    const char *cause;
    uint64_t failure_count;
    FILE *log;

    Link processes;            // the unfinished ones, oldest first
    size_t ordinary_processes; // those of them that are neither services nor daemons
    Stacks stacks;
    void *signal_stack;

    SimObj *first_object, *last_object;
    SimObj *awaiting[PHASE_COUNT]; // it and the later ones have not had that phase
    SimObj root;
    SimObjPrivate root_private;
    Names names;
    Override *overrides;
    bool is_preparing;
    SimEvent *prepare_event;

    unsigned notify_depth;
    SimListener *retired_listeners; // freed during a notification, which may still point at them

    unsigned number; // among the program's simulations, from 1; 0 until it is instantiated
    StatsOutput *stats_outputs;
    StatsUndo *stats_undo;
    SimTime may_end_at;
    bool may_have_ended, stats_scheduled, outputs_closed;
    bool in_dump_hooks, in_reset_hooks; // which may ask for a dump or a reset themselves
    EventLog *event_log;
    Link with_outputs; // in the program's list of those, once it has any

    uint64_t seed;
    Checkpoints checkpoints;
    Link allocations;
};
_Static_assert(offsetof(Simulation, queue.now) == 0, "sim_now reads it there");

// simulation.c: sim_alloc, with a copy of `name` stored directly behind the `size` bytes.
void *sim__alloc_named(Simulation *sim, size_t size, const char *name);
// simulation.c: sim_alloc at a multiple of `alignment`. It cannot be freed early.
void *sim__alloc_aligned(Simulation *sim, size_t size, size_t alignment);
// simulation.c: moves the first `used` bytes of `memory`, which may be NULL, to a new allocation of
// `size`. If that fails, `memory` stays as it is.
void *sim__enlarge(Simulation *sim, void *memory, size_t used, size_t size);
// simulation.c
char *sim__vformat(Simulation *sim, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
// failure.c: stops the run. The first reason is kept, except that a failure overrides a clean end.
void sim__end_run(Simulation *sim, SimEnd end, int status, const char *cause);
// failure.c: begins a message. `where` may be NULL.
void sim__print_heading(const Simulation *sim, const char *where, const char *severity);
// failure.c: sim_fail, with a more exact SimEnd.
void sim__fail_as(Simulation *sim, SimEnd end, int status, const char *format, ...) SIM_PRINTF(4);
// probe.c: the listener of `probe` that calls `fn`, or NULL.
SimListener *sim__probe_listener(const SimProbe *probe, SimListenFn fn);
// event.c
bool sim__priority_valid(Simulation *sim, int priority, const char *owner);
// object.c: the phases of the lifecycle.
void sim__objects_prepare(Simulation *sim, Phase last);
void sim__objects_finish(Simulation *sim);
void sim__objects_clean_up(Simulation *sim);
void sim__objects_destroy(Simulation *sim);

// Visits the root, then the registered objects.
static inline SimObj *object_after(const SimObj *obj)
{
    return obj == &obj->sim->root ? obj->sim->first_object : obj->next;
}

// Has the run loop take control back once the running event or process is done.
static inline void end_batch(Simulation *sim)
{
    sim->stop_after_events = 0;
}

// Saturates at SIM_NEVER.
static inline SimTime time_after(const Simulation *sim, SimTime delay)
{
    SimTime time;
    return __builtin_add_overflow(sim->queue.now, delay, &time) ? SIM_NEVER : time;
}

static inline bool agenda_has_foreground(const Simulation *sim)
{
    return sim->foreground_added != sim->foreground_removed;
}

static inline void agenda_add(Simulation *sim, QueueEntry *entry, SimTime time)
{
    sim->foreground_added += !entry->daemon;
    queue_insert(&sim->queue, entry, time);
}

// These two are agenda_add, if it needs no call.

static inline bool agenda_add_quickly(Simulation *sim, QueueEntry *entry, SimTime time)
{
    bool foreground = !entry->daemon, added = queue_insert_quickly(&sim->queue, entry, time);
    if (added)
        sim->foreground_added += foreground;
    return added;
}

static inline bool agenda_add_now_quickly(Simulation *sim, QueueEntry *entry)
{
    bool foreground = !entry->daemon, added = queue_insert_now_quickly(&sim->queue, entry);
    if (added)
        sim->foreground_added += foreground;
    return added;
}

static inline void agenda_remove(Simulation *sim, QueueEntry *entry)
{
    sim->foreground_removed += !entry->daemon;
    sim__queue_remove(&sim->queue, entry);
}

static inline bool agenda_stopped(const Simulation *sim)
{
    return UNLIKELY(sim->events_run >= sim->stop_after_events);
}

// How far time may go.
static inline SimTime agenda_horizon(const Simulation *sim)
{
    return agenda_has_foreground(sim) ? sim->stop_after_time : sim->daemons_until;
}

// Counts an entry that has just left the queue to be run.
static inline void agenda_count(Simulation *sim, const QueueEntry *entry)
{
    sim->events_run++;
    if (!entry->daemon) {
        sim->foreground_removed++;
        sim->last_work_time = sim->queue.now;
    }
}

// Takes the next entry and moves time to it, unless the run loop has something to decide first.
static inline QueueEntry *agenda_take(Simulation *sim)
{
    QueueEntry *entry = agenda_stopped(sim) ? NULL : queue_pop(&sim->queue, agenda_horizon(sim));
    if (entry)
        agenda_count(sim, entry);
    return entry;
}

// Moves time on for a running process, if adding its entry and taking the next would do just that.
static inline bool agenda_try_skip_to(Simulation *sim, const QueueEntry *entry, SimTime time)
{
    if (!queue_would_be_next(&sim->queue, time, entry->priority) || agenda_stopped(sim) ||
        time > (entry->daemon ? agenda_horizon(sim) : sim->stop_after_time))
        return false;
    sim->queue.now = time;
    sim->events_run++;
    if (!entry->daemon)
        sim->last_work_time = time;
    return true;
}

static inline void agenda_set_daemon(Simulation *sim, QueueEntry *entry, bool daemon)
{
    if (queue_holds(entry)) {
        sim->foreground_removed += !entry->daemon;
        sim->foreground_added += !daemon;
    }
    entry->daemon = daemon;
}

static inline void agenda_set_priority(Simulation *sim, QueueEntry *entry, int priority)
{
    bool queued = queue_holds(entry);
    if (queued)
        sim__queue_remove(&sim->queue, entry);
    entry->priority = (int8_t)priority;
    if (queued)
        queue_insert(&sim->queue, entry, entry->time);
}
