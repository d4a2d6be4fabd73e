// The ways in which a process waits: for a time, for events, for another process, or to be woken.
#include "event.h"

#include <limits.h>

// ---- Time ----

static void describe_never(const void *subject, FILE *out)
{
    (void)subject;
    fputs("for a time that never comes", out);
}

static inline void queue_resumption(Simulation *sim, SimProcess *process, SimTime time)
{
    if (time != sim->queue.now || !agenda_add_now_quickly(sim, &process->entry))
        agenda_add(sim, &process->entry, time);
}

NOINLINE static void sleep_in_general(Simulation *sim, SimTime time)
{
    SimProcess *self = sim->current;
    if (!self) {
        sim__cannot_block(sim, NULL);
        return;
    }
    if (time == SIM_NEVER)
        process_note_wait(self, describe_never, NULL, NULL);
    else
        queue_resumption(sim, self, time);
    sim__suspend(sim, self);
}

static inline void sleep_until(Simulation *sim, SimTime time)
{
    SimProcess *self = sim->current;
    if (UNLIKELY(!self || time == SIM_NEVER))
        sleep_in_general(sim, time);
    else if (agenda_try_skip_to(sim, &self->entry, time))
        return;
    else if (agenda_add_quickly(sim, &self->entry, time))
        sim__suspend(sim, self);
    else
        sleep_in_general(sim, time);
}

void sim_wait(Simulation *sim, SimTime delay)
{
    sleep_until(sim, time_after(sim, delay));
}

COLD static SimTime refuse_the_past(Simulation *sim, const SimProcess *process, SimTime time)
{
    sim_fail(sim, "process '%s' cannot resume at %s, which is in the past",
             sim_process_name(process), sim_time_text(time).text);
    return sim->queue.now;
}

void sim_wait_until(Simulation *sim, SimTime time)
{
    if (UNLIKELY(time < sim->queue.now) && sim->current)
        time = refuse_the_past(sim, sim->current, time);
    sleep_until(sim, time);
}

// ---- Block and wake ----

void sim_block(Simulation *sim, SimDescribeFn describe, const void *subject, const char *where)
{
    SimProcess *self = sim->current;
    if (UNLIKELY(!self)) {
        sim__cannot_block(sim, where);
        return;
    }
    process_note_wait(self, describe, subject, where);
    self->wakeable = true;
    sim__suspend(sim, self);
}

void sim_block_until(Simulation *sim, SimTime deadline, SimDescribeFn describe, const void *subject,
                     const char *where)
{
    SimProcess *self = sim->current;
    if (self && deadline != SIM_NEVER) {
        if (UNLIKELY(deadline < sim->queue.now))
            deadline = refuse_the_past(sim, self, deadline);
        if (agenda_try_skip_to(sim, &self->entry, deadline))
            return;
        agenda_add(sim, &self->entry, deadline);
    }
    sim_block(sim, describe, subject, where);
}

// Has a suspended process resume at `time`, unless it is due by then already.
static inline void resume_by(Simulation *sim, SimProcess *process, SimTime time)
{
    if (UNLIKELY(queue_holds(&process->entry))) {
        if (process->entry.time <= time)
            return;
        agenda_remove(sim, &process->entry);
    }
    queue_resumption(sim, process, time);
}

void sim_wake(SimProcess *process)
{
    if (process->wakeable)
        resume_by(process->sim, process, process->sim->queue.now);
}

void sim_wake_at(SimProcess *process, SimTime time)
{
    Simulation *sim = process->sim;
    if (!process->wakeable || time == SIM_NEVER)
        return;
    if (UNLIKELY(time < sim->queue.now))
        time = refuse_the_past(sim, process, time);
    resume_by(sim, process, time);
}

// ---- Lines ----

static void choice_close(Choice *choice)
{
    for (size_t i = 0; i < choice->count; i++)
        list_remove(&choice->waiters[i].link);
    choice->process->choice = NULL;
}

// The waiters already stand in their lines.
static bool choice_wait(Simulation *sim, Choice *choice, SimTime timeout)
{
    SimProcess *self = choice->process;
    SimTime deadline = time_after(sim, timeout);
    if (deadline != SIM_NEVER)
        agenda_add(sim, &self->entry, deadline);
    self->choice = choice;
    sim__suspend(sim, self);
    if (!choice->served)
        choice_close(choice);
    return choice->served != NULL;
}

bool sim__line_serve(Simulation *sim, Waiter *first)
{
    Choice *choice = first->choice;
    if (choice) {
        choice->served = first;
        choice_close(choice);
    } else {
        list_remove(&first->link);
    }
    resume_by(sim, choice ? choice->process : plain_waiter_process(first), sim->queue.now);
    return true;
}

void sim__line_serve_several(Simulation *sim, Link *line)
{
    while (!list_empty(line))
        line_serve_first(sim, line);
}

bool sim__line_wait_for(Simulation *sim, SimProcess *self, Link *line, void *item, SimTime timeout)
{
    Waiter waiter = {.item = item};
    Choice choice = {.process = self, .waiters = &waiter, .count = 1};
    waiter.choice = &choice;
    list_append(line, &waiter.link);
    return choice_wait(sim, &choice, timeout);
}

void sim__wait_abandon(SimProcess *process)
{
    bool queued = queue_holds(&process->entry);
    if (queued)
        agenda_remove(process->sim, &process->entry);
    if (process->choice)
        choice_close((Choice *)process->choice);
    else if (process->awaits_edge ||
             (!queued && !process->wakeable && process->describe != describe_never))
        list_remove(&process->plain_waiter.link);
}

bool sim__line_can_go(Simulation *sim, const Link *line, const char *kind, const char *name)
{
    if (list_empty(line))
        return true;
    if (sim->phase != RUN_OVER)
        sim_fail(sim, "%s '%s' was freed while a process waits on it", kind, name);
    return false;
}

// ---- Events ----

static void describe_event(const void *subject, FILE *out)
{
    fprintf(out, "for event '%s'", sim_event_description(subject));
}

static void describe_any(const void *subject, FILE *out)
{
    enum { SHOWN = 8 };
    const Choice *choice = subject;
    size_t count = choice->count;
    fputs(count == 0 ? "for no event" : count == 1 ? "for event" : "for any of the events", out);
    for (size_t i = 0; i < count && i < SHOWN; i++)
        fprintf(out, "%s '%s'", i ? "," : "", sim_event_description(choice->waiters[i].item));
    if (count > SHOWN)
        fprintf(out, " and %zu more", count - SHOWN);
}

void sim_wait_event_from(Simulation *sim, SimEvent *event, const char *where)
{
    SimProcess *self = sim->current;
    if (UNLIKELY(!self)) {
        sim__cannot_block(sim, where);
        return;
    }
    process_note_wait(self, describe_event, event, where);
    line_wait(sim, self, &event->waiters, NULL, SIM_NEVER);
}

int sim_wait_any_from(Simulation *sim, SimEvent *const *events, size_t count, SimTime timeout,
                      const char *where)
{
    SimProcess *self = sim->current;
    if (!self) {
        sim__cannot_block(sim, where);
        return SIM_TIMED_OUT;
    }
    if (count > INT_MAX) {
        sim_fail_at(sim, 1, where, "cannot wait for %zu events at once", count);
        return SIM_TIMED_OUT;
    }
    enum { FEW = 8 };
    Waiter few[FEW];
    Waiter *waiters = count <= FEW ? few : sim_alloc(sim, count * sizeof *waiters);
    if (!waiters)
        return SIM_TIMED_OUT;
    Choice choice = {.process = self, .waiters = waiters, .count = count};
    for (size_t i = 0; i < count; i++) {
        waiters[i] = (Waiter){.item = events[i], .choice = &choice};
        list_append(&events[i]->waiters, &waiters[i].link);
    }
    process_note_wait(self, describe_any, &choice, where);
    int index = choice_wait(sim, &choice, timeout) ? (int)(choice.served - waiters) : SIM_TIMED_OUT;
    if (waiters != few)
        sim_dealloc(waiters);
    return index;
}

// ---- Processes ----

static void describe_join(const void *subject, FILE *out)
{
    fprintf(out, "for process '%s' to return", sim_process_name(subject));
}

bool sim_join_from(Simulation *sim, SimProcess *process, SimTime timeout, const char *where)
{
    SimProcess *self = sim->current;
    if (!self)
        return sim__cannot_block(sim, where);
    if (process->done)
        return true;
    process_note_wait(self, describe_join, process, where);
    return line_wait(sim, self, &process->joiners, NULL, timeout);
}
