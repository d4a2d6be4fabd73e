// Waiting for a moment at which everything can be saved. While a request is due, the simulation is
// looked at after each instant and at each safe point. Nothing is held back, so a run that takes a
// checkpoint is the same as one that does not.
#include "archive.h"
#include "event.h"
#include "run.h"

typedef struct {
    Link link;
    const char *path;   // NULL only to drain
    SimProcess *caller; // or NULL
    SimTime time;
    bool found_testbench; // running, when it fell due
} Request;

// ---- Whether it is drained ----

static bool note_obstacle(Simulation *sim, const char *name, const char *reason)
{
    sim->checkpoints.obstacle = name;
    sim->checkpoints.reason = reason;
    return !reason;
}

static bool object_is_ready(SimObj *obj)
{
    const char *reason = obj->ops->drain ? obj->ops->drain(obj) : NULL;
    if (reason)
        obj->sim->checkpoints.last_obstacle = obj;
    return note_obstacle(obj->sim, obj->name, reason);
}

static bool process_is_ready(const SimProcess *process)
{
    const Resumable *resumable = &process->resumable;
    if ((resumable->needs_no_point && resumable->stand == STAND_UNSAFE) ||
        process->entry.kind == ENTRY_START)
        return true;
    // What a line has handed to a process, such as a store's item, is on its stack.
    bool is_served = queue_holds(&process->entry) &&
                     process->entry.time == process->sim->queue.now && process->describe &&
                     !process->wakeable && !process->awaits_edge;
    return resumable->stand == STAND_IN_WAIT ? !is_served : resumable->stand != STAND_UNSAFE;
}

static bool is_drained(Simulation *sim)
{
    SimObj *suspect = sim->checkpoints.last_obstacle;
    if (suspect && !object_is_ready(suspect))
        return false;
    for (SimObj *obj = sim->first_object; obj; obj = obj->next)
        if (!(obj == sim->awaiting[PHASE_PRE_SIM] ? note_obstacle(sim, obj->name, "is starting up")
                                                  : object_is_ready(obj)))
            return false;
    for (Link *link = sim->processes.next; link != &sim->processes; link = link->next) {
        const SimProcess *process = CONTAINER_OF(link, SimProcess, link);
        if (!process_is_ready(process)) {
            sim->checkpoints.last_obstacle = NULL;
            note_obstacle(sim, sim_process_name(process), NULL);
            return false;
        }
    }
    return true;
}

static void refuse(Simulation *sim)
{
    const Checkpoints *checkpoints = &sim->checkpoints;
    if (checkpoints->reason)
        sim_fail(sim, "cannot drain for a checkpoint: %s %s", checkpoints->obstacle,
                 checkpoints->reason);
    else
        sim_fail(sim,
                 "cannot drain for a checkpoint: process '%s' is not at a safe point\n"
                 "  hint: see SIM_RESUME, sim_safe_point and SIM_SAFE_WAIT",
                 checkpoints->obstacle);
}

// ---- Requests ----

void sim_expect_checkpoints(Simulation *sim)
{
    sim->checkpoints.expected = true;
}

bool sim_draining(const Simulation *sim)
{
    return sim->checkpoints.main_waits || !list_empty(&sim->checkpoints.due_requests);
}

static void serve_requests(Simulation *sim)
{
    Link *due = &sim->checkpoints.due_requests;
    while (!list_empty(due) && !sim_failed(sim)) {
        Request *request = CONTAINER_OF(list_pop(due), Request, link);
        if (request->path && !sim->ordinary_processes && request->found_testbench &&
            !request->caller)
            sim_warn(sim,
                     "the checkpoint '%s' was asked for at %s, and the testbench has ended before "
                     "it could be taken\n  hint: give the testbench safe points",
                     request->path, sim_time_text(request->time).text);
        if (request->path)
            sim__checkpoint_save(sim, request->path);
        if (request->caller)
            sim_wake(request->caller);
        sim_dealloc(request);
    }
}

static void watch(Simulation *sim, void *arg)
{
    (void)arg;
    Link *due = &sim->checkpoints.due_requests;
    if (list_empty(due))
        return;
    SimTime next = sim__queue_next_time(&sim->queue);
    if (is_drained(sim))
        serve_requests(sim);
    else if (next != SIM_NEVER)
        sim_event_schedule(sim->checkpoints.watch, next);
    else if (CONTAINER_OF(due->previous, Request, link)->caller)
        refuse(sim);
}

static void report_unserved(Simulation *sim, void *arg)
{
    (void)arg;
    Checkpoints *checkpoints = &sim->checkpoints;
    if (sim->end == SIM_END_FAILURE)
        return;
    if (!list_empty(&checkpoints->due_requests) && !is_drained(sim))
        refuse(sim);
    else if (!sim_failed(sim) && !list_empty(&checkpoints->due_requests))
        serve_requests(sim);
    else if (!sim_failed(sim) && !list_empty(&checkpoints->requests))
        sim_fail(sim, "the run has ended before the time of the checkpoint '%s'",
                 CONTAINER_OF(checkpoints->requests.next, Request, link)->path);
}

static bool make_watch(Simulation *sim)
{
    SimEvent *event = sim->checkpoints.watch = sim_event_new(sim, "drain", watch, NULL);
    if (!event)
        return false;
    sim_event_set_priority(event, SIM_PRIORITY_MAX);
    sim_event_set_daemon(event, true);
    sim_event_set_transient(event);
    sim_on_end(sim, report_unserved, NULL);
    return true;
}

static Request *request_new(Simulation *sim, const char *path, SimTime time)
{
    Checkpoints *checkpoints = &sim->checkpoints;
    checkpoints->expected = true;
    Request *request =
        checkpoints->watch || make_watch(sim) ? sim__alloc_named(sim, sizeof *request, path) : NULL;
    if (request) {
        *request = (Request){.path = path ? (const char *)(request + 1) : NULL, .time = time};
        list_append(&checkpoints->requests, &request->link);
    }
    return request;
}

// Makes due the requests up to `time`, which is now or the next instant.
static void fall_due(Simulation *sim, SimTime time)
{
    Checkpoints *checkpoints = &sim->checkpoints;
    for (Link *link = checkpoints->requests.next, *next; link != &checkpoints->requests;
         link = next) {
        next = link->next;
        if (CONTAINER_OF(link, Request, link)->time <= time) {
            CONTAINER_OF(link, Request, link)->found_testbench = sim->ordinary_processes > 0;
            list_remove(link);
            list_append(&checkpoints->due_requests, link);
        }
    }
    if (!list_empty(&checkpoints->due_requests))
        sim_event_reschedule(checkpoints->watch, time);
}

static void look_ahead(Simulation *sim, void *arg)
{
    (void)arg;
    fall_due(sim, sim->queue.now + 1);
}

void sim__checkpoint_at(Simulation *sim, SimTime time, const char *path)
{
    if (!request_new(sim, path, time))
        return;
    if (time > sim->queue.now)
        sim__observe(sim, time - 1, 0, look_ahead, NULL);
    else
        fall_due(sim, sim->queue.now);
}

static void describe_drain(const void *subject, FILE *out)
{
    (void)subject;
    fputs("for the simulation to drain", out);
}

static void drain_in_process(Simulation *sim, const char *path)
{
    Request *request = request_new(sim, path, sim->queue.now);
    if (!request)
        return;
    SimProcess *self = request->caller = sim->current;
    self->resumable.stand = STAND_IN_DRAIN;
    fall_due(sim, sim->queue.now);
    if (is_drained(sim))
        serve_requests(sim);
    while (!list_empty(&sim->checkpoints.due_requests) && !sim_failed(sim))
        sim_block(sim, describe_drain, NULL, NULL);
    self->resumable.stand = STAND_UNSAFE;
}

// Runs instant by instant, until a safe point, an exit or the lack of anything to run stops it.
static void drain_from_main(Simulation *sim, const char *path)
{
    Checkpoints *checkpoints = &sim->checkpoints;
    checkpoints->expected = checkpoints->main_waits = true;
    uint64_t events_before = sim->events_run;
    bool goes_on =
        sim->phase != RUN_NEW ||
        (sim_instantiate(sim) && sim_simulate(sim, sim_now(sim)).reason == SIM_STOP_TIME);
    for (uint64_t idle_steps = 0; goes_on && idle_steps < sim->stall_limit && !is_drained(sim);) {
        SimTime next = sim__queue_next_time(&sim->queue);
        goes_on = next != SIM_NEVER && sim_simulate(sim, next).reason == SIM_STOP_TIME;
        idle_steps = agenda_has_foreground(sim) ? 0 : idle_steps + 1;
    }
    checkpoints->main_waits = false;
    if (sim->end == SIM_END_FAILURE)
        return;
    bool met_exit = sim->events_run != events_before && sim->stop.reason == SIM_STOP_EXIT;
    if (met_exit)
        sim__exit_again(sim);
    if (met_exit && !is_drained(sim))
        sim_warn(sim, "the exit '%s' ends the wait for a drain", sim->stop.cause);
    if (!is_drained(sim))
        refuse(sim);
    else if (path && !sim_failed(sim))
        sim__checkpoint_save(sim, path);
}

bool sim__drain(Simulation *sim, const char *path)
{
    if (sim_failed(sim))
        return false;
    if (sim->current)
        drain_in_process(sim, path);
    else if (sim->phase != RUN_RUNNING)
        drain_from_main(sim, path);
    else
        sim_fail(sim, "a callback or hook cannot wait for a drain; use sim_checkpoint_at");
    return !sim_failed(sim);
}

bool sim_drain(Simulation *sim)
{
    return sim__drain(sim, NULL);
}

// ---- Safe points ----

// Lets main see the simulation as it is now, and then goes on ahead of all else.
static void yield_to_main(Simulation *sim, SimProcess *self)
{
    int8_t priority = self->entry.priority;
    self->entry.priority = SIM_PRIORITY_MIN;
    sim__stop_at(sim, SIM_STOP_STEP, 0, "drained");
    sim_wait(sim, 0);
    self->entry.priority = priority;
}

void sim_safe_point(Simulation *sim)
{
    Checkpoints *checkpoints = &sim->checkpoints;
    SimProcess *self = sim->current;
    if (!self) {
        sim__cannot_block(sim, NULL);
        return;
    }
    self->resumable.stand = STAND_AT_POINT;
    checkpoints->expected = true;
    if (checkpoints->resuming == self) {
        sim__suspend(sim, self);
    } else if (sim_draining(sim) && !checkpoints->archive && is_drained(sim)) {
        serve_requests(sim);
        if (checkpoints->main_waits)
            yield_to_main(sim, self);
    }
    self->resumable.stand = STAND_UNSAFE;
}

bool sim_stage(Simulation *sim)
{
    Checkpoints *checkpoints = &sim->checkpoints;
    SimProcess *self = sim->current;
    if (self && ++self->resumable.stage < checkpoints->resuming_stage &&
        checkpoints->resuming == self)
        return false;
    sim_safe_point(sim);
    return true;
}

void sim__stand_in_wait(Simulation *sim)
{
    SimProcess *self = sim->current;
    if (sim->checkpoints.resuming == self)
        sim_safe_point(sim);
    self->resumable.stand = STAND_IN_WAIT;
    self->resumable.wait_number = ++sim->checkpoints.safe_waits;
    self->describe = NULL;
}

Simulation *sim_safe_wait_begin(Simulation *sim)
{
    sim_safe_point(sim);
    if (sim->current)
        sim__stand_in_wait(sim);
    return sim;
}

void sim_safe_wait_end(Simulation **sim)
{
    SimProcess *self = (*sim)->current;
    if (!self)
        return;
    self->resumable.stand = STAND_UNSAFE;
    if ((*sim)->checkpoints.archive) // others are not back in their waits yet
        sim_wait(*sim, 0);
}

bool sim_resume_as(Simulation *sim, void *state, size_t size, const SimType *type)
{
    Checkpoints *checkpoints = &sim->checkpoints;
    SimProcess *self = sim->current;
    if (!self || self->resumable.state) {
        sim_fail(sim, "SIM_RESUME belongs in a process, once; main has SIM_KEEP");
        return false;
    }
    checkpoints->expected = true;
    self->resumable.state = state;
    self->resumable.state_size = size;
    self->resumable.state_type = type;
    if (checkpoints->resuming != self) {
        sim__note_first_pointers(sim, state, size);
        return false;
    }
    sim_archive_struct_as(checkpoints->archive, "state", state, size, type);
    if ((checkpoints->resuming_at == STAND_IN_DRAIN && !checkpoints->resuming_stage) ||
        sim_failed(sim))
        sim_safe_point(sim);
    return true;
}

// ---- Processes that go back ----

extern const bool sim__checkpoint_access __attribute__((weak));

void sim__may_be_rewound(Simulation *sim, const Rewind *rewind, void *arg)
{
    if (!&sim__checkpoint_access && !sim->checkpoints.watch && !sim_restored(sim))
        return;
    SimProcess *self = sim->current;
    self->resumable.rewind = rewind;
    self->resumable.rewind_arg = arg;
    self->stack_floor = UINTPTR_MAX; // only the careful path looks for hooks
}

bool sim__is_repeat(void)
{
    const SimProcess *process = sim__running_process();
    if (!process)
        return false;
    const Resumable *resumable = &process->resumable;
    return process->sim->checkpoints.resuming == process ||
           (resumable->rewind && resumable->rewind->is_repeat(resumable->rewind_arg));
}

// ---- The run ----

void sim__checkpoints_init(Simulation *sim)
{
    Checkpoints *checkpoints = &sim->checkpoints;
    Link *lists[] = {&checkpoints->events,         &checkpoints->stores,
                     &checkpoints->resources,      &checkpoints->finished,
                     &checkpoints->requests,       &checkpoints->due_requests,
                     &checkpoints->stats_schedules};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        list_init(lists[i]);
}

void sim__checkpoints_begin_run(Simulation *sim)
{
    Checkpoints *checkpoints = &sim->checkpoints;
    if (checkpoints->archive && !sim_failed(sim)) {
        sim__agenda_load(sim, checkpoints->archive);
        sim__archive_free(checkpoints->archive);
        checkpoints->archive = NULL;
    }
    fall_due(sim, sim->queue.now);
}
