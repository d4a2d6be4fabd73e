// Inline forms of the engine's calls that every register access and launch makes.
#pragma once

#include "sim/event.h"

static inline SimProcess *hw_engine_self(const Simulation *sim)
{
    return sim->current;
}

// The process that is `places` behind the next to run in this instant, if that is cheaply known.
static inline const SimProcess *hw_engine_upcoming(const Simulation *sim, unsigned places)
{
    const Queue *queue = &sim->queue;
    const Link *due = queue->used_words & QUEUE_LEVEL_0_WORDS
                          ? &queue->buckets[queue_first_bucket(queue)].entries
                          : &queue->due;
    Link *link = due->next;
    for (; places > 0 && link != due; places--)
        link = link->next;
    return link != due && queue_entry_of(link)->kind == ENTRY_RESUME
               ? CONTAINER_OF(link, SimProcess, entry.link)
               : NULL;
}

// Changes the priority of the running process, whose entry is never queued.
static inline void hw_engine_set_priority(SimProcess *self, int priority)
{
    self->entry.priority = (int8_t)priority;
}

// The running process is about to do what cannot be done again, so SIM_SAFE_WAIT ends here.
static inline void hw_engine_leave_safety(const Simulation *sim)
{
    sim->current->resumable.stand = STAND_UNSAFE;
}

// For a process, and a time that is not in the past.
static inline void hw_engine_wait_until(Simulation *sim, SimTime time)
{
    if (UNLIKELY(!agenda_try_skip_to(sim, &sim->current->entry, time)))
        sim_wait_until(sim, time);
}

// Leaves the events of this one's priority out of a shuffle.
static inline void hw_engine_keep_order(SimEvent *event)
{
    event->entry.keeps_order = true;
}
