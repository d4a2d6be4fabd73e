// Inline forms of the engine's calls that every register access and launch makes.
#pragma once

#include "sim/process.h"

static inline SimTime hw_engine_now(const Simulation *sim)
{
    return sim->queue.now;
}

static inline SimProcess *hw_engine_self(const Simulation *sim)
{
    return sim->current;
}

// Changes the priority of the running process, whose entry is never queued.
static inline void hw_engine_set_priority(SimProcess *self, int priority)
{
    self->entry.priority = (int8_t)priority;
}

// For a process, and a time that is not in the past.
static inline void hw_engine_wait_until(Simulation *sim, SimTime time)
{
    if (UNLIKELY(!agenda_try_skip_to(sim, &sim->current->entry, time)))
        sim_wait_until(sim, time);
}
