// What a checkpoint holds: the simulation's own numbers, each object's state, the statistics, and
// the agenda. Objects are loaded in place of init_state, and the agenda only when the run begins,
// so that it overrules whatever `startup` has scheduled.
#include "archive.h"
#include "output.h"
#include "simulation.h"
#include "stats.h"

#pragma weak sim__overflows_checkpoint

static void archive_simulation(Simulation *sim, SimArchive *archive)
{
    if (!sim_archive_group(archive, "simulation"))
        return;
    SimTime time = sim->queue.now;
    SIM_ARCHIVE_AS(archive, "time", time);
    SIM_ARCHIVE(archive, sim, last_work_time);
    SIM_ARCHIVE(archive, sim, seed);
    SIM_ARCHIVE(archive, sim, events_run);
    Shuffle shuffle = sim->shuffle;
    SIM_ARCHIVE_AS(archive, "shuffle", shuffle.random);
    SIM_ARCHIVE_AS(archive, "shuffle_seed", shuffle.seed);
    if (shuffle.seed == sim->shuffle.seed) // another seed asks for another order
        sim->shuffle = shuffle;
    sim__archive_image(archive);
    if (time == SIM_NEVER || sim->events_run > INT64_MAX)
        sim_archive_refuse(archive, "its time is out of range");
    else if (sim_archive_loading(archive))
        sim__agenda_jump(sim, time);
    sim_archive_leave(archive);
}

static void archive_objects(Simulation *sim, SimArchive *archive)
{
    if (!sim_archive_group(archive, "objects"))
        return;
    for (SimObj *obj = sim->first_object; obj; obj = obj->next) {
        if (!obj->ops->checkpoint || !sim_archive_group(archive, obj->name))
            continue;
        unsigned depth = archive->depth;
        obj->ops->checkpoint(obj, archive);
        if (archive->depth != depth)
            sim_archive_refuse(archive, "the checkpoint hook does not leave what it enters");
        archive->depth = depth;
        sim_archive_leave(archive);
    }
    sim__archive_leave_all_read(archive);
}

static void archive_statistics(Simulation *sim, SimArchive *archive)
{
    if (sim_archive_group(archive, "statistics")) {
        sim__stats_checkpoint(sim, archive);
        sim_archive_leave(archive);
    }
}

void sim__checkpoint_load_late_statistics(Simulation *sim, SimArchive *archive)
{
    sim__archive_offer_again(archive, "statistics");
    archive_statistics(sim, archive);
}

static void archive_state(Simulation *sim, SimArchive *archive)
{
    archive_simulation(sim, archive);
    archive_objects(sim, archive);
    archive_statistics(sim, archive);
    if (sim__overflows_checkpoint)
        sim__overflows_checkpoint(archive);
}

void sim__checkpoint_save(Simulation *sim, const char *path)
{
    Output output;
    if (!sim__output_open_durable(&output, sim, path))
        return;
    SimArchive *archive = sim__archive_create(sim, path, output.file);
    if (archive) {
        archive_state(sim, archive);
        sim__agenda_save(sim, archive);
        sim__archive_finish(archive);
        sim__archive_free(archive);
    }
    if (sim_failed(sim))
        sim__output_discard(&output);
    else
        sim__output_close(&output);
}

void sim__checkpoint_load(Simulation *sim)
{
    Checkpoints *checkpoints = &sim->checkpoints;
    checkpoints->expected = true;
    sim->awaiting[PHASE_STATE] = NULL;
    checkpoints->spawned_before = checkpoints->spawned;
    checkpoints->archive = sim__archive_open(sim, checkpoints->path);
    if (!checkpoints->archive)
        return;
    for (SimObj *obj = sim->first_object; obj && !sim_failed(sim); obj = obj->next)
        if (obj->ops->init_state && !obj->ops->checkpoint)
            obj->ops->init_state(obj);
    archive_state(sim, checkpoints->archive);
}

bool sim_restore(Simulation *sim, const char *path)
{
    if (sim->number != 0) {
        sim_fail(sim, "sim_restore must come before the run and sim_instantiate, and only once");
        return false;
    }
    sim->checkpoints.path = sim_format(sim, "%s", path ? path : "");
    return sim_instantiate(sim);
}

bool sim_restored(const Simulation *sim)
{
    return sim->checkpoints.path;
}

// ---- Variables of main ----

typedef struct {
    SimObj obj;
    void *state;
    size_t size;
    const SimType *type;
} Kept;

static void archive_kept(SimObj *obj, SimArchive *archive)
{
    const Kept *kept = (Kept *)obj;
    sim_archive_struct_as(archive, "state", kept->state, kept->size, kept->type);
}

static void note_kept(SimObj *obj)
{
    sim__note_first_pointers(obj->sim, ((Kept *)obj)->state, ((Kept *)obj)->size);
}

void sim_keep_as(Simulation *sim, const char *name, void *state, size_t size, const SimType *type)
{
    static const SimObjOps ops = {
        .type = "SimKept", .init_state = note_kept, .checkpoint = archive_kept};
    Kept *kept = SIM_OBJ_NEW(Kept, sim, name, &ops);
    if (!kept)
        return;
    kept->state = state;
    kept->size = size;
    kept->type = type;
    sim->checkpoints.expected = true;
}
