// Clocks. A clock is arithmetic and schedules nothing, so an idle one is free. Edge 0 is at time 0,
// and cycle n lasts from edge n up to edge n + 1.
#pragma once

#include <hwkit/sim_run.h>

// Read it through the functions below, which are inline because models call them for every word.
typedef struct SimClock {
    Simulation *sim;
    const char *name;
    SimTime period;
} SimClock;

// `period` is at least 1 ps.
SimClock *sim_clock_new(Simulation *sim, const char *name, SimTime period);

// Blocks until the `cycles`th edge after now. With 0, until the edge at or after now.
void sim_wait_cycles(const SimClock *clock, uint64_t cycles);

static inline const char *sim_clock_name(const SimClock *clock)
{
    return clock->name;
}

static inline SimTime sim_clock_period(const SimClock *clock)
{
    return clock->period;
}

// The time of edge `cycle`.
static inline SimTime sim_clock_edge(const SimClock *clock, uint64_t cycle)
{
    return cycle * clock->period;
}

// The number of the last edge at or before `time`.
static inline uint64_t sim_clock_cycle_at(const SimClock *clock, SimTime time)
{
    return time / clock->period;
}

// The number of the first edge at or after `time`.
static inline uint64_t sim_clock_cycle_from(const SimClock *clock, SimTime time)
{
    return time / clock->period + (time % clock->period != 0);
}

// The current cycle.
static inline uint64_t sim_clock_cycle(const SimClock *clock)
{
    return sim_clock_cycle_at(clock, sim_now(clock->sim));
}

// The time of the first edge strictly after `time`.
static inline SimTime sim_clock_edge_after(const SimClock *clock, SimTime time)
{
    return sim_clock_edge(clock, sim_clock_cycle_at(clock, time) + 1);
}
