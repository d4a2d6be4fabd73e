// Clock domains. A clock is arithmetic and schedules nothing, so an idle one is free. Edge 0 is at
// time 0, and cycle n lasts from edge n up to edge n + 1.
//
// A change never moves an edge that has happened. So conversions are exact for the past, and for
// the future they say what will be if nothing more changes: keep a cycle's number, not its time.
#pragma once

#include <hwkit/sim_object.h>

// Read it through the functions below, which are inline because models call them for every word.
typedef struct SimClock {
    SimObj obj;
    SimTime period;
    bool is_steady; // edge n is at n periods, for every n
} SimClock;

// A source clock. `period` is at least 1 ps.
SimClock *sim_clock_new(Simulation *sim, const char *name, SimTime period);
// Every `divider`th edge of `parent`, whose changes and voltage it follows.
SimClock *sim_clock_new_derived(const SimClock *parent, const char *name, uint64_t divider);

// For a source clock. The new period counts from the first edge at or after now.
void sim_clock_set_period(SimClock *clock, SimTime period);

// Whether this program calls anything that changes a period or a power state. If it does not, code
// may compute edges ahead of time.
bool sim_clocks_may_change(void);

// These block until an edge, whenever that turns out to be.
// The `cycles`th edge after now. With 0, the edge at or after now.
void sim_wait_cycles(const SimClock *clock, uint64_t cycles);
// Edge `cycle`. If that has happened, it returns at once.
void sim_wait_until_cycle(const SimClock *clock, uint64_t cycle);

// False while it is the clock of an object that is not on, or comes from such a clock.
bool sim_clock_is_running(const SimClock *clock);
// For an object's own clock, the one given to sim_obj_set_clock. Otherwise `clock` itself.
const SimClock *sim_clock_domain(const SimClock *clock);

// What the conversions call for a clock that is not steady; not for direct use.
SimTime sim_clock_find_edge(const SimClock *clock, uint64_t cycle) __attribute__((pure, cold));
uint64_t sim_clock_find_cycle(const SimClock *clock, SimTime time) __attribute__((pure, cold));

static inline const char *sim_clock_name(const SimClock *clock)
{
    return sim_clock_domain(clock)->obj.name;
}

// The latest that was set, also while the clock is stopped.
static inline SimTime sim_clock_period(const SimClock *clock)
{
    return clock->period;
}

// The time of edge `cycle`; SIM_NEVER if the clock has stopped before it.
static inline SimTime sim_clock_edge(const SimClock *clock, uint64_t cycle)
{
    return clock->is_steady ? cycle * clock->period : sim_clock_find_edge(clock, cycle);
}

// The number of the last edge at or before `time`.
static inline uint64_t sim_clock_cycle_at(const SimClock *clock, SimTime time)
{
    return clock->is_steady ? time / clock->period : sim_clock_find_cycle(clock, time);
}

// The number of the first edge at or after `time`.
static inline uint64_t sim_clock_cycle_from(const SimClock *clock, SimTime time)
{
    return time ? sim_clock_cycle_at(clock, time - 1) + 1 : 0;
}

// The current cycle.
static inline uint64_t sim_clock_cycle(const SimClock *clock)
{
    return sim_clock_cycle_at(clock, sim_now(clock->obj.sim));
}

// The time of the first edge strictly after `time`.
static inline SimTime sim_clock_edge_after(const SimClock *clock, SimTime time)
{
    return sim_clock_edge(clock, sim_clock_cycle_at(clock, time) + 1);
}

// ---- Clocked objects ----

// Puts an object in a clock domain, once. Components and crossbars are in one from the start.
void sim_obj_set_clock(SimObj *obj, const SimClock *clock);

// The object's own clock: the edges of its domain that come while it is on. NULL if it has none.
static inline const SimClock *sim_obj_clock(const SimObj *obj)
{
    return obj->clock;
}

// 0 if it has no clock.
static inline SimTime sim_obj_period(const SimObj *obj)
{
    return obj->clock ? sim_clock_period(obj->clock) : 0;
}
