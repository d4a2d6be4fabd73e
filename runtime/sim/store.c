// A store is a ring that grows up to its capacity. Whoever makes a transfer possible also does it
// for the process that waited, so a latecomer cannot slip in before that process resumes.
#include "process.h"

#include <string.h>

enum { FIRST_ROOM = 16 };

struct SimStore {
    Simulation *sim;
    Link line; // getters if the store is empty, putters if it is full
    char *items;
    size_t item_size, capacity;
    size_t room, head, count; // in items
};

static const char *store_name(const SimStore *store)
{
    return (const char *)(store + 1);
}

static inline void copy_item(const SimStore *store, void *to, const void *from)
{
    if (store->item_size == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else if (store->item_size == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else
        memcpy(to, from, store->item_size);
}

// Moves the items of a ring that is full, or not there yet, to a larger one.
COLD static bool grow(SimStore *store)
{
    size_t room = store->room ? 2 * store->room : FIRST_ROOM, size;
    if (room > store->capacity)
        room = store->capacity;
    if (__builtin_mul_overflow(room, store->item_size, &size))
        size = SIZE_MAX;
    char *items = sim_alloc(store->sim, size);
    if (!items)
        return false;
    if (store->items) {
        size_t wrapped = store->head * store->item_size;
        size_t unwrapped = store->room * store->item_size - wrapped;
        memcpy(items, store->items + wrapped, unwrapped);
        memcpy(items + unwrapped, store->items, wrapped);
        sim_dealloc(store->items);
    }
    store->items = items;
    store->room = room;
    store->head = 0;
    return true;
}

static inline void push(SimStore *store, const void *item)
{
    size_t tail = store->head + store->count++;
    if (tail >= store->room)
        tail -= store->room;
    copy_item(store, store->items + tail * store->item_size, item);
}

static inline bool try_put(SimStore *store, const void *item)
{
    if (store->count == store->capacity)
        return false;
    if (!list_empty(&store->line))
        copy_item(store, line_serve_first(store->sim, &store->line), item);
    else if (store->count < store->room || grow(store))
        push(store, item);
    else
        return false;
    return true;
}

static inline bool try_get(SimStore *store, void *item)
{
    if (store->count == 0)
        return false;
    copy_item(store, item, store->items + store->head * store->item_size);
    store->head = store->head + 1 == store->room ? 0 : store->head + 1;
    store->count--;
    if (!list_empty(&store->line))
        push(store, line_serve_first(store->sim, &store->line));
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
    return sim__wait_in_line(store->sim, self, &store->line, item, timeout);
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
    return store;
}

void sim_store_free(SimStore *store)
{
    if (store && sim__line_can_go(store->sim, &store->line, "store", store_name(store))) {
        sim_dealloc(store->items);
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

bool sim_store_try_put(SimStore *store, const void *item)
{
    return try_put(store, item);
}

bool sim_store_try_get(SimStore *store, void *item)
{
    return try_get(store, item);
}

bool sim_store_put_from(SimStore *store, const void *item, SimTime timeout, const char *where)
{
    if (try_put(store, item))
        return true;
    return wait_for_transfer(store, (void *)item, timeout, where);
}

bool sim_store_get_from(SimStore *store, void *item, SimTime timeout, const char *where)
{
    if (try_get(store, item))
        return true;
    return wait_for_transfer(store, item, timeout, where);
}
