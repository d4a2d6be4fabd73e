// SimObj: the named base of everything simulated. Put it first in your own struct.
//
// A run takes the objects through these phases, each in registration order:
//   1. pre_sim, before any process or event;
//   2. run_proc, as a process named after the object (an object without one is passive);
//   3. post_sim, if the run has ended without failing;
//   4. error_cleanup, on every object, if the run failed in any phase.
// A hook fails the run with sim_fail or SIM_CHECK, and the rest of its phase is skipped. An object
// registered mid-run gets its pre_sim, then its run_proc, once its creator blocks or returns.
#pragma once

#include <hwkit/sim_process.h>

typedef struct SimObj SimObj;

// Every hook is optional. The table must outlive the simulation.
typedef struct {
    void (*pre_sim)(SimObj *self);
    void (*run_proc)(SimObj *self);
    void (*post_sim)(SimObj *self);
    void (*error_cleanup)(SimObj *self);
    // From sim_free, last registered first, while all the simulation's own memory is still valid.
    void (*destroy)(SimObj *self);
    SimProcessOptions process; // for run_proc
} SimObjOps;

// The fields are for reading.
struct SimObj {
    Simulation *sim;
    const char *name;
    const SimObjOps *ops;
    SimProcess *process;     // run_proc's; NULL if passive or detached
    struct SimProbe *probes; // the first of its probe points
    SimObj *next, *previous; // in registration order
};

// A zeroed, registered `Type`, whose first member is a SimObj. `ops` may be NULL.
#define SIM_OBJ_NEW(Type, sim, name, ops) \
    ((Type *)sim_obj_new(sim, name, ops, sizeof(Type), _Alignof(Type)))
SimObj *sim_obj_new(Simulation *sim, const char *name, const SimObjOps *ops, size_t size,
                    size_t alignment);
// Registers an object in the caller's memory, which must last until sim_free calls its `destroy`.
void sim_obj_init(SimObj *obj, Simulation *sim, const char *name, const SimObjOps *ops);

// The first registered object; follow `next` for the rest.
SimObj *sim_objects(const Simulation *sim);
// The first object of that name, or NULL.
SimObj *sim_obj_find(const Simulation *sim, const char *name);
