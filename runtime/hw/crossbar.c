// A crossbar. A burst waits at its target's lane, one for reads and one for writes, until it is
// granted at a clock edge, and then holds the lane for a cycle a word.
#include "hw/composite.h"
#include "hw/ranges.h"
#include "hw/register_target.h"
#include "hw/world.h"

#include <inttypes.h>

typedef struct {
    HwCrossbar *crossbar;
    HwTarget *target;
    HwBurst *first, *last; // as they came
    SimEvent *event;
    SimTime free;
    unsigned granted; // the source that went last
} Lane;

struct HwCrossbar {
    HwTarget target;
    const SimClock *clock;
    HwCrossbarOptions options;
    HwRanges map; // each owns two lanes
};

// ---- Arbitration ----

// Of the bursts that have arrived, unlinks the oldest from the next source in turn.
static HwBurst *choose(Lane *lane, SimTime now)
{
    HwBurst *chosen = NULL;
    HwBurst *before_chosen = NULL;
    for (HwBurst *burst = lane->first, *before = NULL; burst; before = burst, burst = burst->next) {
        if (burst->first <= now &&
            (!chosen || burst->source - lane->granted - 1 < chosen->source - lane->granted - 1)) {
            chosen = burst;
            before_chosen = before;
        }
    }
    if (!chosen)
        return NULL;
    *(before_chosen ? &before_chosen->next : &lane->first) = chosen->next;
    if (lane->last == chosen)
        lane->last = before_chosen;
    lane->granted = chosen->source;
    return chosen;
}

static void wake_lane(Lane *lane, SimTime arrival)
{
    SimTime time = hw_later(arrival, lane->free);
    if (time < sim_event_time(lane->event))
        sim_event_reschedule(lane->event, time);
}

static void grant(Simulation *sim, void *arg)
{
    Lane *lane = arg;
    const HwCrossbar *crossbar = lane->crossbar;
    SimTime period = sim_clock_period(crossbar->clock);
    SimTime now = sim_now(sim);
    HwBurst *burst = choose(lane, now);
    if (burst) {
        unsigned width = crossbar->options.width ? crossbar->options.width : burst->word_bytes;
        uint64_t cycles = width ? (burst->size + width - 1) / width : 1;
        SimTime latency = crossbar->options.latency * period;
        lane->free = now + cycles * period;
        burst->first = now + latency;
        burst->last = hw_later(burst->last, lane->free - period) + latency;
        burst->way_back += latency;
        lane->target->access(lane->target, burst);
    }
    for (const HwBurst *waiting = lane->first; waiting; waiting = waiting->next) {
        wake_lane(lane, waiting->first);
        if (waiting->first <= lane->free)
            break;
    }
}

// ---- Decoding ----

static void refuse_unmapped(const HwCrossbar *crossbar, const HwBurst *burst)
{
    const HwTarget *self = &crossbar->target;
    const HwRange *nearest = hw_ranges_nearest(&crossbar->map, burst->address);
    if (!nearest)
        hw_burst_fail(self, burst, "but nothing is mapped on %s", self->obj.name);
    else if (burst->address >= nearest->first && burst->address <= nearest->last)
        hw_burst_fail(self, burst, "which runs past the end of %s on %s",
                      hw_range_text(self->obj.sim, nearest), self->obj.name);
    else
        hw_burst_fail(self, burst, "which is not mapped on %s; the nearest is %s", self->obj.name,
                      hw_range_text(self->obj.sim, nearest));
}

static void route(HwTarget *target, HwBurst *burst)
{
    HwCrossbar *crossbar = (HwCrossbar *)target;
    const HwRange *range = hw_ranges_overlap(&crossbar->map, burst->address, burst->address);
    if (!range || burst->size - 1 > range->last - burst->address) {
        refuse_unmapped(crossbar, burst);
        return;
    }
    Lane *lane = (Lane *)range->owner + burst->is_write;
    // A host acts after an edge, so a master's burst of the same instant waits for the next too.
    burst->first = sim_clock_edge_after(crossbar->clock, burst->first);
    burst->next = NULL;
    *(lane->first ? &lane->last->next : &lane->first) = burst;
    lane->last = burst;
    wake_lane(lane, burst->first);
}

HwTarget *hw_crossbar_decode(const HwCrossbar *crossbar, uint64_t address)
{
    const HwRange *range = hw_ranges_overlap(&crossbar->map, address, address);
    return range ? ((const Lane *)range->owner)->target : NULL;
}

// ---- The map ----

// Whether some of these addresses lead from `target` back to `crossbar`.
static bool leads_back(const HwTarget *target, const HwCrossbar *crossbar, uint64_t first,
                       uint64_t last)
{
    if (target == &crossbar->target || target->access != route)
        return target == &crossbar->target;
    const HwRanges *map = &((const HwCrossbar *)target)->map;
    for (size_t i = hw_ranges_search(map, first); i < map->count && map->items[i].first <= last;
         i++) {
        const HwRange *range = &map->items[i];
        if (leads_back(((const Lane *)range->owner)->target, crossbar,
                       hw_later(first, range->first), last < range->last ? last : range->last))
            return true;
    }
    return false;
}

static const char *map_fault(const HwCrossbar *crossbar, const HwRange *range,
                             const HwTarget *target)
{
    Simulation *sim = crossbar->target.obj.sim;
    if (target->obj.sim != sim)
        return "they are in different simulations";
    if (range->last < range->first)
        return "it runs past the end of the address space";
    const HwRange *taken = hw_ranges_overlap(&crossbar->map, range->first, range->last);
    if (taken)
        return sim_format(sim, "it overlaps %s", hw_range_text(sim, taken));
    return leads_back(target, crossbar, range->first, range->last) ? "it leads back there" : NULL;
}

void hw_crossbar_map(HwCrossbar *crossbar, uint64_t base, uint64_t size, HwTarget *target)
{
    Simulation *sim = crossbar->target.obj.sim;
    HwRange range = {base, size ? base + size - 1 : UINT64_MAX, target->obj.name, NULL};
    const char *fault = map_fault(crossbar, &range, target);
    if (fault) {
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "cannot map %s on %s: %s",
                    hw_range_text(sim, &range), crossbar->target.obj.name, fault);
        return;
    }
    Lane *lanes = range.owner = sim_alloc(sim, 2 * sizeof *lanes);
    if (!lanes)
        return;
    for (Lane *lane = lanes; lane < lanes + 2; lane++)
        *lane = (Lane){.crossbar = crossbar,
                       .target = target,
                       .event = hw_daemon_event(sim, "a grant", grant, lane, HW_PRIORITY_GRANT)};
    if (lanes[0].event && lanes[1].event)
        hw_ranges_add(&crossbar->map, sim, range);
}

void hw_crossbar_map_memory(HwCrossbar *crossbar, HwMemory *memory)
{
    HwMemoryOptions options = hw_memory_options(memory);
    hw_crossbar_map(crossbar, options.base, options.size, HW_TARGET(memory));
}

void hw_crossbar_map_component(HwCrossbar *crossbar, uint64_t address, HwComponent *component)
{
    HwTarget *target = hw_register_target_new(component, address);
    if (target)
        hw_crossbar_map(crossbar, address, hw_map_size(component), target);
}

HwCrossbar *hw_crossbar_new(Simulation *sim, const char *name, const SimClock *clock,
                            HwCrossbarOptions options)
{
    if (!clock || clock->sim != sim) {
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "%s needs a clock of its own simulation", name);
        clock = sim_clock_new(sim, "none", SIM_NS);
    }
    HwCrossbar *crossbar = SIM_OBJ_NEW(HwCrossbar, sim, name, NULL);
    if (!crossbar || !clock)
        return NULL;
    crossbar->target.access = route;
    crossbar->clock = clock;
    crossbar->options = options;
    return crossbar;
}
