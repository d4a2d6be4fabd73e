// What the run loop asks of the other parts of the engine.
#pragma once

#include "simulation.h"

static inline SimTime earlier(SimTime a, SimTime b)
{
    return a < b ? a : b;
}

static inline SimTime later(SimTime a, SimTime b)
{
    return a > b ? a : b;
}

// ---- run.c ----

// Works out how far time may go, after a change to any of the bounds.
void sim__set_horizon(Simulation *sim);
// Pauses the run once the running event or process is done.
void sim__stop_at(Simulation *sim, SimStopReason reason, int code, const char *cause);

// ---- observe.c ----

// Calls `fn` once the events of `time` have run, and again after each `period` unless that is 0. It
// is no event: it neither keeps the run alive nor hides a deadlock, and happens only if the run
// goes on past that time or pauses there. `fn` may be NULL, to only keep code from running ahead.
void sim__observe(Simulation *sim, SimTime time, SimTime period, SimFn fn, void *arg);
// SIM_NEVER if none is to come.
SimTime sim__next_observation(const Simulation *sim);
// Makes the first observation, at its time.
void sim__observe_next(Simulation *sim);
// Drops what lies before the time that a restored run starts at.
void sim__observations_skip_past(Simulation *sim);
// Tells code that runs ahead of time that someone will look sooner, or more closely.
void sim__expect_observer(Simulation *sim);
// Whether any event or process might have statistics read, so that nothing may run ahead at all.
bool sim__may_look_unannounced(const Simulation *sim);

// Nothing that runs ahead should pass this time.
static inline SimTime sim__next_look(const Simulation *sim)
{
    return earlier(sim->pause_at, sim__next_observation(sim));
}

// ---- exit.c ----

// The library's own name for sim_exit.
void sim__exit(Simulation *sim, int code, const char *cause);
// The run is paused at an exit that its driver has not seen: has it come again when the run goes
// on.
void sim__exit_again(Simulation *sim);
// Saves or loads the exit events that the run itself has scheduled.
void sim__exits_checkpoint(Simulation *sim, SimArchive *archive);

// ---- shuffle.c ----

// Given an entry that has just left the queue, gives the one that is to run in its place.
QueueEntry *sim__shuffle_ties(Simulation *sim, QueueEntry *first);

// ---- progress.c ----

void sim__progress_begin(Simulation *sim);
// Reports if it is time to, and gives how many events may run before the next call.
uint64_t sim__progress_check(Simulation *sim);

// ---- interrupt.c ----

// While anything is watched, SIGINT and SIGTERM zero the watched bounds instead of killing the
// program. A bound is what some loop counts up to. Forgetting one that is not watched does
// nothing.
void sim__interrupt_watch(uint64_t *bound);
void sim__interrupt_forget(uint64_t *bound);
bool sim__interrupted(void);
// Fails the run if such a signal has come.
void sim__interrupt_check(Simulation *sim);

// ---- options.c ----

void sim__options_read(Simulation *sim);
// Before and after the objects' first phases.
void sim__options_open(Simulation *sim);
void sim__options_instantiated(Simulation *sim);
// Whether the environment asks for statistics, a configuration or an event log.
bool sim__options_ask_for_output(void);

// ---- Outputs, which are complete once the run has ended or the program exits ----

void sim__outputs_close(Simulation *sim);         // output.c
void sim__outputs_close_at_exit(Simulation *sim); // output.c
void sim__stats_close(Simulation *sim);           // stats_dump.c
// For an idle hook: unless more work is done, the end time will be set to `time`. What is counted
// and logged from now on would then be no part of the run.
void sim__may_have_ended(Simulation *sim, SimTime time);
// Takes back the scheduled dumps and resets from `time` on, which is when the run really ended.
void sim__stats_undo_from(Simulation *sim, SimTime time);
void sim__eventlog_close(Simulation *sim); // eventlog.c
// Writes the lines that were held back for their order, up to the current time.
void sim__eventlog_flush(Simulation *sim);
// Applies the flags to a new probe point.
void sim__eventlog_consider(SimProbe *probe);

// ---- params.c and names.c ----

void sim__params_set_initial(SimObj *obj);
// Applies HWKIT_PARAMS and checks the ranges.
void sim__params_settle(SimObj *obj);
// Fails the run for an item of HWKIT_PARAMS that names nothing.
void sim__params_check_overrides(Simulation *sim);
// Adds the object's parameters to a configuration.
void sim__params_describe(const SimObj *obj, SimConfig *config);
// config.c: a value that is the same in every format, such as a number.
void sim__config_literal(SimConfig *config, const char *name, const char *literal);
// names.c: drops the index, for an object that is going away.
void sim__names_forget(Simulation *sim);
// sim_obj_find for the first `length` bytes of `name`.
SimObj *sim__obj_find_prefix(Simulation *sim, const char *name, size_t length);
// Its name in outputs: later objects of one name are "name#2" and so on.
const char *sim__obj_label(SimObj *obj);
