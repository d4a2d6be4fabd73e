#include "hw/bell.h"

#include "hw/world.h"

void hw_bell_init(HwBell *bell, HwWorld *world)
{
    *bell = (HwBell){.world = world, .number = world->bell_count++};
}

static void wake_waiters(const HwBell *bell, SimTime time)
{
    for (const HwBellWaiter *waiter = bell->waiters; waiter; waiter = waiter->next)
        sim_wake_at(waiter->process, time);
}

static void wake_due_bells(Simulation *sim, void *arg)
{
    HwWorld *world = arg;
    for (HwBell *bell = world->due_bells; bell; bell = bell->next_due) {
        bell->due = false;
        wake_waiters(bell, sim_now(sim));
    }
    world->due_bells = NULL;
}

static void schedule(Simulation *sim, SimEvent **event, SimFn fn, void *arg, int priority,
                     SimTime time)
{
    if (!*event) {
        *event = sim_event_new(sim, "wake-up from hardware", fn, arg);
        if (!*event)
            return;
        sim_event_set_priority(*event, priority);
        sim_event_set_transient(*event);
    }
    hw_event_move(*event, time);
}

static void fall_due(Simulation *sim, void *arg)
{
    HwBell *bell = arg;
    HwWorld *world = bell->world;
    if (bell->due)
        return;
    HwBell **link = &world->due_bells;
    while (*link && (*link)->number < bell->number)
        link = &(*link)->next_due;
    bell->due = true;
    bell->next_due = *link;
    *link = bell;
    schedule(sim, &world->wake_event, wake_due_bells, world, HW_PRIORITY_WAKE, sim_now(sim));
}

void hw_bell_ring(HwBell *bell, SimTime time)
{
    bell->time = time;
    if (bell->listener)
        sim_event_reschedule(bell->listener, time);
    if (bell->world->cycle_exact)
        schedule(bell->world->obj.sim, &bell->event, fall_due, bell, HW_PRIORITY_RING, time);
    else
        wake_waiters(bell, time);
}

void hw_bell_silence(HwBell *bell)
{
    bell->time = 0;
    if (bell->event)
        sim_event_cancel(bell->event);
    if (bell->listener)
        sim_event_cancel(bell->listener);
}

void hw_bell_block(HwBell *bell, HwBellWaiter *self, SimDescribeFn describe, const void *subject,
                   const char *where)
{
    Simulation *sim = bell->world->obj.sim;
    *self = (HwBellWaiter){hw_engine_self(sim), NULL};
    HwBellWaiter **link = &bell->waiters;
    while (*link)
        link = &(*link)->next;
    *link = self;
    if (!bell->world->cycle_exact && bell->time > sim_now(sim))
        sim_block_until(sim, bell->time, describe, subject, where);
    else
        sim_block(sim, describe, subject, where);
}

bool hw_bell_leave(HwBell *bell, const HwBellWaiter *self)
{
    HwBellWaiter **link = &bell->waiters;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    return !sim_failed(bell->world->obj.sim);
}

void hw_bell_checkpoint(HwBell *bell, SimArchive *archive, const char *name)
{
    SIM_ARCHIVE_AS(archive, name, bell->time);
    if (sim_archive_loading(archive) && bell->time && bell->time >= sim_now(bell->world->obj.sim))
        hw_bell_ring(bell, bell->time);
}
