// The registry of objects, and the phases that it is taken through.
#include "process.h"
#include "run.h"

static const SimObjOps passive_ops;

static void call(void (*hook)(SimObj *), SimObj *obj)
{
    if (hook)
        hook(obj);
}

static void enter_phase(SimObj *obj, Phase phase)
{
    const SimObjOps *ops = obj->ops;
    switch (phase) {
    case PHASE_INIT:
        sim__params_settle(obj);
        if (!sim_failed(obj->sim))
            call(ops->init, obj);
        break;
    case PHASE_REG_STATS: call(ops->reg_stats, obj); break;
    case PHASE_REG_PROBE_POINTS: call(ops->reg_probe_points, obj); break;
    case PHASE_REG_PROBE_LISTENERS: call(ops->reg_probe_listeners, obj); break;
    case PHASE_STATE: call(ops->init_state, obj); break;
    case PHASE_STARTUP: call(ops->startup, obj); break;
    case PHASE_PRE_SIM: call(ops->pre_sim, obj); break;
    case PHASE_COUNT: break;
    }
}

// The earliest phase that some object awaits goes first, so one made by a hook catches up.
static void run_phases(Simulation *sim, Phase last)
{
    for (Phase phase = PHASE_INIT; phase <= last && !sim_failed(sim);) {
        SimObj *obj = sim->awaiting[phase];
        if (obj) {
            sim->awaiting[phase] = obj->next;
            enter_phase(obj, phase);
        }
        phase = obj ? PHASE_INIT : phase + 1;
    }
}

void sim__objects_prepare(Simulation *sim, Phase last)
{
    if (sim->is_preparing) // a hook has asked for what needs sim_instantiate
        return;
    sim->is_preparing = true;
    if (sim->number == 0) {
        sim__options_open(sim);
        run_phases(sim, PHASE_REG_PROBE_LISTENERS);
        if (sim->checkpoints.path && !sim_failed(sim))
            sim__checkpoint_load(sim);
        run_phases(sim, PHASE_STATE);
        sim__options_instantiated(sim);
    }
    run_phases(sim, last);
    sim->is_preparing = false;
}

bool sim_instantiate(Simulation *sim)
{
    if (sim->phase == RUN_NEW || sim->phase == RUN_PAUSED)
        sim__objects_prepare(sim, PHASE_STATE);
    return !sim_failed(sim);
}

void sim__objects_finish(Simulation *sim)
{
    for (SimObj *obj = sim->first_object; obj != sim->awaiting[PHASE_PRE_SIM]; obj = obj->next)
        if (obj->ops->post_sim && !sim_failed(sim))
            obj->ops->post_sim(obj);
}

void sim__objects_clean_up(Simulation *sim)
{
    for (SimObj *obj = sim->first_object; obj; obj = obj->next)
        call(obj->ops->error_cleanup, obj);
}

void sim__objects_destroy(Simulation *sim)
{
    while (sim->last_object) {
        SimObj *obj = sim->last_object;
        sim->last_object = obj->previous;
        sim__names_forget(sim);
        *(obj->previous ? &obj->previous->next : &sim->first_object) = NULL;
        call(obj->ops->destroy, obj);
    }
}

static void prepare_latecomers(Simulation *sim, void *arg)
{
    (void)arg;
    sim__objects_prepare(sim, PHASE_PRE_SIM);
}

// Its creator has yet to fill the object in, so its hooks cannot be called at once.
static void schedule_preparation(Simulation *sim)
{
    if (!sim->prepare_event) {
        sim->prepare_event = sim_event_new(sim, "pre_sim", prepare_latecomers, NULL);
        if (!sim->prepare_event)
            return;
        sim_event_set_transient(sim->prepare_event);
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

static void spawn_process(SimObj *obj)
{
    SimProcess *process = sim_spawn_with(obj->sim, obj->name, run_proc, obj, obj->ops->process);
    if (process)
        process->resumable.needs_no_point = obj->ops->drain;
    obj->process = obj->ops->process.detached ? NULL : process;
}

void sim_obj_init(SimObj *obj, Simulation *sim, const char *name, const SimObjOps *ops)
{
    SimObjPrivate *engine = sim__alloc_named(sim, sizeof *engine, name);
    *obj = (SimObj){.sim = sim,
                    .name = engine ? (const char *)(engine + 1) : "",
                    .ops = ops ? ops : &passive_ops,
                    .previous = sim->last_object,
                    .engine = engine ? engine : sim->root.engine};
    *(sim->last_object ? &sim->last_object->next : &sim->first_object) = obj;
    sim->last_object = obj;
    for (Phase phase = PHASE_INIT; phase < PHASE_COUNT; phase++)
        if (!sim->awaiting[phase])
            sim->awaiting[phase] = obj;
    sim__params_set_initial(obj);
    if (sim->phase == RUN_RUNNING)
        schedule_preparation(sim);
    if (obj->ops->run_proc)
        spawn_process(obj);
}

void sim_obj_restart(SimObj *obj)
{
    SimProcess *old = obj->process;
    if (!old || old == obj->sim->current) {
        sim_fail(obj->sim, "'%s' cannot be restarted: %s", obj->name,
                 old ? "its own process is running" : "it has no process");
        return;
    }
    spawn_process(obj);
    sim__process_kill(old);
}

SimObj *sim_obj_new(Simulation *sim, const char *name, const SimObjOps *ops, size_t size,
                    size_t alignment)
{
    SimObj *obj = sim__alloc_aligned(sim, size, alignment);
    if (obj)
        sim_obj_init(obj, sim, name, ops);
    return obj;
}

SimObj *sim_root(Simulation *sim)
{
    return &sim->root;
}

SimObj *sim_objects(const Simulation *sim)
{
    return sim->first_object;
}
