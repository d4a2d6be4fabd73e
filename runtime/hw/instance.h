// One component in one simulation, at any level.
//
// All levels share one definition of time: the streams of port.h, the bus of bus.h and the control
// registers of control.h. Whatever one party does at a clock edge shows to the others from the next
// edge, so the order of instances within an instant never matters, and an instance may work ahead
// of the event queue until it needs to know something that is not settled yet.
#pragma once

#include "hw/bell.h"
#include "hw/control.h"
#include "hw/engine.h"
#include "hw/mark.h"
#include "hw/master.h"
#include "hw/port.h"
#include "hw/settings.h"

#include <hwkit/hw_timed.h>
#include <hwkit/hwkit.h>

typedef struct HwWorld HwWorld;

// Within an instant, clock edges come first, then the models that shadow them, then bursts on their
// way to memory, then the wake-ups of the testbench.
enum {
    HW_PRIORITY_EDGE = SIM_PRIORITY_MIN,
    HW_PRIORITY_SHADOW,
    HW_PRIORITY_BURST_DUE,
    HW_PRIORITY_BURSTS,
    HW_PRIORITY_GRANT,
    HW_PRIORITY_RING,
    HW_PRIORITY_WAKE,
};

enum { HW_CACHE_LINE = 64 };
enum { HW_STATUS_FAILED = 1, HW_STATUS_REFUSED = STATUS_BAD_USAGE };

// One access to the register map. It is planned for our own slave; RTL corrects the plan.
typedef struct HwAccess {
    HwInstance *instance;
    bool is_write;
    uint32_t offset, value;
    unsigned strobes;
    HwField *field; // at `offset`, or NULL
    uint64_t first; // the cycle from which the bus is its own
    unsigned address_delay, data_delay, response_delay;
    uint64_t cycle; // in which the data moves
    bool finished;
    SimProcess *caller;
    struct HwAccess *next;
} HwAccess;

// How a level takes part in a checkpoint; hw/checkpoint.h describes the two forms. A text says what
// stands in the way, and NULL that nothing does.
typedef struct {
    const char *(*obstacle)(HwInstance *instance); // to saving it now
    const char *(*gather)(HwInstance *instance);   // puts the portable form in the component
    const char *(*scatter)(HwInstance *instance);  // takes it from there
    // Saves or loads the exact form. False if the file has none for this level and build.
    bool (*exact)(HwInstance *instance, SimArchive *archive);
} HwLevelCheckpoint;

// What a level adds to an instance. Only `run` and `checkpoint` are required.
typedef struct HwLevel {
    void (*attach)(HwInstance *instance);
    void (*run)(HwInstance *instance); // the instance's process
    // Performs the access on real pins, and sets its `cycle`, `finished` and a read's `value`.
    void (*issue)(HwInstance *instance, HwAccess *access);
    void (*conclude)(HwInstance *instance);   // the run is out of work, or at the progress limit
    void (*lose_state)(HwInstance *instance); // it is switched off, and `run` will start afresh
    void (*destroy)(HwInstance *instance);
    const HwLevelCheckpoint *checkpoint;
} HwLevel;

extern const HwLevel hw_model_level, hw_timed_level;

// Evidence that a free-running kernel only repeats itself.
typedef struct {
    uint64_t activity; // words and accesses so far
    uint64_t since;    // the cycle from which it has been idle
    uint64_t begins;   // firings begun by then
    uint64_t previous, period;
} HwRest;

struct HwInstance {
    // What every transfer and firing touches comes first, since a large network outgrows the cache.
    HwTimed timed;  // the model and RTL keep pace through this too
    uint64_t cycle; // of the model or RTL
    Simulation *sim;
    const SimClock *clock;
    SimProcess *process;
    SimProcess *kernel_process; // that runs the user's kernel: `process`, or a shadow
    void (*kernel)(void *self);
    HwComponent *component;
    // Stands in for a stream operation while the model shadows RTL. Gives a try's outcome.
    bool (*replay)(HwPort *port, void *word, bool *last, bool is_try, const char *where);
    HwPort *ports;
    size_t port_count;
    size_t master_count;
    const HwPort *waited_on; // what it is blocked on, if that is a stream
    const char *where;       // the source line that it is blocked at, or last polled from
    bool must_recapture;     // the model's firing has not made a blocking read yet
    bool wakes_at_once;      // it is blocked on one stream, and need not be woken at an edge
    bool woke_peer;          // it has woken such an instance, which may not have run yet
    bool dozing;             // it is blocked, and a register access must wake it
    bool is_crowded;         // many instances were made before it
    bool in_lockstep;        // its clock may change: see power.h
    bool waits_for_edges;    // of all its transfers: in lockstep, or if statistics may be read
    SimProbe stream_probe;
    HwRegisterFile registers;

    uint64_t arriving; // the cycle that it last waited for
    HwWorld *world;
    HwInstance *next;
    unsigned number; // in the order made

    const char *name;
    const HwType *type;
    const HwDesign *design; // NULL without glue
    bool free_running;

    HwComposite *parent;  // or NULL
    HwComposite *unit;    // the composite whose model of RTL holds it, or NULL
    uint64_t unit_offset; // of its register map there

    HwLevelKind level_kind;
    const HwLevel *level;
    void *level_state;
    bool opaque;        // foreign RTL: only its pins tell what it does
    bool interrupt_pin; // of RTL, or as announced in lockstep
    bool is_twin;       // only a model of the slave, which wakes nobody (cosim/exercise.h)
    void (*replay_exit)(HwInstance *instance, int status); // NULL if the RTL has no ap_exit

    HwMaster *masters;
    HwControl control;
    HwBell done_bell, interrupt_bell;
    bool plain_bus; // neither stalled nor driven pin by pin
    SimRandom bus_stalls;
    uint64_t accesses, bus_free;
    HwInstance *bus_keeper; // whose `bus_free` counts: the first of a composite, or itself
    HwShortcut shortcuts[HW_SHORTCUTS];

    HwMark mark;
    bool was_moved; // restored from the portable form
    HwRest rest;
    uint64_t changes; // of its input wires, and of registers that it shares with the host

    uint64_t power_losses;
    void *first_state;    // in lockstep: its struct before the run, less the base
    SimEvent *line_event; // in lockstep: the edge at which the interrupt line changes

    uint64_t launches, launch_cycles, begin_cycle;
    struct HwKernelUse *use; // for the profile
    SimProbe bus_probe, control_probe, memory_probe;
};

static inline HwInstance *hw_instance_of(HwTimed *timed)
{
    return (HwInstance *)timed;
}

static inline SimTime hw_instance_edge(const HwInstance *instance, uint64_t cycle)
{
    return sim_clock_edge(instance->clock, cycle);
}

// The same for an instance that is known not to be in lockstep.
static inline SimTime hw_instance_steady_edge(const HwInstance *instance, uint64_t cycle)
{
    return cycle * sim_clock_period(instance->clock);
}

// How many words have moved, over all its streams and channels.
static inline uint64_t hw_instance_words(const HwInstance *instance)
{
    uint64_t words = 0;
    for (size_t i = 0; i < instance->port_count; i++)
        words += instance->ports[i].ring.count;
    for (size_t i = 0; i < instance->master_count; i++)
        words += instance->masters[i].transfers;
    return words;
}

// A launch is under way, and someone should see its end.
static inline bool hw_instance_owes_done(const HwInstance *instance)
{
    return instance->control.start && !instance->control.auto_restart &&
           sim_clock_is_running(instance->clock);
}

void hw_prefetch_upcoming(const Simulation *sim);

static inline void hw_instance_will_block(const HwInstance *instance)
{
    if (instance->is_crowded)
        hw_prefetch_upcoming(instance->sim);
}

// Waits until the simulation's own time has reached `cycle`.
static inline void hw_instance_arrive(HwInstance *instance, uint64_t cycle)
{
    SimTime time = hw_instance_steady_edge(instance, cycle);
    if (UNLIKELY(instance->in_lockstep)) {
        instance->arriving = cycle;
        sim_wait_until_cycle(instance->clock, cycle);
    } else if (time > sim_now(instance->sim)) {
        instance->arriving = cycle;
        hw_instance_will_block(instance);
        hw_engine_wait_until(instance->sim, time);
    }
    instance->timed.quiet = 0;
}

// ---- pace.c ----

// The source line that it waits at, or NULL if that is not known.
static inline const char *hw_instance_where(const HwInstance *instance)
{
    const HwPort *port = instance->waited_on;
    return !instance->where && port && port->design ? port->design->where : instance->where;
}
// Blocks its process until woken or `deadline`, and gives the cycle that the simulation is then in.
uint64_t hw_instance_block(HwInstance *instance, uint64_t deadline);
// When its process blocks, any stream whose next transfer is unknown is to wake it, as is a
// register access. Clear `dozing` afterwards.
void hw_instance_start_dozing(HwInstance *instance);

// The steps of hw_timed_rest, for instances that must rest together. The first gives the period
// with which the kernel only repeats itself, or 0; the second says whether it still does.
uint64_t hw_rest_period(HwInstance *instance, uint64_t cycle, bool changed);
bool hw_rest_holds(const HwInstance *instance);
// The first cycle in which a try that has been failing would succeed.
uint64_t hw_rest_next_chance(HwInstance *instance);
// By how many cycles a kernel that began to rest in `cycle` moves on when it is `woken`.
static inline uint64_t hw_rest_skipped(uint64_t cycle, uint64_t woken, uint64_t period)
{
    return woken > cycle ? (woken - cycle - 1) / period * period : 0;
}
// Forgets the evidence up to `cycle`.
void hw_rest_restart(HwInstance *instance, uint64_t cycle);

// A launch's ends, for the counts and the probes. Finishing also updates the control registers.
void hw_instance_begin_launch(HwInstance *instance, uint64_t cycle);
void hw_instance_finish_launch(HwInstance *instance, uint64_t cycle);
// Ends the run, as the kernel has asked by exit or abort.
void hw_instance_end_run(const HwInstance *instance, int status);
// Announces a start, a done or a change of the interrupt line.
void hw_instance_announce(HwInstance *instance, HwTransferKind kind, uint64_t cycle,
                          uint32_t value);

// ---- model.c ----

// Runs the user's kernel once.
void hw_model_call(const HwInstance *instance);
// The kernel that is running has called exit or abort. Returns only if its hardware cannot.
void hw_model_exit(Simulation *sim, int status);

// ---- report.c ----

// Ends the program: a field that no table made has no simulation to fail. `where` may be NULL.
_Noreturn void hw_refuse_unlisted(const char *field, const char *owner, const char *entry,
                                  const char *where);

// A SimDescribeFn for a blocked instance.
void hw_instance_describe(const void *subject, FILE *out);
