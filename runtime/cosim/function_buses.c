#include "cosim/function_buses.h"

#include "cosim/function_standby.h"
#include "hw/instance.h"

enum { PORT_SPACE_BITS = 36, MOST_SKEW = 4096 };

HwFunctionBuses hw_buses;

// Timed code paces itself by an instance. This one has no one to wait for.
static HwInstance lone = {.timed = {.quiet = HW_NEVER, .barrier = HW_NEVER}};

static bool is_on_bus(const HwFunctionBus *bus, size_t port)
{
    const HwFunctionPort *about = &hw_run.function->ports[port];
    return about->bus != HW_FUNCTION_NO_BUS && about->first_stream == bus->about->first_stream;
}

// ---- The memory behind a master ----

// The pointer of the bus's bundle near which the address lies; see choose_base.
static size_t port_at(const HwFunctionBus *bus, uint64_t address)
{
    size_t port = (((address >> (PORT_SPACE_BITS - 1)) + 1) >> 1) - 1;
    return port < hw_run.function->port_count && is_on_bus(bus, port) ? port : bus->port;
}

static void serve(HwTarget *target, HwBurst *burst)
{
    size_t port = port_at((const HwFunctionBus *)target, burst->address);
    unsigned bytes = hw_run.function->ports[port].word_bytes; // a bus word may hold several
    if (!bytes)
        bytes = burst->word_bytes;
    int64_t word = (int64_t)(burst->address - hw_run.call.bases[port]) / bytes;
    uint64_t cycle = sim_clock_cycle_at(burst->clock, burst->issued);
    if (hw_run.is_logging)
        hw_function_log_burst(port, word, burst->size / bytes, burst->is_write,
                              hw_run.start_cycle + cycle);
    for (uint64_t done = 0; done < burst->size; done += bytes, word++) {
        uint64_t mask = 0;
        for (unsigned i = 0; burst->enables && i < bytes; i++)
            mask |= (uint64_t)burst->enables[done + i] << i;
        if (burst->enables && !mask)
            continue;
        if (burst->is_write)
            hw_function_store(port, word, burst->data + done, burst->enables ? &mask : NULL, cycle);
        else
            hw_function_load(port, word, burst->data + done);
    }
    hw_burst_answer(burst);
}

// ---- Streams ----

uint64_t hw_function_stream_ready(const HwFunctionBus *bus, uint64_t offered)
{
    return hw_later(bus->next, bus->about->is_written ? offered : 0) +
           hw_link_stall(&bus->link, HW_AXI_W);
}

void hw_function_stream_peek(const HwFunctionBus *bus, void *word)
{
    memset(word, 0, bus->about->word_bytes);
    hw_function_load(bus->port, bus->word, word);
}

void hw_function_stream_move(HwFunctionBus *bus, uint64_t cycle, const void *word)
{
    if (bus->about->is_written)
        hw_function_store(bus->port, bus->word, word, NULL, cycle);
    bus->word++;
    bus->next = cycle + 1;
    bus->link.transfers[HW_AXI_W]++;
}

// ---- The far ends of timed code's streams ----

static HwFunctionBus *bus_of(const HwPort *port)
{
    return port->far_owner;
}

static unsigned number_of(const HwPort *port)
{
    return (unsigned)(port - bus_of(port)->channels);
}

static uint64_t channel_ready(const HwPort *port, uint64_t offered)
{
    (void)offered;
    return hw_later(hw_adapter_ready(&bus_of(port)->adapter, number_of(port)), port->ring.next);
}

static void channel_take(HwPort *port, uint64_t cycle, void *word)
{
    port->ring.next = cycle + 1;
    hw_adapter_take(&bus_of(port)->adapter, number_of(port), cycle, word);
    hw_adapter_collect(&bus_of(port)->adapter);
}

static void channel_put(HwPort *port, uint64_t cycle, const void *word, bool last)
{
    port->ring.next = cycle + 1;
    hw_adapter_put(&bus_of(port)->adapter, number_of(port), cycle, word, last);
    hw_adapter_collect(&bus_of(port)->adapter);
}

static uint64_t stream_ready(const HwPort *port, uint64_t offered)
{
    return hw_function_stream_ready(bus_of(port), offered);
}

static void stream_take(HwPort *port, uint64_t cycle, void *word)
{
    hw_function_stream_peek(bus_of(port), word);
    hw_function_stream_move(bus_of(port), cycle, NULL);
}

static void stream_put(HwPort *port, uint64_t cycle, const void *word, bool last)
{
    (void)last;
    hw_function_stream_move(bus_of(port), cycle, word);
}

static const HwFarEnd channel_end = {channel_ready, channel_take, channel_put, NULL};
static const HwFarEnd stream_end = {stream_ready, stream_take, stream_put, NULL};

// ---- Launches ----

static void watch_bus(const HwFunctionBus *bus)
{
    const HwLink *link = &bus->link;
    const char *port = bus->about->name;
    if (bus->about->bus == HW_FUNCTION_AXIS) {
        hw_standby_counter(port, "words", "Count", "Words moved", &link->transfers[HW_AXI_W]);
        return;
    }
    for (const HwTrafficStat *stat = hw_traffic_stats; stat->name; stat++)
        hw_standby_counter(port, stat->name, stat->unit, stat->description,
                           hw_traffic_counter(&link->traffic, stat));
}

static void open_bus(HwFunctionBus *bus, const SimClock *clock, size_t port)
{
    const HwFunctionPort *about = &hw_run.function->ports[port];
    *bus = (HwFunctionBus){
        .target = {.obj.sim = clock->obj.sim, .access = serve}, .port = port, .about = about};
    hw_link_init_private(&bus->link, clock, about->name, about->bus_bytes, hw_run.settings.stall,
                         &bus->target);
    watch_bus(bus);
    bool is_master = about->bus == HW_FUNCTION_M_AXI;
    if (is_master && !hw_adapter_init(&bus->adapter, &bus->link))
        hw_function_fail(HW_FAILURE_TEST, "failure", "out of memory");
    for (unsigned i = 0; i < (is_master ? HWKIT_CHANNELS : 1); i++) {
        bus->channels[i] = (HwPort){
            .instance = &lone, .far = is_master ? &channel_end : &stream_end, .far_owner = bus};
        lone.timed.streams[about->first_stream + i] = &bus->channels[i].ring;
    }
}

static bool needs_new_bus(size_t port)
{
    for (const HwFunctionBus *bus = hw_buses.first; bus < hw_buses.end; bus++)
        if (is_on_bus(bus, port))
            return false;
    return hw_run.function->ports[port].bus != HW_FUNCTION_NO_BUS;
}

void hw_function_buses_open(void)
{
    size_t count = hw_run.function->port_count;
    hw_run.call.bases = hw_function_resize(NULL, count * sizeof(uint64_t));
    hw_run.call.timed = &lone.timed;
    lone.timed.streams = hw_function_resize(NULL, count * HWKIT_CHANNELS * sizeof(HwStream *));
    hw_buses.first = hw_buses.end = hw_function_resize(NULL, count * sizeof(HwFunctionBus));
    const SimClock *clock = NULL; // its simulation never runs, and only holds things
    for (size_t i = 0; i < count; i++) {
        if (!needs_new_bus(i))
            continue;
        Simulation *sim = clock ? NULL : sim_new();
        if (sim)
            clock = sim_clock_new(sim, "ap_clk", hw_run.function->period_ps);
        if (!clock)
            hw_function_fail(HW_FAILURE_TEST, "failure", "out of memory");
        open_bus(hw_buses.end++, clock, i);
    }
}

// With stalls, each launch also finds its arrays at other distances from a burst's boundary.
static uint64_t choose_base(const HwFunctionBus *bus, size_t port)
{
    uint64_t draw = -(hw_run.launch * hw_run.function->port_count + port);
    uint64_t skew = hw_run.settings.stall ? sim_random_at(bus->link.stalls, draw) : 0;
    return ((uint64_t)(port + 1) << PORT_SPACE_BITS) +
           skew % MOST_SKEW * hw_run.function->ports[port].word_bytes;
}

void hw_function_buses_begin_launch(void)
{
    for (HwFunctionBus *bus = hw_buses.first; bus < hw_buses.end; bus++) {
        bus->word = 0;
        bus->next = bus->link.reads.next_cycle = bus->link.writes.next_cycle = 0;
        hw_adapter_restart(&bus->adapter);
        for (unsigned i = 0; i < HWKIT_CHANNELS; i++)
            bus->channels[i].ring.next = 0;
        for (size_t port = bus->port; port < hw_run.function->port_count; port++)
            if (is_on_bus(bus, port) && hw_run.function->ports[port].base_pin)
                hw_run.call.bases[port] = choose_base(bus, port);
    }
}
