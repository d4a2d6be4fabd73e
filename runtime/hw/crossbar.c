// A crossbar. A burst waits at its target's lane, one for reads and one for writes, until it is
// granted at a clock edge, and then holds the lane for a cycle a word.
#include "hw/burst_queue.h"
#include "hw/checkpoint.h"
#include "hw/composite.h"
#include "hw/master.h"
#include "hw/ranges.h"
#include "hw/register_target.h"
#include "hw/traffic.h"
#include "hw/world.h"

#include <inttypes.h>

enum { CROWD = 32 }; // waiting sources

// The bursts of one source that wait at a lane.
typedef struct {
    HwBurstQueue bursts;
    unsigned next_turn; // the source whose turn follows
} Source;

typedef struct {
    HwCrossbar *crossbar;
    HwTarget *target;
    HwBurstQueue arriving; // by time
    Source *sources;
    unsigned source_count;
    unsigned waiting, first_turn, last_turn; // sources
    SimEvent *event;
    uint64_t free;   // the first cycle for another grant
    uint64_t *bytes; // its target's statistic, or NULL
} Lane;

struct HwCrossbar {
    HwTarget target;
    HwCrossbarOptions options;
    HwRanges map; // each owns two lanes
    HwTraffic traffic;
    SimStat *waits;
    SimProbe grant_probe;
};

// ---- Arbitration ----

// Only bursts that come through other crossbars can overtake.
static void push_by_time(HwBurstQueue *queue, HwBurst *burst)
{
    if (!queue->first || queue->last->first <= burst->first) {
        hw_bursts_push(queue, burst);
        return;
    }
    HwBurst **link = &queue->first;
    while ((*link)->first <= burst->first)
        link = &(*link)->next;
    burst->next = *link;
    *link = burst;
}

static bool make_room_for_source(Lane *lane, unsigned source)
{
    if (source < lane->source_count)
        return true;
    unsigned count = 2 * source + 1;
    Source *sources = sim__enlarge(lane->target->obj.sim, lane->sources,
                                   lane->source_count * sizeof *sources, count * sizeof *sources);
    if (!sources)
        return false;
    lane->sources = sources;
    lane->source_count = count;
    return true;
}

static void await_turn(Lane *lane, unsigned source)
{
    *(lane->waiting++ ? &lane->sources[lane->last_turn].next_turn : &lane->first_turn) = source;
    lane->last_turn = source;
}

// The oldest burst of the source whose turn it is, which then goes to the back.
static HwBurst *choose(Lane *lane, SimTime now)
{
    while (lane->arriving.first && lane->arriving.first->first < now) {
        HwBurst *burst = hw_bursts_pop(&lane->arriving);
        HwBurstQueue *queue = &lane->sources[burst->source].bursts;
        if (!queue->first)
            await_turn(lane, burst->source);
        hw_bursts_push(queue, burst);
    }
    unsigned turn = lane->first_turn;
    Source *source = &lane->sources[turn];
    HwBurst *chosen = hw_bursts_pop(&source->bursts);
    lane->first_turn = source->next_turn;
    lane->waiting--;
    if (source->bursts.first)
        await_turn(lane, turn);
    return chosen;
}

// The cycle of its grant at a free lane. A host acts after an edge, so a master's burst of the same
// instant waits for the next too.
static uint64_t first_chance(const SimClock *clock, const HwBurst *burst)
{
    return sim_clock_cycle_at(clock, burst->first) + 1;
}

static void wake_lane(Lane *lane)
{
    if (!lane->waiting && !lane->arriving.first)
        return;
    const SimClock *clock = sim_obj_clock(&lane->crossbar->target.obj);
    uint64_t cycle = lane->waiting ? 0 : first_chance(clock, lane->arriving.first);
    SimTime time = sim_clock_edge(clock, hw_later(lane->free, cycle));
    if (time < sim_event_time(lane->event))
        sim_event_reschedule(lane->event, time);
}

// Many masters outgrow the cache, and a lane knows whose turns come next.
static void prefetch_turns(const Lane *lane)
{
    const HwBurst *upcoming[HW_PREFETCH_TURNS];
    unsigned turn = lane->first_turn;
    for (unsigned i = 0; i < HW_PREFETCH_TURNS; i++, turn = lane->sources[turn].next_turn)
        upcoming[i] = lane->sources[turn].bursts.first;
    hw_prefetch_masters(upcoming);
}

static void count_grant(Lane *lane, const HwBurst *burst, SimTime now)
{
    HwCrossbar *crossbar = lane->crossbar;
    const SimClock *clock = sim_obj_clock(&crossbar->target.obj);
    uint64_t waited = sim_clock_cycle_at(clock, now) - first_chance(clock, burst);
    hw_traffic_count(&crossbar->traffic, burst);
    if (lane->bytes)
        *lane->bytes += burst->size;
    sim_stat_sample(crossbar->waits, (double)waited);
    SIM_LOG(&crossbar->grant_probe, "%s %s %s after %" PRIu64 " cycles", burst->port,
            burst->is_write ? "writes" : "reads", lane->target->obj.name, waited);
}

static void grant(Simulation *sim, void *arg)
{
    Lane *lane = arg;
    const HwCrossbar *crossbar = lane->crossbar;
    const SimClock *clock = sim_obj_clock(&crossbar->target.obj);
    SimTime period = sim_clock_period(clock);
    SimTime now = sim_now(sim);
    if (!lane->waiting && !(lane->arriving.first && lane->arriving.first->first < now))
        return; // only a damaged checkpoint asks for that
    HwBurst *burst = choose(lane, now);
    burst->can_be_sent_again = false;
    if (lane->waiting > CROWD)
        prefetch_turns(lane);
    count_grant(lane, burst, now);
    unsigned width = crossbar->options.width ? crossbar->options.width : burst->word_bytes;
    uint64_t cycles = width ? (burst->size + width - 1) / width : 1;
    SimTime latency = crossbar->options.latency * period;
    lane->free = sim_clock_cycle_at(clock, now) + cycles;
    burst->first = now + latency;
    burst->last = hw_later(burst->last, now + (cycles - 1) * period) + latency;
    burst->way_back += latency;
    lane->target->access(lane->target, burst);
    wake_lane(lane);
}

static void follow_clock(SimObj *obj)
{
    const HwRanges *map = &((HwCrossbar *)obj)->map;
    for (size_t i = 0; i < map->count; i++) {
        Lane *lanes = map->items[i].owner;
        for (Lane *lane = lanes; lane < lanes + 2; lane++) {
            sim_event_cancel(lane->event);
            wake_lane(lane);
        }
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
    if (!make_room_for_source(lane, burst->source))
        return;
    push_by_time(&lane->arriving, burst);
    wake_lane(lane);
}

HwTarget *hw_crossbar_decode(const HwCrossbar *crossbar, uint64_t address)
{
    const HwRange *range = hw_ranges_overlap(&crossbar->map, address, address);
    return range ? ((const Lane *)range->owner)->target : NULL;
}

// ---- Checkpoints ----

static bool can_be_sent_again(const HwBurstQueue *queue)
{
    for (const HwBurst *burst = queue->first; burst; burst = burst->next)
        if (!burst->can_be_sent_again)
            return false;
    return true;
}

// Bursts of one source keep their order when they are sent again, but sources would lose their
// turns.
static bool is_drained(const Lane *lane)
{
    return can_be_sent_again(&lane->arriving) &&
           (!lane->waiting ||
            (lane->waiting == 1 && can_be_sent_again(&lane->sources[lane->first_turn].bursts)));
}

static const char *drain(SimObj *obj)
{
    const HwRanges *map = &((HwCrossbar *)obj)->map;
    for (size_t i = 0; i < map->count; i++)
        for (const Lane *lanes = map->items[i].owner, *lane = lanes; lane < lanes + 2; lane++)
            if (!is_drained(lane))
                return "has a burst waiting";
    return NULL;
}

static void checkpoint(SimObj *obj, SimArchive *archive)
{
    const HwRanges *map = &((HwCrossbar *)obj)->map;
    sim_archive_require(archive, "the number of targets", "%zu", map->count);
    for (size_t i = 0; i < map->count; i++) {
        const HwRange *range = &map->items[i];
        Lane *lanes = range->owner;
        sim_archive_require(archive, "a target", "%s at 0x%" PRIx64, range->name, range->first);
        hw_archive_cycle(archive, "reads_free", &lanes[0].free);
        hw_archive_cycle(archive, "writes_free", &lanes[1].free);
    }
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

// Of two grants at one edge, the one that was asked for first reaches the target first. So they are
// not shuffled, and a checkpoint saves their order.
static SimEvent *grant_event(Lane *lane, const HwCrossbar *crossbar, const HwRange *range)
{
    const SimObj *obj = &crossbar->target.obj;
    char *description = sim_format(obj->sim, "%s: a grant at 0x%" PRIx64, obj->name, range->first);
    SimEvent *event = description ? sim_event_new(obj->sim, description, grant, lane) : NULL;
    sim_dealloc(description);
    if (event) {
        sim_event_set_daemon(event, true);
        sim_event_set_priority(event, HW_PRIORITY_GRANT);
        hw_engine_keep_order(event);
    }
    return event;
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
        *lane = (Lane){
            .crossbar = crossbar, .target = target, .event = grant_event(lane, crossbar, &range)};
    if (!lanes[0].event || !lanes[1].event)
        return;
    hw_ranges_add(&crossbar->map, sim, range);
}

void hw_crossbar_map_memory(HwCrossbar *crossbar, HwMemory *memory)
{
    HwMemoryOptions options = hw_memory_options(memory);
    hw_crossbar_map(crossbar, options.base, options.size, HW_TARGET(memory));
}

void hw_crossbar_map_component(HwCrossbar *crossbar, uint64_t address, HwComponent *component)
{
    hw_component_check_listed(component, NULL);
    HwTarget *target = hw_register_target_new(component, address);
    if (target)
        hw_crossbar_map(crossbar, address, hw_map_size(component), target);
}

// ---- The object ----

// Of the ranges that are mapped when the run begins.
static void reg_target_stats(HwCrossbar *crossbar)
{
    SimObj *obj = &crossbar->target.obj;
    size_t count = crossbar->map.count;
    uint64_t *bytes = sim_alloc(obj->sim, count * sizeof *bytes);
    const char **names = sim_alloc(obj->sim, count * sizeof *names);
    if (!count || !bytes || !names)
        return;
    for (size_t i = 0; i < count; i++) {
        Lane *lanes = crossbar->map.items[i].owner;
        lanes[0].bytes = lanes[1].bytes = &bytes[i];
        names[i] = lanes->target->obj.name;
    }
    sim_stat_vector(obj, "bytes", "Byte", "To and from each target", bytes, count, names);
    sim_dealloc(names);
}

static void reg_stats(SimObj *obj)
{
    HwCrossbar *crossbar = (HwCrossbar *)obj;
    hw_traffic_reg_stats(obj, &crossbar->traffic);
    reg_target_stats(crossbar);
    crossbar->waits = sim_stat_histogram(obj, "wait", "Cycle", "Of a burst behind others", 16);
}

static void describe(SimObj *obj, SimConfig *config)
{
    const HwRanges *map = &((HwCrossbar *)obj)->map;
    for (const HwRange *range = map->items; range != map->items + map->count; range++) {
        char addresses[48];
        snprintf(addresses, sizeof addresses, "0x%" PRIx64 "-0x%" PRIx64, range->first,
                 range->last);
        sim_config_text(config, addresses, ((const Lane *)range->owner)->target->obj.name);
    }
}

static const SimParam params[] = {
    SIM_PARAM(HwCrossbar, options.latency, "Cycles on the way to a target, and as many back"),
    SIM_PARAM(HwCrossbar, options.width, "Bytes a cycle; 0 for the burst's own word"),
    {0},
};

static const SimObjOps ops = {.type = "Crossbar",
                              .params = params,
                              .describe = describe,
                              .reg_stats = reg_stats,
                              .drain = drain,
                              .checkpoint = checkpoint,
                              .clock_changed = follow_clock};

HwCrossbar *hw_crossbar_new(Simulation *sim, const char *name, const SimClock *clock,
                            HwCrossbarOptions options)
{
    clock = hw_usable_clock(sim, name, clock);
    HwCrossbar *crossbar = SIM_OBJ_NEW(HwCrossbar, sim, name, &ops);
    if (!crossbar || !clock)
        return NULL;
    crossbar->target.access = route;
    sim_obj_set_clock(&crossbar->target.obj, clock);
    crossbar->options = options;
    sim_probe_init_messages(&crossbar->grant_probe, &crossbar->target.obj, "grant");
    return crossbar;
}
