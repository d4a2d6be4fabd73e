// Processes and pending events in a checkpoint. Both are found again by name, and those of one name
// by their order. Restoring takes three passes, in which nothing else runs:
//   1. each process runs from its top to its safe point, so that it can spawn others;
//   2. those that were in a wait make it again, in the order they came, which rebuilds the lines;
//   3. what was pending gets its time back, and its turn.
#include "archive.h"
#include "event.h"
#include "run.h"

#include <stdlib.h>

// An entry's place in the queue. `time` is SIM_NEVER if it has none.
typedef struct {
    QueueEntry *entry;
    SimTime time;
    uint64_t turn;
    uint64_t wait_number, edge; // of a process in a safe wait
} Place;

typedef struct {
    Simulation *sim;
    Place *items;
    size_t count, capacity;
} Places;

static void places_add(Places *places, Place place)
{
    if (places->count == places->capacity) {
        size_t capacity = 2 * places->capacity + 16;
        Place *items = sim_alloc(places->sim, capacity * sizeof *items);
        if (!items)
            return;
        for (size_t i = 0; i < places->count; i++)
            items[i] = places->items[i];
        sim_dealloc(places->items);
        places->items = items;
        places->capacity = capacity;
    }
    places->items[places->count++] = place;
}

static void places_sort(Places *places, int (*compare)(const void *, const void *))
{
    if (places->count)
        qsort(places->items, places->count, sizeof(Place), compare);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_entry(const void *a, const void *b)
{
    return COMPARE((uintptr_t)((const Place *)a)->entry, (uintptr_t)((const Place *)b)->entry);
}

static int by_turn(const void *a, const void *b)
{
    return COMPARE(((const Place *)a)->turn, ((const Place *)b)->turn);
}

static int by_wait_number(const void *a, const void *b)
{
    return COMPARE(((const Place *)a)->wait_number, ((const Place *)b)->wait_number);
}

static void add_list(Places *places, const Link *list)
{
    for (Link *link = list->next; link != list; link = link->next) {
        QueueEntry *entry = queue_entry_of(link);
        places_add(places, (Place){.entry = entry, .time = entry->time, .turn = places->count + 1});
    }
}

// Entries of one time and priority lie in one list, in the order that they will run.
static Places list_pending(Simulation *sim)
{
    Places pending = {.sim = sim};
    add_list(&pending, &sim->queue.due);
    add_list(&pending, &sim->queue.soon);
    for (size_t i = 0; i < QUEUE_BUCKETS; i++)
        add_list(&pending, &sim->queue.buckets[i].entries);
    return pending;
}

static void archive_place(SimArchive *archive, Place *place)
{
    SIM_ARCHIVE(archive, place, time);
    SIM_ARCHIVE(archive, place, turn);
    if (place->time < archive->sim->queue.now)
        sim_archive_refuse(archive, "it is due in the past");
}

static void archive_event(SimArchive *archive, SimEvent *event, Place *place)
{
    archive_place(archive, place);
    SIM_ARCHIVE(archive, &event->entry, priority);
    SIM_ARCHIVE(archive, &event->entry, daemon);
    bool squashed = event->entry.kind == ENTRY_SQUASHED;
    SIM_ARCHIVE_AS(archive, "squashed", squashed);
    event->entry.kind = squashed ? ENTRY_SQUASHED : ENTRY_EVENT;
}

static void archive_wait(SimArchive *archive, Place *place)
{
    archive_place(archive, place);
    SIM_ARCHIVE(archive, place, wait_number);
    SIM_ARCHIVE(archive, place, edge);
}

static void archive_channels(Simulation *sim, SimArchive *archive)
{
    sim__stores_checkpoint(sim, archive);
    sim__resources_checkpoint(sim, archive);
    sim__exits_checkpoint(sim, archive);
    sim__stats_schedules_checkpoint(sim, archive);
}

// ---- Saving ----

static Place place_of(const Places *pending, QueueEntry *entry)
{
    Place none = {.entry = entry, .time = SIM_NEVER};
    const Place *found = pending->count
                             ? bsearch(&none, pending->items, pending->count, sizeof none, by_entry)
                             : NULL;
    return found ? *found : none;
}

static void save_process(SimArchive *archive, SimProcess *process, const Places *pending)
{
    const Resumable *resumable = &process->resumable;
    uint8_t stand = process->done                        ? STAND_FINISHED
                    : process->entry.kind == ENTRY_START ? STAND_UNSTARTED
                                                         : resumable->stand;
    Place place = place_of(pending, &process->entry);
    bool starts_afresh =
        !process->done && resumable->needs_no_point && resumable->stand == STAND_UNSAFE;
    bool is_asleep = place.time != SIM_NEVER && place.time > archive->sim->queue.now;
    bool is_wanted = !starts_afresh || (is_asleep && !resumable->keeps_time);
    if (!sim_archive_enter(archive, sim_process_name(process), is_wanted))
        return;
    bool has_state = resumable->state;
    SIM_ARCHIVE_AS(archive, "stand", stand);
    SIM_ARCHIVE_AS(archive, "has_state", has_state);
    // A stage that ends with sim_checkpoint is finished.
    uint64_t stage = resumable->stage + (resumable->stage && stand == STAND_IN_DRAIN);
    SIM_ARCHIVE_AS(archive, "stage", stage);
    if (stand == STAND_UNSAFE)
        archive_place(archive, &place);
    if (stand == STAND_IN_WAIT) {
        place.wait_number = resumable->wait_number;
        place.edge = process->awaits_edge ? *(const uint64_t *)process->plain_waiter.item : 0;
        archive_wait(archive, &place);
    }
    if (has_state && !process->done)
        sim_archive_struct_as(archive, "state", resumable->state, resumable->state_size,
                              resumable->state_type);
    sim_archive_leave(archive);
}

static void save_processes(Simulation *sim, SimArchive *archive, const Places *pending)
{
    Places all = {.sim = sim};
    const Link *lists[] = {&sim->processes, &sim->checkpoints.finished};
    for (size_t i = 0; i < 2; i++) {
        for (Link *link = lists[i]->next; link != lists[i]; link = link->next) {
            SimProcess *process = CONTAINER_OF(link, SimProcess, link);
            places_add(&all, (Place){.entry = &process->entry, .turn = process->resumable.number});
        }
    }
    places_sort(&all, by_turn);
    for (size_t i = 0; i < all.count; i++)
        save_process(archive, CONTAINER_OF(all.items[i].entry, SimProcess, entry), pending);
    sim_dealloc(all.items);
}

static void save_events(Simulation *sim, SimArchive *archive, const Places *pending)
{
    const Link *events = &sim->checkpoints.events;
    for (Link *link = events->next; link != events; link = link->next) {
        SimEvent *event = CONTAINER_OF(link, SimEvent, link);
        if (!sim_archive_enter(archive, sim_event_description(event), true))
            continue;
        Place place = place_of(pending, &event->entry);
        archive_event(archive, event, &place);
        sim_archive_leave(archive);
    }
}

void sim__agenda_save(Simulation *sim, SimArchive *archive)
{
    Places pending = list_pending(sim);
    places_sort(&pending, by_entry);
    if (sim_archive_group(archive, "processes")) {
        save_processes(sim, archive, &pending);
        sim_archive_leave(archive);
    }
    if (sim_archive_group(archive, "events")) {
        save_events(sim, archive, &pending);
        sim_archive_leave(archive);
    }
    archive_channels(sim, archive);
    sim_dealloc(pending.items);
}

// ---- Restoring ----

void sim__agenda_jump(Simulation *sim, SimTime time)
{
    Places pending = list_pending(sim);
    for (size_t i = 0; i < pending.count; i++)
        agenda_remove(sim, pending.items[i].entry);
    sim->queue.now = time;
    for (const Place *place = pending.items; pending.count--; place++)
        if (place->time >= time || place->entry->kind == ENTRY_START)
            agenda_add(sim, place->entry, place->time > time ? place->time : time);
    sim_dealloc(pending.items);
}

static void unschedule(Simulation *sim, QueueEntry *entry)
{
    if (queue_holds(entry))
        agenda_remove(sim, entry);
}

// Runs one process until it blocks, and nothing else.
static void run_alone(Simulation *sim, SimProcess *process)
{
    uint64_t limit = sim->stop_after_events;
    unschedule(sim, &process->entry);
    sim->stop_after_events = 0;
    sim__process_run(sim, &process->entry);
    if (sim->end == SIM_END_NONE)
        sim->stop_after_events = limit;
}

// The same, and it can be looked at even if it returns.
static void start_alone(SimProcess *process)
{
    bool detached = process->detached;
    process->detached = false;
    run_alone(process->sim, process);
    process->detached = detached;
}

static void run_to_safe_point(SimArchive *archive, SimProcess *process, Stand stand, bool has_state)
{
    Simulation *sim = process->sim;
    sim->checkpoints.resuming = process;
    sim->checkpoints.resuming_at = stand;
    start_alone(process);
    sim->checkpoints.resuming = NULL;
    if (sim_failed(sim))
        return;
    if (process->resumable.stand != STAND_AT_POINT && stand != STAND_IN_DRAIN)
        sim_archive_refuse(archive, "the process %s before it is back at a safe point",
                           process->done ? "returns" : "blocks");
    else if (has_state && !process->resumable.state)
        sim_archive_refuse(archive, "the process has state there, and does not call SIM_RESUME");
}

// An object's process was asleep outside a safe wait. Starting afresh is right only if that brings
// it to the same sleep.
static void start_afresh(SimArchive *archive, SimProcess *process, Places *places)
{
    Place place = {.entry = &process->entry, .time = SIM_NEVER};
    archive_place(archive, &place);
    if (sim_archive_failed(archive))
        return;
    start_alone(process);
    if (queue_holds(&process->entry) && process->entry.time == place.time)
        places_add(places, place);
    else
        sim_archive_refuse(archive,
                           "its process was asleep until %s, and is not after starting afresh\n"
                           "  hint: put the wait in SIM_SAFE_WAIT, or save the time that it ends",
                           sim_time_text(place.time).text);
}

// Gives whether it had finished.
static bool load_process(SimArchive *archive, SimProcess *process, Places *places)
{
    Simulation *sim = process->sim;
    uint8_t stand = STAND_UNSTARTED;
    bool has_state = false;
    SIM_ARCHIVE_AS(archive, "stand", stand);
    SIM_ARCHIVE_AS(archive, "has_state", has_state);
    uint64_t *stage = &sim->checkpoints.resuming_stage;
    SIM_ARCHIVE_AS(archive, "stage", *stage);
    // One that is spawned after sim_restore only shares the name, unless it was meant to resume.
    if (stand == STAND_FINISHED)
        return has_state || *stage || process->resumable.number < sim->checkpoints.spawned_before;
    Place place = {.entry = &process->entry, .time = sim->queue.now};
    if (stand == STAND_IN_WAIT)
        archive_wait(archive, &place);
    if (stand == STAND_UNSAFE)
        start_afresh(archive, process, places);
    if (stand == STAND_UNSAFE || stand == STAND_UNSTARTED || sim_archive_failed(archive))
        return false;
    if (stand != STAND_IN_DRAIN || has_state || *stage)
        run_to_safe_point(archive, process, stand, has_state);
    if (process->resumable.stand == STAND_AT_POINT)
        places_add(places, place);
    return false;
}

static void load_processes(Simulation *sim, SimArchive *archive, Places *places)
{
    for (Link *last = &sim->processes; last->next != &sim->processes && !sim_failed(sim);) {
        SimProcess *process = CONTAINER_OF(last->next, SimProcess, link);
        bool had_finished = false;
        if (sim_archive_enter(archive, sim_process_name(process), true)) {
            had_finished = load_process(archive, process, places);
            sim_archive_leave(archive);
        }
        if (had_finished)
            sim__process_forgo(process);
        else if (!process->done)
            last = last->next;
    }
    for (const char *name; (name = sim__archive_unread(archive));) {
        uint8_t stand = STAND_FINISHED;
        if (!sim_archive_group(archive, name))
            return;
        SIM_ARCHIVE_AS(archive, "stand", stand);
        if (stand != STAND_FINISHED)
            sim_archive_refuse(archive, "this process was running, and has not been spawned again");
        sim_archive_leave(archive);
    }
}

// One that was not pending does not matter, unless it leaves in doubt which of the others is which.
static void refuse_absent_events(SimArchive *archive)
{
    for (const char *name; (name = sim__archive_unread(archive));) {
        bool is_ambiguous = sim__archive_has_read(archive, name);
        Place place = {.time = SIM_NEVER};
        if (!sim_archive_group(archive, name))
            return;
        archive_place(archive, &place);
        if (place.time != SIM_NEVER)
            sim_archive_refuse(archive, "this event was pending, and has not been made again%s",
                               is_ambiguous ? "; give each a description of its own" : "");
        sim_archive_leave(archive);
    }
}

static void load_events(Simulation *sim, SimArchive *archive, Places *places)
{
    const Link *events = &sim->checkpoints.events;
    for (Link *link = events->next; link != events; link = link->next) {
        SimEvent *event = CONTAINER_OF(link, SimEvent, link);
        const char *name = sim_event_description(event);
        Place place = {.entry = &event->entry};
        if (sim_archive_enter(archive, name, true)) {
            unschedule(sim, &event->entry);
            archive_event(archive, event, &place);
            places_add(places, place);
            sim_archive_leave(archive);
        } else if (!sim_archive_failed(archive) && sim__archive_has_read(archive, name)) {
            sim_archive_refuse(archive,
                               "there are more events '%s' than it holds; give each a description "
                               "of its own",
                               name);
        }
    }
    refuse_absent_events(archive);
}

static void wait_again(Simulation *sim, Place *place)
{
    SimProcess *process = CONTAINER_OF(place->entry, SimProcess, entry);
    run_alone(sim, process);
    if (process->awaits_edge) {
        *(uint64_t *)process->plain_waiter.item = place->edge;
        unschedule(sim, &process->entry);
    } else if (process->resumable.stand != STAND_IN_WAIT ||
               !(queue_holds(&process->entry) || process->wakeable)) {
        place->time = SIM_NEVER; // its wait is over, or has no end in time
    }
}

void sim__agenda_load(Simulation *sim, SimArchive *archive)
{
    Places places = {.sim = sim};
    if (sim_archive_group(archive, "processes")) {
        load_processes(sim, archive, &places);
        sim_archive_leave(archive);
    }
    if (sim_archive_group(archive, "events")) {
        load_events(sim, archive, &places);
        sim_archive_leave(archive);
    }
    archive_channels(sim, archive);
    sim__checkpoint_load_late_statistics(sim, archive);

    places_sort(&places, by_wait_number);
    for (size_t i = 0; i < places.count && !sim_failed(sim); i++)
        if (places.items[i].wait_number)
            wait_again(sim, &places.items[i]);

    places_sort(&places, by_turn);
    for (size_t i = 0; i < places.count && !sim_failed(sim); i++) {
        const Place *place = &places.items[i];
        if (place->time == SIM_NEVER)
            continue;
        unschedule(sim, place->entry);
        agenda_add(sim, place->entry, place->time);
    }
    sim_dealloc(places.items);
}
