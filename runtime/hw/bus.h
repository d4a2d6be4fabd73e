// The host's bus master.
//
// Accesses to one component go one at a time, in the order asked. Unstalled, a write takes three
// cycles (address, data, response) and a read two (address, data), or three from a window. A write
// is posted: the caller goes on once it has taken effect, without waiting for the response.
#pragma once

#include "hw/world.h"

// Makes any access to a word, and gives what a read finds. `field` is the one at `offset`, or NULL.
uint32_t hw_bus_access(HwInstance *instance, HwField *field, bool is_write, uint32_t offset,
                       uint32_t value, unsigned strobes, const char *where);

// The cycle from which the next access has the bus.
static inline uint64_t hw_bus_claim(HwInstance *instance, bool is_steady)
{
    uint64_t first = instance->bus_keeper->bus_free;
    SimTime now = sim_now(instance->sim);
    if (!is_steady)
        first = hw_later(first, sim_clock_cycle_at(instance->clock, now) + 1);
    else if (now >= hw_instance_steady_edge(instance, first))
        first = now / sim_clock_period(instance->clock) + 1;
    instance->accesses++;
    hw_engine_leave_safety(instance->sim);
    if (instance->dozing)
        sim_wake_at(instance->process, hw_instance_edge(instance, first));
    return first;
}

static inline void hw_bus_free_from(HwInstance *instance, uint64_t cycle)
{
    instance->bus_keeper->bus_free = instance->bus_free = cycle;
}

// ---- The usual access: no stalls, pins, listeners, window or clock that may change ----

static inline bool hw_bus_is_plain(const HwInstance *instance, const HwField *field)
{
    return instance->plain_bus && !sim_probe_active(&instance->bus_probe) &&
           !(field && field->is_window) && hw_engine_self(instance->sim);
}

// Waits for the edge at which a write takes effect, and gives its cycle.
static inline uint64_t hw_bus_await_write(HwInstance *instance)
{
    uint64_t cycle = hw_bus_claim(instance, true) + 1;
    hw_bus_free_from(instance, cycle + 2);
    SimTime time = hw_instance_steady_edge(instance, cycle);
    instance->world->last_access = time;
    hw_engine_wait_until(instance->sim, time);
    return cycle;
}

// Waits until what a read will find is settled, and gives its cycle.
static inline uint64_t hw_bus_begin_read(HwInstance *instance)
{
    uint64_t cycle = hw_bus_claim(instance, true);
    hw_bus_free_from(instance, cycle + 2);
    SimTime time = hw_instance_steady_edge(instance, cycle - 1);
    if (time > sim_now(instance->sim))
        hw_engine_wait_until(instance->sim, time);
    return cycle;
}

static inline void hw_bus_end_read(HwInstance *instance, uint64_t cycle, bool is_of_field)
{
    SimTime time = hw_instance_steady_edge(instance, cycle + 1);
    if (is_of_field)
        instance->world->last_access = time;
    hw_engine_wait_until(instance->sim, time);
}

// ---- A word, by the shorter way if that is open ----

static inline uint32_t hw_bus_read(HwInstance *instance, HwField *field, uint32_t offset,
                                   const char *where)
{
    if (!hw_bus_is_plain(instance, field))
        return hw_bus_access(instance, field, false, offset, 0, 0xf, where);
    uint64_t cycle = hw_bus_begin_read(instance);
    uint32_t value = hw_control_read(instance, cycle, field, offset);
    hw_bus_end_read(instance, cycle, field);
    return value;
}

static inline void hw_bus_write(HwInstance *instance, HwField *field, uint32_t offset,
                                uint32_t value, unsigned strobes, const char *where)
{
    if (hw_bus_is_plain(instance, field))
        hw_control_write(instance, hw_bus_await_write(instance), field, offset, value, strobes);
    else
        hw_bus_access(instance, field, true, offset, value, strobes, where);
}
