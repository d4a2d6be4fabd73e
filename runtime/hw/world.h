// All the hardware of one simulation: its settings, and when its work is over.
#pragma once

#include "hw/instance.h"

struct HwWorld {
    SimObj obj;
    HwSettings settings;
    HwInstance *first, *last;
    unsigned instance_count;
    bool cycle_exact; // some instance is timed or RTL

    unsigned bell_count;
    HwBell *due_bells;
    SimEvent *wake_event;
    struct HwDueLinks *due_links;

    // No instance runs ahead past a multiple of the quantum, so at each one all levels agree on
    // what has happened, and the progress limit ends them alike.
    SimTime quantum;
    SimTime slowest_period;
    SimTime checked_until;
    SimTime last_access; // other than a poll of a control register
    SimTime busy_until;  // of one long computation

    bool requires_connections;

    uint64_t compared; // values held against a model
    struct HwRecorder *recorder;
};

// Made on first use. NULL if memory ran out.
HwWorld *hw_world_of(Simulation *sim);
void hw_world_add(HwWorld *world, HwInstance *instance);
// Tells the `hwkit` program of a name that --level may use.
void hw_world_note_name(const HwWorld *world, const char *name);

// `clock`, if it is one of this simulation. Otherwise the run fails, and this gives a stand-in so
// that the caller can go on to sim_run.
const SimClock *hw_usable_clock(Simulation *sim, const char *owner, const SimClock *clock);

// An event of the hardware's, which neither keeps the run alive nor is in a checkpoint. NULL if
// memory ran out.
SimEvent *hw_daemon_event(Simulation *sim, const char *description, SimFn fn, void *arg,
                          int priority);

// sim_event_reschedule, or for SIM_NEVER sim_event_cancel.
static inline void hw_event_move(SimEvent *event, SimTime time)
{
    if (time == SIM_NEVER)
        sim_event_cancel(event);
    else
        sim_event_reschedule(event, time);
}

// The first multiple of the quantum after `time`.
static inline SimTime hw_world_barrier(const HwWorld *world, SimTime time)
{
    return (time / world->quantum + 1) * world->quantum;
}

// The first cycle of `instance` that it may not reach ahead of time, once it is at `time`.
uint64_t hw_world_barrier_cycle(const HwInstance *instance, SimTime time);

// The host polls a busy kernel. That keeps the run alive, so the limit is checked here too.
void hw_world_note_poll(HwWorld *world);

// ---- report.c ----

// Fails the run for each stream that is neither connected nor claimed by the host.
void hw_report_unconnected(const HwWorld *world);
// Reports a missing connection, and lets each level say what else it finds wrong with having come
// no further.
void hw_world_conclude(HwWorld *world);
// The run is out of work: reports unfinished launches, busy kernels and undelivered words.
void hw_report_leftovers(HwWorld *world);
void hw_report_no_progress(HwWorld *world);
// The time of the last word or done.
SimTime hw_instance_last_transfer(const HwInstance *instance);
// From start to done, summed over launches; for a free-running kernel, first transfer to last.
uint64_t hw_instance_cycles(const HwInstance *instance);
