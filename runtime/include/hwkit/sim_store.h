// Stores and resources, as in SimPy. Waiting processes are served in the order they came, and a
// transfer takes no time. The `_for` forms wait at most `timeout` and give false if it ran out. The
// `try` forms never block, so callbacks can use them too.
#pragma once

#include <hwkit/sim_process.h>
#include <hwkit/sim_type.h>

// A first-in-first-out queue of items, which are copied in and out.
typedef struct SimStore SimStore;

#define SIM_UNBOUNDED SIZE_MAX

// `capacity` is at least 1, or SIM_UNBOUNDED. Memory follows the items actually held.
SimStore *sim_store_new(Simulation *sim, const char *name, size_t item_size, size_t capacity);
// Optional, since sim_free does it. No process may be waiting on it.
void sim_store_free(SimStore *store);
size_t sim_store_count(const SimStore *store);
size_t sim_store_capacity(const SimStore *store);

// `item` points to item_size bytes. Put blocks while the store is full, and get while it is empty.
#define sim_store_put(store, item) ((void)sim_store_put_for(store, item, SIM_NEVER))
#define sim_store_get(store, item) ((void)sim_store_get_for(store, item, SIM_NEVER))
#define sim_store_put_for(store, item, timeout) \
    (SIM_STORE_USE_(store, item), sim_store_put_from(store, item, timeout, SIM_HERE))
#define sim_store_get_for(store, item, timeout) \
    (SIM_STORE_USE_(store, item), sim_store_get_from(store, item, timeout, SIM_HERE))
#define sim_store_try_put(store, ...) \
    (SIM_STORE_USE_(store, (__VA_ARGS__)), sim_store_put_now(store, __VA_ARGS__))
#define sim_store_try_get(store, ...) \
    (SIM_STORE_USE_(store, (__VA_ARGS__)), sim_store_get_now(store, __VA_ARGS__))

bool sim_store_put_now(SimStore *store, const void *item);
bool sim_store_get_now(SimStore *store, void *item);
bool sim_store_put_from(SimStore *store, const void *item, SimTime timeout, const char *where);
bool sim_store_get_from(SimStore *store, void *item, SimTime timeout, const char *where);

// Something that at most `capacity` users hold at once.
typedef struct SimResource SimResource;

SimResource *sim_resource_new(Simulation *sim, const char *name, size_t capacity);
// Optional, since sim_free does it. No process may be waiting on it.
void sim_resource_free(SimResource *resource);
size_t sim_resource_users(const SimResource *resource);
size_t sim_resource_waiting(const SimResource *resource);

#define sim_resource_acquire(resource) \
    ((void)sim_resource_acquire_from(resource, SIM_NEVER, SIM_HERE))
#define sim_resource_acquire_for(resource, timeout) \
    sim_resource_acquire_from(resource, timeout, SIM_HERE)
bool sim_resource_try_acquire(SimResource *resource);
// Hands the place to the longest waiter. Releasing more than was acquired fails the run.
void sim_resource_release(SimResource *resource);

bool sim_resource_acquire_from(SimResource *resource, SimTime timeout, const char *where);
