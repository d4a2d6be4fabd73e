// A store is a ring that grows up to its capacity. Whoever makes a transfer possible also does it
// for the process that waited, so a latecomer cannot slip in before that process resumes.
#include "archive.h"
#include "process.h"

#include <string.h>

enum { FIRST_ROOM = 16 };

struct SimStore {
    Simulation *sim;
    Link line; // getters if the store is empty, putters if it is full
    size_t item_size, capacity;
    size_t count, room; // in items
    char *ring, *ring_end;
    char *head, *tail; // the oldest item, and the place for the next
    Link link;         // among those that a checkpoint holds
};

static const char *store_name(const SimStore *store)
{
    return (const char *)(store + 1);
}

// Moves the items of a ring that is full, or not there yet, to a larger one.
COLD static bool grow(SimStore *store)
{
    size_t room = store->room ? 2 * store->room : FIRST_ROOM, size;
    if (room > store->capacity)
        room = store->capacity;
    if (__builtin_mul_overflow(room, store->item_size, &size))
        size = SIZE_MAX;
    char *ring = sim_alloc(store->sim, size), *tail = ring;
    if (!ring)
        return false;
    if (store->ring) {
        tail = mempcpy(tail, store->head, (size_t)(store->ring_end - store->head));
        tail = mempcpy(tail, store->ring, (size_t)(store->head - store->ring));
        sim_dealloc(store->ring);
    }
    store->ring = store->head = ring;
    store->ring_end = ring + size;
    store->tail = tail;
    store->room = room;
    return true;
}

static void describe(const void *subject, FILE *out)
{
    const SimStore *store = subject;
    fprintf(out, "to %s store '%s' (%zu", store->count ? "put into" : "get from", store_name(store),
            store->count);
    if (store->capacity != SIM_UNBOUNDED)
        fprintf(out, " of %zu", store->capacity);
    fputs(" items)", out);
}

static inline bool wait_for_transfer(SimStore *store, void *item, SimTime timeout,
                                     const char *where)
{
    SimProcess *self = store->sim->current;
    if (UNLIKELY(!self))
        return sim__cannot_block(store->sim, where);
    process_note_wait(self, describe, store, where);
    return line_wait(store->sim, self, &store->line, item, timeout);
}

// From here on `size` is the item size, passed so that the common ones can be constants.

// Gives the place under a cursor, and moves the cursor on.
static inline char *advance(const SimStore *store, char **cursor, size_t size)
{
    char *place = *cursor;
    *cursor = place + size == store->ring_end ? store->ring : place + size;
    return place;
}

// The ring has room.
static inline bool put(SimStore *store, const void *item, size_t size)
{
    if (!list_empty(&store->line)) {
        memcpy(line_first_item(&store->line), item, size);
        return line_serve_first(store->sim, &store->line);
    }
    store->count++;
    memcpy(advance(store, &store->tail, size), item, size);
    return true;
}

// The ring has an item.
static inline bool get(SimStore *store, void *item, size_t size)
{
    char *place = advance(store, &store->head, size);
    memcpy(item, place, size);
    if (list_empty(&store->line)) {
        store->count--;
        return true;
    }
    // It was full, so the place just emptied is the tail.
    store->tail = store->head;
    memcpy(place, line_first_item(&store->line), size);
    return line_serve_first(store->sim, &store->line);
}

NOINLINE static bool put_in_general(SimStore *store, const void *item)
{
    return (store->count < store->room || grow(store)) && put(store, item, store->item_size);
}

NOINLINE static bool get_in_general(SimStore *store, void *item)
{
    return get(store, item, store->item_size);
}

// The store is not full.
static inline bool put_any_size(SimStore *store, const void *item)
{
    if (store->item_size == 8 && store->count < store->room)
        return put(store, item, 8);
    if (store->item_size == 4 && store->count < store->room)
        return put(store, item, 4);
    return put_in_general(store, item);
}

// The store is not empty.
static inline bool get_any_size(SimStore *store, void *item)
{
    if (store->item_size == 8)
        return get(store, item, 8);
    if (store->item_size == 4)
        return get(store, item, 4);
    return get_in_general(store, item);
}

SimStore *sim_store_new(Simulation *sim, const char *name, size_t item_size, size_t capacity)
{
    if (capacity == 0 || item_size == 0) {
        sim_fail(sim, "store '%s' needs a capacity and an item size of at least 1", name);
        return NULL;
    }
    SimStore *store = sim__alloc_named(sim, sizeof *store, name);
    if (!store)
        return NULL;
    *store = (SimStore){.sim = sim, .item_size = item_size, .capacity = capacity};
    list_init(&store->line);
    list_append(&sim->checkpoints.stores, &store->link);
    return store;
}

void sim_store_free(SimStore *store)
{
    if (store && sim__line_can_go(store->sim, &store->line, "store", store_name(store))) {
        list_remove(&store->link);
        sim_dealloc(store->ring);
        sim_dealloc(store);
    }
}

size_t sim_store_count(const SimStore *store)
{
    return store->count;
}

size_t sim_store_capacity(const SimStore *store)
{
    return store->capacity;
}

bool sim_store_put_now(SimStore *store, const void *item)
{
    return store->count < store->capacity && put_any_size(store, item);
}

bool sim_store_get_now(SimStore *store, void *item)
{
    return store->count > 0 && get_any_size(store, item);
}

bool sim_store_put_from(SimStore *store, const void *item, SimTime timeout, const char *where)
{
    if (store->count < store->capacity)
        return put_any_size(store, item);
    return wait_for_transfer(store, (void *)item, timeout, where);
}

bool sim_store_get_from(SimStore *store, void *item, SimTime timeout, const char *where)
{
    if (store->count > 0)
        return get_any_size(store, item);
    return wait_for_transfer(store, item, timeout, where);
}

// ---- Checkpoints ----

static void archive_store(SimArchive *archive, SimStore *store)
{
    size_t size = store->item_size, count = store->count;
    sim_archive_require(archive, "shape", "%zu items of %zu bytes", store->capacity, size);
    if (sim_archive_loading(archive)) {
        store->count = 0;
        store->tail = store->head;
    }
    char *cursor = store->head;
    for (size_t i = 0; sim_archive_enter(archive, "item", i < count); i++) {
        if (!sim_archive_loading(archive))
            sim__archive_memory(archive, "value", advance(store, &cursor, size), size, NULL);
        else if (store->count == store->capacity)
            sim_archive_refuse(archive, "the store holds more than its capacity");
        else if (store->count < store->room || grow(store))
            sim__archive_memory(archive, "value",
                                memset(advance(store, &store->tail, size), 0, size), size, NULL);
        store->count += sim_archive_loading(archive) && !sim_archive_failed(archive);
        sim_archive_leave(archive);
    }
}

void sim__stores_checkpoint(Simulation *sim, SimArchive *archive)
{
    if (!sim_archive_group(archive, "stores"))
        return;
    const Link *stores = &sim->checkpoints.stores;
    bool has_items = false;
    for (Link *link = stores->next; link != stores; link = link->next) {
        SimStore *store = CONTAINER_OF(link, SimStore, link);
        if (sim_archive_enter(archive, store_name(store), true)) {
            archive_store(archive, store);
            has_items |= store->count > 0;
            sim_archive_leave(archive);
        }
    }
    sim__archive_leave_all_read(archive);
    if (has_items)
        sim__archive_item_types(archive);
}
