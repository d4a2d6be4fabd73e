// What a simulation keeps for draining, saving and restoring.
#pragma once

#include "list.h"

#include <hwkit/sim_checkpoint.h>

// Where a process stands, as a checkpoint sees it. The values are stored in files.
typedef enum {
    STAND_UNSAFE,
    STAND_AT_POINT, // in sim_safe_point
    STAND_IN_WAIT,  // in SIM_SAFE_WAIT
    STAND_IN_DRAIN, // in sim_drain or sim_checkpoint
    STAND_UNSTARTED,
    STAND_FINISHED,
} Stand;

// For a process that is saved as it was at an earlier point, and so repeats what it has done since.
typedef struct {
    void (*on_switch)(void *arg, bool is_leaving);
    bool (*is_repeat)(void *arg); // answers sim__is_repeat
} Rewind;

typedef struct {
    uint8_t stand;       // a Stand, up to STAND_IN_DRAIN
    bool needs_no_point; // its object's `drain` hook speaks for it
    bool keeps_time;     // its object sees to when it wakes, which another level may change
    bool is_initial;     // it was spawned outside the run, as a restoring program will do again
    uint64_t number;     // in the order spawned
    uint64_t wait_number;
    uint64_t stage; // calls of sim_stage so far
    void *state;
    size_t state_size;
    const SimType *state_type;
    const Rewind *rewind;
    void *rewind_arg;
} Resumable;

typedef struct {
    // All that are not freed, in the order made; and the initial processes that have returned.
    Link events, stores, resources, finished;
    Link stats_schedules; // that processes and callbacks have asked for
    uint64_t spawned, safe_waits;
    bool expected; // one may be wanted, so it is worth some time to be ready for it
    struct FirstPointers *first_pointers;

    // Draining.
    Link requests, due_requests;
    SimEvent *watch;
    bool main_waits; // in sim_drain
    SimObj *last_obstacle;
    const char *obstacle, *reason; // with no reason, the obstacle is a process

    // Restoring.
    const char *path;        // of what is to be restored, or was
    SimArchive *archive;     // from loading the objects until the processes have resumed
    uint64_t spawned_before; // the restore
    SimProcess *resuming;    // on its way to its safe point
    Stand resuming_at;
    uint64_t resuming_stage;
} Checkpoints;

// ---- drain.c ----

void sim__checkpoints_init(Simulation *sim);
// A run begins or goes on, with all objects past pre_sim.
void sim__checkpoints_begin_run(Simulation *sim);
// sim_checkpoint, or with no path sim_drain; and sim_checkpoint_at.
bool sim__drain(Simulation *sim, const char *path);
void sim__checkpoint_at(Simulation *sim, SimTime time, const char *path);
// Begins a SIM_SAFE_WAIT without the safe point before it, for the library's own processes.
void sim__stand_in_wait(Simulation *sim);

// Gives the running process these hooks, unless the run has nothing to do with checkpoints.
void sim__may_be_rewound(Simulation *sim, const Rewind *rewind, void *arg);
// Ask once for each thing that is counted outside the simulation: whether the running code only
// does again what it did before the checkpoint.
bool sim__is_repeat(void);

// ---- archive_pointers.c ----

// For memory that sim_archive_struct will save: notes its pointers as a restoring program would set
// them, so that one that has moved since is not taken for that.
void sim__note_first_pointers(Simulation *sim, const void *bytes, size_t size);

// ---- checkpoint.c ----

// The simulation is drained.
void sim__checkpoint_save(Simulation *sim, const char *path);
// Takes the place of the init_state phase, if there is a `path`.
void sim__checkpoint_load(Simulation *sim);
// Loads those that main or a process has registered since.
void sim__checkpoint_load_late_statistics(Simulation *sim, SimArchive *archive);

// ---- checkpoint_agenda.c ----

void sim__agenda_save(Simulation *sim, SimArchive *archive);
// Moves time to `time`, and cancels the events that would have come before.
void sim__agenda_jump(Simulation *sim, SimTime time);
// Brings each process back to its safe point, and makes pending what was.
void sim__agenda_load(Simulation *sim, SimArchive *archive);

// ---- store.c and resource.c ----

void sim__stores_checkpoint(Simulation *sim, SimArchive *archive);
void sim__resources_checkpoint(Simulation *sim, SimArchive *archive);

// ---- stats_dump.c ----

void sim__stats_schedules_checkpoint(Simulation *sim, SimArchive *archive);

// ---- data/overflows.c, which only a program with fixed-point arithmetic links ----

void sim__overflows_checkpoint(SimArchive *archive);
