// The registry of objects, and the phases that it is taken through.
#include "simulation.h"

#include <string.h>

static const SimObjOps passive_ops;

void sim__objects_prepare(Simulation *sim)
{
    while (sim->first_unprepared && !sim_failed(sim)) {
        SimObj *obj = sim->first_unprepared;
        sim->first_unprepared = obj->next;
        if (obj->ops->pre_sim)
            obj->ops->pre_sim(obj);
    }
}

void sim__objects_finish(Simulation *sim)
{
    for (SimObj *obj = sim->first_object; obj != sim->first_unprepared; obj = obj->next)
        if (obj->ops->post_sim && !sim_failed(sim))
            obj->ops->post_sim(obj);
}

void sim__objects_clean_up(Simulation *sim)
{
    for (SimObj *obj = sim->first_object; obj; obj = obj->next)
        if (obj->ops->error_cleanup)
            obj->ops->error_cleanup(obj);
}

void sim__objects_destroy(Simulation *sim)
{
    while (sim->last_object) {
        SimObj *obj = sim->last_object;
        sim->last_object = obj->previous;
        *(obj->previous ? &obj->previous->next : &sim->first_object) = NULL;
        if (obj->ops->destroy)
            obj->ops->destroy(obj);
    }
}

static void prepare_latecomers(Simulation *sim, void *arg)
{
    (void)arg;
    sim__objects_prepare(sim);
}

// Its creator has yet to fill the object in, so pre_sim cannot be called at once.
static void schedule_preparation(Simulation *sim)
{
    if (!sim->prepare_event) {
        sim->prepare_event = sim_event_new(sim, "pre_sim", prepare_latecomers, NULL);
        if (!sim->prepare_event)
            return;
        sim_event_set_priority(sim->prepare_event, SIM_PRIORITY_MIN);
    }
    if (!sim_event_scheduled(sim->prepare_event))
        sim_event_schedule_in(sim->prepare_event, 0);
}

static void run_proc(Simulation *sim, void *arg)
{
    (void)sim;
    SimObj *obj = arg;
    obj->ops->run_proc(obj);
}

void sim_obj_init(SimObj *obj, Simulation *sim, const char *name, const SimObjOps *ops)
{
    const char *copy = sim__alloc_named(sim, 0, name);
    *obj = (SimObj){.sim = sim,
                    .name = copy ? copy : "",
                    .ops = ops ? ops : &passive_ops,
                    .previous = sim->last_object};
    *(sim->last_object ? &sim->last_object->next : &sim->first_object) = obj;
    sim->last_object = obj;
    if (!sim->first_unprepared)
        sim->first_unprepared = obj;
    if (sim->phase == RUN_RUNNING)
        schedule_preparation(sim);
    if (obj->ops->run_proc) {
        SimProcess *process = sim_spawn_with(sim, name, run_proc, obj, obj->ops->process);
        obj->process = obj->ops->process.detached ? NULL : process;
    }
}

SimObj *sim_obj_new(Simulation *sim, const char *name, const SimObjOps *ops, size_t size,
                    size_t alignment)
{
    char *memory = sim_alloc(sim, size + alignment - 1);
    if (!memory)
        return NULL;
    SimObj *obj = (SimObj *)(memory + (-(uintptr_t)memory & (alignment - 1)));
    sim_obj_init(obj, sim, name, ops);
    return obj;
}

SimObj *sim_objects(const Simulation *sim)
{
    return sim->first_object;
}

SimObj *sim_obj_find(const Simulation *sim, const char *name)
{
    SimObj *obj = sim->first_object;
    while (obj && strcmp(obj->name, name) != 0)
        obj = obj->next;
    return obj;
}
