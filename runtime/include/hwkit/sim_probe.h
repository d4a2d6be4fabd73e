// Probe points, as in gem5: an object announces what happens in it, and any number of listeners
// (logs, profiles, traces) watch without the object knowing them.
#pragma once

#include <hwkit/sim_object.h>

typedef struct SimProbe SimProbe;
typedef struct SimListener SimListener;
typedef struct SimProbeFormat SimProbeFormat; // sim_eventlog.h

// `data` has the type that the probe point documents, and lasts for the call. A listener must not
// block.
typedef void (*SimListenFn)(const SimProbe *probe, const void *data, void *arg);

// Lives inside its object. The fields are for reading.
struct SimProbe {
    SimListener *listeners; // for sim_probe_active
    SimObj *owner;
    const char *name;
    SimProbe *next; // of the same owner, in the order added
    const SimProbeFormat *format;
};

void sim_probe_init(SimProbe *probe, SimObj *owner, const char *name);
// NULL if the object has no such point.
SimProbe *sim_probe_find(const SimObj *owner, const char *name);

// Listeners are called in the order added.
SimListener *sim_probe_listen(SimProbe *probe, SimListenFn fn, void *arg);
// Optional, since sim_free does it. Safe at any time, also from a listener.
void sim_listener_free(SimListener *listener);

static inline bool sim_probe_active(const SimProbe *probe)
{
    return __builtin_expect(probe->listeners != NULL, 0);
}

// Calls the listeners with a pointer to the data, which is not even evaluated if there are none:
//     SIM_PROBE_NOTIFY(&self->sent, &(Packet){.id = id, .size = size});
#define SIM_PROBE_NOTIFY(probe, ...) \
    (sim_probe_active(probe) ? sim_probe_notify(probe, __VA_ARGS__) : (void)0)
void sim_probe_notify(SimProbe *probe, const void *data);
