// A simulation: its time, how a run ends, and how it fails.
//
// A simulation owns all that is created in it, until sim_free, and copies every name. Several can
// live in one program; each is used by one thread at a time. Misuse, and a lack of memory, fail the
// run with a message, and a constructor then returns NULL.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Simulation Simulation;

// The body of a process, or a callback.
typedef void (*SimFn)(Simulation *sim, void *arg);

typedef uint64_t SimTime; // picoseconds
#define SIM_PS ((SimTime)1)
#define SIM_NS (1000 * SIM_PS)
#define SIM_US (1000 * SIM_NS)
#define SIM_MS (1000 * SIM_US)
#define SIM_SEC (1000 * SIM_MS)
#define SIM_NEVER UINT64_MAX

// "file:line" of its use, as one string literal. Parameters named `where` take it, or NULL.
#define SIM_HERE __FILE__ ":" SIM_STRINGIFY(__LINE__)
#define SIM_STRINGIFY(x) SIM_STRINGIFY_TOKENS(x)
#define SIM_STRINGIFY_TOKENS(x) #x

#define SIM_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// It follows the HWKIT_* variables that docs/simulation.md lists.
Simulation *sim_new(void);
// A paused run is first ended by sim_finish. Unfinished processes are dropped where they stand.
void sim_free(Simulation *sim);

static inline SimTime sim_now(const Simulation *sim)
{
    return *(const SimTime *)sim; // a simulation begins with its time
}

// No pending event runs before this time; SIM_NEVER if there is none. It is the next event's time,
// or earlier after a cancellation, and never lies past a limit or the end of sim_run_until. Code
// may run ahead to any earlier time without being observed.
SimTime sim_next_time(const Simulation *sim);

// A time as people read it: printf("%s", sim_time_text(t).text) gives "12.5 ns".
typedef struct {
    char text[32];
} SimTimeText;
SimTimeText sim_time_text(SimTime time);
// Reads "2.5ns" or "1 ms". False unless it has a unit, or is 0, and is a whole number of ps.
bool sim_time_parse(const char *text, SimTime *time);

// ---- Running ----

typedef enum {
    SIM_END_NONE,    // the run has not ended
    SIM_END_NO_WORK, // nothing was left to do
    SIM_END_EXIT,    // sim_exit or sim_exit_at
    SIM_END_TIME_LIMIT,
    SIM_END_EVENT_LIMIT,
    SIM_END_DEADLOCK,
    SIM_END_FAILURE,   // a failed check, sim_fail or a stack overrun
    SIM_END_INTERRUPT, // SIGINT or SIGTERM; the status is 128 plus its number
} SimEnd;

// Runs to the end, then calls post_sim or error_cleanup, then the end hooks. Returns sim_status.
int sim_run(Simulation *sim);
// Runs every event up to and including `time`, daemons too, and pauses there; continue with either
// function. An exit, a limit or a failure on the way ends the run as in sim_run.
int sim_run_until(Simulation *sim, SimTime time);

// 0 for a clean run; else the code of an exit, or the status of the first failure.
int sim_status(const Simulation *sim);
SimEnd sim_end(const Simulation *sim);
// The exit's cause or the first failure's message; "" if there was neither.
const char *sim_end_cause(const Simulation *sim);

// Ends the run once the caller blocks or returns. Waiting processes are no deadlock. A code other
// than 0 makes it a failed run. Under sim_simulate and sim_step it only pauses the run.
void sim_exit(Simulation *sim, int code, const char *cause);
// An exit event: the same at `time`, with SIM_PRIORITY_SIM_EXIT. The run lasts until then.
void sim_exit_at(Simulation *sim, SimTime time, int code, const char *cause);

// Watchdogs: a run that needs more time or more events fails, and says what was still going on.
void sim_set_time_limit(Simulation *sim, SimTime time);
void sim_set_event_limit(Simulation *sim, uint64_t events);
// While ordinary processes wait and only daemons run, one of those may yet wake them. After this
// many such time steps in a row (10,000,000 by default) the wait is reported as a deadlock.
void sim_set_stall_limit(Simulation *sim, uint64_t steps);
// How many events and process resumptions have run.
uint64_t sim_event_count(const Simulation *sim);

// Called when the current instant is over and only daemon events, or none, are pending. It may
// schedule work, or return a future time: daemons then run up to and including that time, and it is
// asked again. Otherwise it returns 0. Once no event at all is pending, the run ends regardless.
typedef SimTime (*SimIdleFn)(Simulation *sim, void *arg);
void sim_on_idle(Simulation *sim, SimIdleFn fn, void *arg);
// Called once when the run has ended, however it did, in the order added. It may still fail it.
void sim_on_end(Simulation *sim, SimFn fn, void *arg);
// When an event or process that is not a daemon last ran.
SimTime sim_last_work_time(const Simulation *sim);
// For an end hook that knows when the work really ended, if daemons ran on past that or computed
// ahead of it. sim_now gives `time` from then on, and whatever was still scheduled is cancelled.
void sim_set_end_time(Simulation *sim, SimTime time);

// ---- Failing ----

// If `condition` is false, prints the file, line and time, and fails the run. Gives the condition.
#define SIM_CHECK(sim, condition) sim_check(sim, (condition), SIM_HERE, #condition)
// The same for two integers of up to 64 bits, which it prints. The `| 0` refuses other types.
#define SIM_CHECK_EQ(sim, found, expected) \
    sim_check_equal(sim, (found) | 0, (expected) | 0, SIM_HERE, #found)

// Prints "hwkit: error: at TIME: message" and fails the run with status 1. It returns: the run
// stops once the caller blocks or returns, and no process is resumed again.
void sim_fail(Simulation *sim, const char *format, ...) SIM_PRINTF(2);
// The same with a chosen status, and with `where` in place of "hwkit".
void sim_fail_at(Simulation *sim, int status, const char *where, const char *format, ...)
    SIM_PRINTF(4);
bool sim_failed(const Simulation *sim);
// Prints "hwkit: warning: at TIME: message" and lets the run go on.
void sim_warn(Simulation *sim, const char *format, ...) SIM_PRINTF(2);

// Where messages go: stderr by default. The caller keeps the stream open until sim_free.
void sim_set_log(Simulation *sim, FILE *log);
FILE *sim_log(const Simulation *sim);

// ---- Memory that lives as long as the simulation ----

// Zeroed, and aligned like malloc's.
void *sim_alloc(Simulation *sim, size_t size);
char *sim_format(Simulation *sim, const char *format, ...) SIM_PRINTF(2);
// Frees a result of either early. NULL is ignored.
void sim_dealloc(void *memory);

// ---- What the macros expand to ----

bool sim_check_equal(Simulation *sim, __int128_t found, __int128_t expected, const char *where,
                     const char *text);

static inline bool sim_check(Simulation *sim, bool holds, const char *where, const char *text)
{
    if (!holds)
        sim_fail_at(sim, 1, where, "check failed: %s", text);
    return holds;
}
