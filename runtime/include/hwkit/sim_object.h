// SimObj: the named base of everything simulated. Put it first in your own struct.
//
// Each phase visits all objects, in registration order, before the next begins:
//    1. init, when all objects exist and have their parameters;
//    2. reg_stats;
//    3. reg_probe_points;
//    4. reg_probe_listeners;
//    5. init_state, or in a restored run `checkpoint`, if the object has that hook;
//    6. startup, to schedule the first events;
//    7. pre_sim, the last step before any process or event;
//    8. run_proc, as a process named after the object (an object without one is passive);
//    9. post_sim, if the run has ended without failing;
//   10. error_cleanup, on every object, if the run failed in any phase.
// No hook is called twice, however often the run pauses. A hook fails the run with sim_fail or
// SIM_CHECK, and the rest up to error_cleanup is skipped. An object registered late catches up once
// its creator blocks or returns.
#pragma once

#include <hwkit/sim_process.h>

typedef struct SimObj SimObj;
typedef struct SimParam SimParam;
typedef struct SimConfig SimConfig;
typedef struct SimArchive SimArchive;

// Of a clocked object, from the most awake to the least (sim_power.h).
typedef enum {
    SIM_POWER_ON,
    SIM_POWER_CLOCK_GATED,
    SIM_POWER_RETENTION,
    SIM_POWER_OFF, // the only one that loses state
} SimPowerState;
enum { SIM_POWER_STATES = SIM_POWER_OFF + 1 };

// Every hook is optional. The table must outlive the simulation.
typedef struct {
    const char *type;       // for people, and for the configuration
    const SimParam *params; // sim_params.h
    void (*describe)(SimObj *self, SimConfig *config);
    void (*init)(SimObj *self);
    void (*reg_stats)(SimObj *self);
    void (*reg_probe_points)(SimObj *self);
    void (*reg_probe_listeners)(SimObj *self);
    void (*init_state)(SimObj *self);
    void (*startup)(SimObj *self);
    void (*pre_sim)(SimObj *self);
    void (*run_proc)(SimObj *self);
    void (*post_sim)(SimObj *self);
    void (*error_cleanup)(SimObj *self);
    // From sim_free, last registered first, while all the simulation's own memory is still valid.
    void (*destroy)(SimObj *self);
    // reg_stats for views, totals and formulas, put off until someone asks for a statistic.
    void (*reg_views)(SimObj *self);
    // After each reset of the statistics, and before each dump.
    void (*reset_stats)(SimObj *self);
    void (*pre_dump_stats)(SimObj *self);
    // Of a clocked object: its coming edges may have moved; and it has left the state `before`.
    void (*clock_changed)(SimObj *self);
    void (*power_changed)(SimObj *self, SimPowerState before);
    // Gives NULL if the object can be saved now, or else why not: "is in the middle of a burst". It
    // is asked again and again. With this hook, run_proc needs no safe points: it starts afresh.
    const char *(*drain)(SimObj *self);
    // Saves or loads its state; see sim_checkpoint.h.
    void (*checkpoint)(SimObj *self, SimArchive *archive);
    SimProcessOptions process; // for run_proc
} SimObjOps;

// The fields are for reading.
struct SimObj {
    Simulation *sim;
    const char *name;
    const SimObjOps *ops;
    SimProcess *process;          // run_proc's; NULL if passive or detached
    struct SimProbe *probes;      // the first of its probe points
    const struct SimClock *clock; // NULL unless it is clocked
    SimObj *next, *previous;      // in registration order
    struct SimObjPrivate *engine; // not for reading
};

// A zeroed, registered `Type`, whose first member is a SimObj. `ops` may be NULL.
#define SIM_OBJ_NEW(Type, sim, name, ops) \
    ((Type *)sim_obj_new(sim, name, ops, sizeof(Type), _Alignof(Type)))
SimObj *sim_obj_new(Simulation *sim, const char *name, const SimObjOps *ops, size_t size,
                    size_t alignment);
// Registers an object in the caller's memory, which must last until sim_free calls its `destroy`.
void sim_obj_init(SimObj *obj, Simulation *sim, const char *name, const SimObjOps *ops);

// Drops the object's process where it stands, and has a new one start run_proc afresh, now. That
// process itself cannot call this.
void sim_obj_restart(SimObj *obj);

// Takes the objects through phases 1 to 5, so that main can find their statistics and probe points.
// A run does this itself. Gives false if the run has failed.
bool sim_instantiate(Simulation *sim);

// A nameless object outside the registry, which owns what belongs to the simulation as a whole.
SimObj *sim_root(Simulation *sim);
// The first registered object; follow `next` for the rest.
SimObj *sim_objects(const Simulation *sim);

// ---- Names. They are paths with dots, such as "soc.cpu.l1". ----

// The first object of that name, or NULL.
SimObj *sim_obj_find(const Simulation *sim, const char *name);
// The object whose name is the longest that ends at a dot of this one's, or NULL.
SimObj *sim_obj_parent(const SimObj *obj);
// The full name for a child, as from sim_format.
char *sim_obj_path(const SimObj *parent, const char *name);
// The object of that full name, or NULL.
SimObj *sim_obj_child(const SimObj *parent, const char *name);
