// The run loop. It runs a batch of entries, until the agenda gives none, then decides why that was:
// a limit, a pause, an observation, only daemons left, a deadlock, or the end of the work.
//
// Stepping, shuffling, tracing, progress and Ctrl-C all work by ending the batch early, so that
// they cost a run that uses none of them nothing.
#include "run.h"

#include "event.h"
#include "result.h"

typedef struct {
    Link link;
    union {
        SimIdleFn idle;
        SimFn end;
    };
    void *arg;
} Hook;

// A stretch of time steps in which only daemons ran, and only because ordinary processes wait.
typedef struct {
    uint64_t steps;
    uint64_t foreground_added; // the simulation's count when it began
} Stall;

// ---- Batches ----

// Runs `entry`, then the others that the batch has room for.
static void run_entries(Simulation *sim, QueueEntry *entry)
{
    while (entry) {
        if (entry->kind == ENTRY_EVENT) {
            event_run(sim, entry);
            entry = agenda_take(sim);
        } else if (UNLIKELY(entry->kind == ENTRY_SQUASHED)) {
            entry->kind = ENTRY_EVENT;
            entry = agenda_take(sim);
        } else {
            sim->scheduler.handed_back = NULL;
            sim__process_run(sim, entry);
            entry = sim->scheduler.handed_back ? sim->scheduler.handed_back : agenda_take(sim);
        }
    }
}

void sim__stop_at(Simulation *sim, SimStopReason reason, int code, const char *cause)
{
    sim_dealloc((void *)sim->stop.cause);
    sim->stop =
        (SimStop){reason, .code = code, .cause = cause ? sim_format(sim, "%s", cause) : NULL};
    end_batch(sim);
}

static void announce(Simulation *sim, QueueEntry *entry)
{
    static const char *const verbs[] = {[ENTRY_EVENT] = "run",
                                        [ENTRY_START] = "start",
                                        [ENTRY_RESUME] = "resume",
                                        [ENTRY_SQUASHED] = "squash"};
    const char *name = entry->kind == ENTRY_START || entry->kind == ENTRY_RESUME
                           ? sim_process_name(CONTAINER_OF(entry, SimProcess, entry))
                           : sim_event_description(CONTAINER_OF(entry, SimEvent, entry));
    SIM_LOG(&sim->event_probe, "%s '%s' (priority %d)", verbs[entry->kind], name, entry->priority);
    if (sim->is_stepping)
        sim__stop_at(sim, SIM_STOP_STEP, 0, name);
}

// Takes an entry as a batch by itself.
static QueueEntry *take_singly(Simulation *sim)
{
    if (sim->shuffle.seed) // a latecomer's process may be drawn before the event that prepares it
        sim__objects_prepare(sim, PHASE_PRE_SIM);
    QueueEntry *entry = agenda_stopped(sim) ? NULL : queue_pop(&sim->queue, agenda_horizon(sim));
    if (!entry)
        return NULL;
    if (sim->shuffle.seed)
        entry = sim__shuffle_ties(sim, entry);
    agenda_count(sim, entry);
    end_batch(sim);
    announce(sim, entry);
    return entry;
}

static bool goes_on(const Simulation *sim)
{
    return sim->end == SIM_END_NONE && sim->stop.reason == SIM_STOP_TIME;
}

static void run_batch(Simulation *sim)
{
    uint64_t most = sim__progress_check(sim);
    uint64_t left = sim->event_limit > sim->events_run ? sim->event_limit - sim->events_run : 0;
    sim->stop_after_events = sim->events_run + (most < left ? most : left);
    sim__interrupt_check(sim); // after that store, which would undo the handler's
    bool singly = sim->is_stepping || sim->shuffle.seed || sim_probe_active(&sim->event_probe);
    run_entries(sim, singly ? take_singly(sim) : agenda_take(sim));
}

// ---- Between batches ----

// The first time at which the run does not simply go on.
static SimTime bound(const Simulation *sim)
{
    return earlier(sim->pause_at, sim->time_limit);
}

void sim__set_horizon(Simulation *sim)
{
    sim->stop_after_time = earlier(bound(sim), sim__next_observation(sim));
    sim->daemons_until = sim->pause_at != SIM_NEVER
                             ? sim->stop_after_time
                             : earlier(sim->daemons_goal, sim->stop_after_time);
}

// Gives the latest time that a hook asks daemons to run until.
static SimTime ask_idle_hooks(Simulation *sim)
{
    // What sim_next_time tells them must not depend on how the run is being watched.
    sim->stop_after_time = bound(sim);
    sim->stop_after_events = sim->event_limit;
    SimTime until = 0;
    for (Link *link = sim->idle_hooks.next; link != &sim->idle_hooks; link = link->next) {
        const Hook *hook = CONTAINER_OF(link, Hook, link);
        until = later(until, hook->idle(sim, hook->arg));
    }
    return until;
}

static void reach_time_limit(Simulation *sim)
{
    sim__queue_advance(&sim->queue, later(sim->queue.now, sim->time_limit));
    sim__report_limit(sim, SIM_END_TIME_LIMIT);
}

// Only daemons are pending, if anything is, and none of them now. Lets some run, or ends the run.
static void decide_when_idle(Simulation *sim, Stall *stall)
{
    SimTime until = ask_idle_hooks(sim);
    SimTime next = sim__queue_next_time(&sim->queue);
    if (!goes_on(sim) || agenda_has_foreground(sim) || next == sim->queue.now)
        return;

    bool asked = until > sim->queue.now;
    if (asked || stall->foreground_added != sim->foreground_added)
        *stall = (Stall){.foreground_added = sim->foreground_added};

    if (sim->ordinary_processes == 0 && (!asked || next == SIM_NEVER))
        sim__end_run(sim, SIM_END_NO_WORK, 0, "");
    else if (next == SIM_NEVER)
        sim__report_deadlock(sim, 0);
    else if (!asked && stall->steps++ >= sim->stall_limit)
        sim__report_deadlock(sim, sim->stall_limit);
    else if (next > sim->time_limit)
        reach_time_limit(sim);
    else
        sim->daemons_goal = earlier(later(until, next), sim->time_limit);
}

// Returns when the run has ended or is to pause.
static void run_loop(Simulation *sim)
{
    Stall stall = {0};
    while (goes_on(sim)) {
        run_batch(sim);
        if (!goes_on(sim))
            return;
        SimTime next = sim__queue_next_time(&sim->queue), look = sim__next_observation(sim);
        bool is_idle = sim->pause_at == SIM_NEVER && !agenda_has_foreground(sim) &&
                       (next == SIM_NEVER || next > sim->daemons_goal);
        if (next != SIM_NEVER && next <= later(agenda_horizon(sim), sim->queue.now)) {
            if (sim->events_run >= sim->event_limit)
                sim__report_limit(sim, SIM_END_EVENT_LIMIT);
        } else if (is_idle) {
            decide_when_idle(sim, &stall);
            sim__set_horizon(sim);
        } else if (look < next && look <= bound(sim)) {
            sim__observe_next(sim);
        } else if (sim->pause_at > sim->time_limit) {
            reach_time_limit(sim);
        } else {
            sim__queue_advance(&sim->queue, sim->pause_at);
            return;
        }
    }
}

// ---- Legs of a run ----

static void finish_run(Simulation *sim)
{
    sim->phase = RUN_OVER;
    sim__objects_finish(sim);
    bool cleaned = sim_failed(sim);
    if (cleaned)
        sim__objects_clean_up(sim);
    for (Link *link = sim->end_hooks.next; link != &sim->end_hooks; link = link->next) {
        const Hook *hook = CONTAINER_OF(link, Hook, link);
        hook->end(sim, hook->arg);
    }
    sim__outputs_close(sim);
    sim__interrupt_forget(&sim->stop_after_events);
    if (!cleaned && sim_failed(sim))
        sim__objects_clean_up(sim);
    sim_result_add("end_time_ps", sim->queue.now);
}

static bool may_run(Simulation *sim, SimTime time)
{
    if (sim->phase == RUN_RUNNING)
        sim_fail(sim, "a simulation cannot be run from inside its own run");
    else if (sim->phase == RUN_OVER && !sim_failed(sim) && sim->end == SIM_END_NO_WORK &&
             agenda_has_foreground(sim))
        sim_fail(sim, "work was added after the run had ended; pause with sim_run_until instead");
    else if (sim->phase == RUN_PAUSED && time < sim->queue.now)
        sim_fail(sim, "cannot run until %s, which is in the past", sim_time_text(time).text);
    return sim->phase == RUN_NEW || sim->phase == RUN_PAUSED;
}

// Runs up to `time`, or to whatever else stops the run first.
static void run_leg(Simulation *sim, SimTime time, bool pauses_at_exit, bool is_stepping)
{
    if (!may_run(sim, time))
        return;
    bool is_first = sim->phase == RUN_NEW;
    if (is_first) {
        sim_result_add("runs", 1);
        sim__interrupt_watch(&sim->stop_after_events);
    }
    sim__stop_at(sim, SIM_STOP_TIME, 0, NULL);
    sim->phase = RUN_RUNNING;
    sim->pause_at = time;
    sim->pauses_at_exit = pauses_at_exit;
    sim->is_stepping = is_stepping;
    sim__set_horizon(sim);

    OverrunWatch watch = sim__overrun_watch_begin(sim);
    sim__objects_prepare(sim, PHASE_PRE_SIM);
    sim__checkpoints_begin_run(sim);
    sim__observations_skip_past(sim);
    if (is_first)
        sim__progress_begin(sim);
    if (time != SIM_NEVER)
        sim__expect_observer(sim);
    run_loop(sim);
    sim__overrun_watch_end(watch);

    sim->phase = RUN_PAUSED;
    sim->pause_at = SIM_NEVER;
    sim__set_horizon(sim);
    if (sim->end != SIM_END_NONE) {
        finish_run(sim);
    } else {
        sim->stop_after_events = sim->event_limit;
        sim__eventlog_flush(sim);
    }
}

static SimStop last_stop(const Simulation *sim)
{
    SimStop stop = sim->stop;
    if (sim->end != SIM_END_NONE)
        stop = (SimStop){SIM_STOP_ENDED, .code = sim->status,
                         .cause = sim->end == SIM_END_NO_WORK ? "no work left" : sim->cause};
    stop.time = sim->queue.now;
    if (!stop.cause)
        stop.cause = stop.reason == SIM_STOP_TIME ? "time reached" : "";
    return stop;
}

SimStop sim_simulate(Simulation *sim, SimTime until)
{
    run_leg(sim, until, true, false);
    return last_stop(sim);
}

SimStop sim_step(Simulation *sim)
{
    run_leg(sim, SIM_NEVER, true, true);
    return last_stop(sim);
}

int sim_finish(Simulation *sim)
{
    if (sim->phase == RUN_NEW || sim->phase == RUN_PAUSED) {
        bool at_exit = sim->stop.reason == SIM_STOP_EXIT;
        sim__interrupt_check(sim);
        sim__exit(sim, sim->stop.code, at_exit ? sim->stop.cause : "finished while paused");
    }
    return sim_run(sim);
}

int sim_run_until(Simulation *sim, SimTime time)
{
    run_leg(sim, time, false, false);
    return sim->status;
}

int sim_run(Simulation *sim)
{
    return sim_run_until(sim, SIM_NEVER);
}

SimTime sim_last_work_time(const Simulation *sim)
{
    return sim->last_work_time;
}

void sim_set_end_time(Simulation *sim, SimTime time)
{
    if (sim->phase != RUN_OVER) {
        sim_fail(sim, "the end time can be set only once the run has ended");
        return;
    }
    // The queue's order rests on its time, so it is emptied first.
    for (QueueEntry *entry; (entry = queue_pop(&sim->queue, SIM_NEVER));)
        sim->foreground_removed += !entry->daemon;
    sim->queue.now = time;
    sim__stats_undo_from(sim, time);
}

SimTime sim_next_time(const Simulation *sim)
{
    if (agenda_stopped(sim))
        return sim->queue.now;
    return earlier(sim__queue_next_time_bound(&sim->queue),
                   later(sim->stop_after_time, sim->queue.now));
}

void sim_set_time_limit(Simulation *sim, SimTime time)
{
    sim->time_limit = time;
    sim__set_horizon(sim);
}

void sim_set_event_limit(Simulation *sim, uint64_t events)
{
    sim->event_limit = events;
    if (events < sim->stop_after_events)
        sim->stop_after_events = events;
}

void sim_set_stall_limit(Simulation *sim, uint64_t steps)
{
    sim->stall_limit = steps;
}

uint64_t sim_event_count(const Simulation *sim)
{
    return sim->events_run;
}

static void add_hook(Simulation *sim, Link *hooks, Hook contents)
{
    Hook *hook = sim_alloc(sim, sizeof *hook);
    if (hook) {
        *hook = contents;
        list_append(hooks, &hook->link);
    }
}

void sim_on_idle(Simulation *sim, SimIdleFn fn, void *arg)
{
    add_hook(sim, &sim->idle_hooks, (Hook){.idle = fn, .arg = arg});
}

void sim_on_end(Simulation *sim, SimFn fn, void *arg)
{
    add_hook(sim, &sim->end_hooks, (Hook){.end = fn, .arg = arg});
}
