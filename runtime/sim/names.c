// Dotted names. The index by name is built only when something is looked up.
#include "run.h"

#include <string.h>

struct NameSlot {
    SimObj *first;
    unsigned count;
};

static uint64_t hash_of(const char *name, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325U; // FNV-1a
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name[i]) * 0x100000001b3U;
    return hash ^ hash >> 32;
}

// The slot of that name, or the free one that it would take.
static NameSlot *slot_for(const Names *names, const char *name, size_t length)
{
    for (uint64_t at = hash_of(name, length);; at++) {
        NameSlot *slot = &names->slots[at & (names->capacity - 1)];
        if (!slot->first ||
            (strncmp(slot->first->name, name, length) == 0 && !slot->first->name[length]))
            return slot;
    }
}

static bool grow(Simulation *sim)
{
    Names before = sim->names, *names = &sim->names;
    size_t capacity = before.capacity ? 2 * before.capacity : 64;
    NameSlot *slots = sim_alloc(sim, capacity * sizeof *slots);
    if (!slots)
        return false;
    names->slots = slots;
    names->capacity = capacity;
    for (size_t i = 0; i < before.capacity; i++) {
        const SimObj *obj = before.slots[i].first;
        if (obj)
            *slot_for(names, obj->name, strlen(obj->name)) = before.slots[i];
    }
    sim_dealloc(before.slots);
    return true;
}

static void index_new_objects(Simulation *sim)
{
    Names *names = &sim->names;
    for (SimObj *obj = names->last ? names->last->next : sim->first_object; obj; obj = obj->next) {
        if (2 * names->count >= names->capacity && !grow(sim))
            return;
        NameSlot *slot = slot_for(names, obj->name, strlen(obj->name));
        if (slot->count++ == 0) {
            slot->first = obj;
            names->count++;
        } else {
            obj->engine->label = sim_format(sim, "%s#%u", obj->name, slot->count);
        }
        names->last = obj;
    }
}

SimObj *sim__obj_find_prefix(Simulation *sim, const char *name, size_t length)
{
    index_new_objects(sim);
    return sim->names.slots ? slot_for(&sim->names, name, length)->first : NULL;
}

void sim__names_forget(Simulation *sim)
{
    sim_dealloc(sim->names.slots);
    sim->names = (Names){0};
}

SimObj *sim_obj_find(const Simulation *sim, const char *name)
{
    return sim__obj_find_prefix(sim->root.sim, name, strlen(name));
}

SimObj *sim_obj_parent(const SimObj *obj)
{
    const char *name = obj->name;
    for (const char *dot = strchr(name, '\0'); (dot = memrchr(name, '.', (size_t)(dot - name)));) {
        SimObj *parent = sim__obj_find_prefix(obj->sim, name, (size_t)(dot - name));
        if (parent)
            return parent;
    }
    return NULL;
}

char *sim_obj_path(const SimObj *parent, const char *name)
{
    return sim_format(parent->sim, "%s%s%s", parent->name, *parent->name ? "." : "", name);
}

SimObj *sim_obj_child(const SimObj *parent, const char *name)
{
    char *path = sim_obj_path(parent, name);
    SimObj *child = path ? sim_obj_find(parent->sim, path) : NULL;
    sim_dealloc(path);
    return child;
}

const char *sim__obj_label(SimObj *obj)
{
    index_new_objects(obj->sim);
    return obj->engine->label ? obj->engine->label : obj->name;
}
