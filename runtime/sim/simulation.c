// Making and freeing a simulation, and the memory it owns.
#include "archive.h"
#include "process.h"
#include "run.h"
#include "stats.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STALL_LIMIT = 10000000 };

typedef struct {
    Link link;
    _Alignas(max_align_t) char memory[];
} Allocation;

static void describe_root(SimObj *root, SimConfig *config)
{
    sim_config_number(config, "seed", root->sim->seed);
    sim_config_number(config, "shuffle", root->sim->shuffle.seed);
    sim_config_number(config, "ticks_per_second", SIM_SEC);
}

static const SimObjOps root_ops = {
    .type = "Root", .describe = describe_root, .reg_views = sim__root_reg_views};

Simulation *sim_new(void)
{
    Simulation *sim = calloc(1, sizeof *sim);
    if (!sim)
        return NULL;
    sim__queue_init(&sim->queue);
    list_init(&sim->allocations);
    list_init(&sim->processes);
    list_init(&sim->idle_hooks);
    list_init(&sim->end_hooks);
    list_init(&sim->observations);
    list_init(&sim->exits);
    sim__checkpoints_init(sim);
    sim->root = (SimObj){.sim = sim, .name = "", .ops = &root_ops, .engine = &sim->root_private};
    sim->log = stderr;
    sim->pause_at = SIM_NEVER;
    sim->stall_limit = DEFAULT_STALL_LIMIT;
    sim_probe_init_messages(&sim->event_probe, &sim->root, "event");
    sim__options_read(sim);
    if (!sim_failed(sim))
        sim->stop_after_events = sim->event_limit;
    return sim;
}

void sim_free(Simulation *sim)
{
    if (!sim)
        return;
    if (sim->phase == RUN_RUNNING) {
        sim_fail(sim, "a simulation cannot be freed from inside its own run");
        return;
    }
    if (sim->phase == RUN_NEW && sim->ordinary_processes && !sim_failed(sim))
        sim_warn(sim, "the simulation is freed before its processes have run: call sim_run");
    if (sim->phase == RUN_PAUSED)
        sim_finish(sim);
    sim__outputs_close(sim);
    sim__archive_free(sim->checkpoints.archive); // of a restored run that never began
    sim->phase = RUN_OVER;
    sim__objects_destroy(sim);
    sim__processes_drop(sim);
    sim__stacks_unmap(&sim->stacks);
    for (Link *link = sim->allocations.next, *next; link != &sim->allocations; link = next) {
        next = link->next;
        free(CONTAINER_OF(link, Allocation, link));
    }
    free(sim->signal_stack);
    free(sim);
}

void *sim_alloc(Simulation *sim, size_t size)
{
    Allocation *allocation = size < PTRDIFF_MAX / 2 ? calloc(1, sizeof *allocation + size) : NULL;
    if (!allocation) {
        sim_fail(sim, "out of memory for %zu more bytes", size);
        return NULL;
    }
    list_append(&sim->allocations, &allocation->link);
    return allocation->memory;
}

void sim_dealloc(void *memory)
{
    if (!memory)
        return;
    Allocation *allocation = CONTAINER_OF(memory, Allocation, memory);
    list_remove(&allocation->link);
    free(allocation);
}

void *sim__alloc_named(Simulation *sim, size_t size, const char *name)
{
    if (!name)
        name = "";
    size_t name_size = strlen(name) + 1;
    char *memory = sim_alloc(sim, size + name_size);
    if (memory)
        memcpy(memory + size, name, name_size);
    return memory;
}

void *sim__alloc_aligned(Simulation *sim, size_t size, size_t alignment)
{
    char *memory = sim_alloc(sim, size + alignment - 1);
    return memory ? memory + -(uintptr_t)memory % alignment : NULL;
}

void *sim__enlarge(Simulation *sim, void *memory, size_t used, size_t size)
{
    void *larger = sim_alloc(sim, size);
    if (larger && memory) {
        memcpy(larger, memory, used);
        sim_dealloc(memory);
    }
    return larger;
}

char *sim__vformat(Simulation *sim, const char *format, va_list args)
{
    va_list measured;
    va_copy(measured, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = sim_alloc(sim, size);
    if (text)
        vsnprintf(text, size, format, args);
    return text;
}

char *sim_format(Simulation *sim, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = sim__vformat(sim, format, args);
    va_end(args);
    return text;
}
