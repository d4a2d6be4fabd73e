// The paths of a stream that are not inline: stalls, clock crossings, probes and waking the far
// end.
#include "hw/world.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SYNCHRONIZER_CYCLES = 2,
    MAX_DEPTH = 1 << 26,
};

bool hw_port_make_ring(HwPort *port, uint64_t words)
{
    uint64_t places = 1;
    while (places < words)
        places *= 2;
    HwStream *ring = &port->ring;
    ring->mask = places - 1;
    ring->stamps = sim_alloc(port->instance->sim, places * (sizeof *ring->stamps + port->size));
    if (ring->stamps)
        ring->words = (unsigned char *)(ring->stamps + places);
    return ring->stamps;
}

// Widens the inline path to all that the far end has settled.
static inline void refresh(HwPort *port)
{
    const HwPort *peer = port->peer;
    HwStream *ring = &port->ring;
    if (port->checked || (peer && peer->awaited) || sim_probe_active(&port->instance->stream_probe))
        ring->readable = ring->writable = 0;
    else if (port->is_output)
        ring->writable = peer ? peer->ring.count + ring->depth : hw_dma_writable(port);
    else
        ring->readable = peer ? peer->ring.count : port->dma.moved;
}

static inline bool has_empty_register(const HwPort *port)
{
    return port->polled && port->is_output && port->ring.count == port->reset_count;
}

static inline bool peer_has_settled(const HwPort *port)
{
    return port->ring.count < port->peer->ring.count + (port->is_output ? port->ring.depth : 0) ||
           has_empty_register(port);
}

bool hw_port_settled(HwPort *port)
{
    uint64_t count = port->ring.count;
    if (port->far)
        return port->far->ready(port, 0) != HW_NEVER;
    if (port->peer)
        return peer_has_settled(port);
    if (port->is_output && port->polled)
        return count == port->dma.moved && hw_dma_open_ring(port);
    if (port->is_output)
        return port->dma.open;
    if (count == port->dma.moved && port->dma.first)
        hw_dma_feed(port);
    return count < port->dma.moved;
}

static inline uint64_t settled_cycle(const HwPort *port, uint64_t offered, unsigned stall)
{
    const HwStream *stream = &port->ring;
    unsigned delay = stall ? hw_stall_cycles(port->stalls, stall, stream->count) : 0;
    if (!port->is_output)
        return hw_ring_word_cycle(stream) + delay;
    if (has_empty_register(port))
        return 0;
    uint64_t room = hw_ring_room_cycle(stream);
    if (!delay)
        return room;
    return hw_later(room, hw_later(port->polled ? 0 : offered, stream->next) + delay);
}

NOINLINE static uint64_t ready_in_general(HwPort *port, uint64_t offered)
{
    if (port->far)
        return port->far->ready(port, offered);
    return hw_port_settled(port) ? settled_cycle(port, offered, port->stall) : HW_NEVER;
}

// Kernels that take turns at a short FIFO come here every few words.
static inline uint64_t ready_cycle(HwPort *port, uint64_t offered)
{
    if (!port->peer || port->stall || !port->ring.count)
        return ready_in_general(port, offered);
    if (!peer_has_settled(port))
        return HW_NEVER;
    if (!port->is_output)
        refresh(port);
    return settled_cycle(port, offered, 0);
}

uint64_t hw_stream_ready(HwStream *stream, uint64_t offered)
{
    return ready_cycle(hw_port_of(stream), offered);
}

void hw_port_await(HwPort *port)
{
    port->awaited = true;
    if (port->peer)
        port->peer->ring.readable = port->peer->ring.writable = 0;
}

void hw_port_notify(HwPort *port, uint64_t cycle)
{
    if (!port->awaited)
        return;
    port->awaited = false;
    HwInstance *instance = port->instance;
    if (instance->wakes_at_once)
        sim_wake(instance->process);
    else
        sim_wake_at(instance->process, hw_instance_edge(instance, cycle));
}

uint64_t hw_stream_wait(HwStream *stream, uint64_t wanted, const char *where)
{
    HwPort *port = hw_port_of(stream);
    HwInstance *instance = port->instance;
    uint64_t ready;
    while ((ready = ready_cycle(port, wanted)) == HW_NEVER) {
        hw_port_await(port);
        instance->waited_on = port;
        instance->where = where;
        // Its next step is this transfer, whose cycle the ring will tell. So it need not wait for
        // that edge, and can take the engine's short path: this instant, at the default priority.
        instance->wakes_at_once = true;
        hw_instance_will_block(instance);
        hw_engine_set_priority(instance->process, SIM_PRIORITY_DEFAULT);
        sim_block(instance->sim, hw_instance_describe, instance, hw_instance_where(instance));
        hw_engine_set_priority(instance->process, HW_PRIORITY_EDGE);
        instance->wakes_at_once = instance->woke_peer = false;
        instance->waited_on = NULL;
        instance->timed.quiet = 0;
    }
    return hw_later(ready, wanted);
}

// Lets the far end of a FIFO see the transfer just made in `cycle`.
static inline void pass_on(HwPort *port, uint64_t cycle)
{
    HwPort *peer = port->peer;
    uint64_t visible = cycle + 1;
    if (peer->instance->clock != port->instance->clock) {
        SimTime time = hw_instance_edge(port->instance, cycle);
        visible = sim_clock_cycle_at(peer->instance->clock, time) + 1 + port->synchronizer;
        uint64_t *stamp = &port->ring.stamps[(port->ring.count - 1) & port->ring.mask];
        *stamp = visible << 1 | (*stamp & 1);
    }
    if (peer->awaited) {
        hw_port_notify(peer, visible);
        port->instance->timed.quiet = 0;
        port->instance->woke_peer |= peer->instance->wakes_at_once;
    }
}

static inline void announce(HwPort *port, uint64_t wanted, uint64_t cycle, const void *word,
                            bool last)
{
    HwInstance *instance = port->instance;
    port->ring.waited += cycle - wanted;
    if (port->ring.count == 1)
        port->first_cycle = cycle;
    SIM_PROBE_NOTIFY(&instance->stream_probe,
                     &(HwTransfer){
                         .kind = port->is_output ? HW_TRANSFER_WORD_OUT : HW_TRANSFER_WORD_IN,
                         .cycle = cycle,
                         .time = hw_instance_edge(instance, cycle),
                         .stream = (unsigned)(port - instance->ports),
                         .port = port->name,
                         .index = port->ring.count - 1,
                         .word = word,
                         .size = port->size,
                         .last = last,
                         .waited = cycle - wanted,
                     });
}

static inline void keep_pace(HwInstance *instance, uint64_t cycle)
{
    HwTimed *timed = &instance->timed;
    if (cycle >= timed->barrier || (UNLIKELY(instance->waits_for_edges) && cycle >= timed->quiet))
        hw_timed_catch_up(timed, cycle);
}

bool hw_stream_take(HwStream *stream, uint64_t wanted, uint64_t cycle, void *word)
{
    HwPort *port = hw_port_of(stream);
    keep_pace(port->instance, cycle);
    if (port->far) {
        port->far->take(port, cycle, word);
        return false;
    }
    bool last = hw_port_ring_take(port, cycle, word);
    announce(port, wanted, cycle, word, last);
    if (port->peer)
        pass_on(port, cycle);
    refresh(port);
    return last;
}

void hw_stream_put(HwStream *stream, uint64_t wanted, uint64_t cycle, const void *word, bool last)
{
    HwPort *port = hw_port_of(stream);
    keep_pace(port->instance, cycle);
    if (port->far) {
        port->far->put(port, cycle, word, last);
        return;
    }
    hw_port_ring_put(port, cycle, word, last);
    announce(port, wanted, cycle, word, last);
    if (port->peer)
        pass_on(port, cycle);
    else
        hw_dma_drain(port);
    refresh(port);
}

// The reason why the two cannot be joined, or NULL.
static const char *connection_fault(const HwPort *from, const HwPort *to, int64_t depth)
{
    if (from->instance->sim != to->instance->sim)
        return "they are in different simulations";
    if (!from->is_output || to->is_output)
        return "a FIFO leads from an output to an input";
    if (from->peer || to->peer)
        return from->peer ? "the output is connected already" : "the input is connected already";
    if (from->ring.count || from->dma.receiver || to->dma.sent || from->dma.claimed ||
        to->dma.claimed)
        return "one of them is in use by the host";
    if (depth < 1 || depth > MAX_DEPTH)
        return "the depth must be from 1 to 67108864 words";
    return NULL;
}

void hw_stream_connect(HwStream *from, HwStream *to, int64_t depth, const char *where)
{
    HwPort *writer = hw_port_of(from);
    HwPort *reader = hw_port_of(to);
    Simulation *sim = writer->instance->sim;
    const HwSettings *settings = &writer->instance->world->settings;
    if (settings->depths) {
        sim_result_add(sim_format(sim, "fifo:%lld:%s", (long long)depth, writer->name), 1);
        depth = (int64_t)hw_settings_depth(settings, writer->name, (uint64_t)depth);
    }
    const char *fault = connection_fault(writer, reader, depth);
    if (fault) {
        sim_fail_at(sim, HW_STATUS_REFUSED, where, "cannot connect %s to %s: %s", writer->name,
                    reader->name, fault);
        return;
    }
    sim_dealloc(from->stamps);
    if (!hw_port_make_ring(writer, (uint64_t)depth))
        return;
    from->depth = to->depth = (uint64_t)depth;
    hw_ring_share(from, to);
    writer->peer = reader;
    reader->peer = writer;
    if (sim_clock_domain(writer->instance->clock) != sim_clock_domain(reader->instance->clock)) {
        writer->checked = reader->checked = true;
        writer->synchronizer = reader->synchronizer = SYNCHRONIZER_CYCLES;
    }

    // Made mid-run, the FIFO has room from the next edge.
    if (sim_now(sim) > 0 || writer->awaited) {
        uint64_t cycle = sim_clock_cycle(writer->instance->clock) + 1;
        from->next = cycle;
        hw_port_notify(writer, cycle);
    }
}

static void widen_ring(HwPort *writer)
{
    HwStream *ring = &writer->ring;
    HwStream old = *ring;
    if (!hw_port_make_ring(writer, 2 * (old.mask + 1)))
        return;
    for (uint64_t index = old.count - old.mask - 1; index != old.count; index++) {
        ring->stamps[index & ring->mask] = old.stamps[index & old.mask];
        memcpy(ring->words + (index & ring->mask) * writer->size,
               old.words + (index & old.mask) * writer->size, writer->size);
    }
    hw_ring_share(ring, &writer->peer->ring);
    sim_dealloc(old.stamps);
}

// The reader passes over the words.
static void empty_fifo(const HwPort *writer)
{
    const HwStream *ring = &writer->ring;
    HwPort *reader = writer->peer;
    if (reader->ring.count == 0)
        reader->first_cycle = writer->first_cycle;
    reader->dropped += ring->count - reader->ring.count;
    reader->ring.count = ring->count;
    reader->ring.next = hw_later(reader->ring.next, ring->next);
    memset(ring->stamps, 0, (ring->mask + 1) * sizeof *ring->stamps);
}

// A FIFO between two components belongs to neither, and keeps all that it was given. That includes
// the word in a polled output's register, whose next word may then need a place more.
void hw_port_reset(HwPort *port)
{
    HwStream *ring = &port->ring;
    port->awaited = false;
    port->reset_count = ring->count;
    if (!port->is_output)
        return;
    if (!port->peer) {
        port->dma.moved = ring->count;
    } else if (port->is_inner) {
        empty_fifo(port);
    } else if (port->polled && hw_port_backlog(port) > ring->mask) {
        widen_ring(port);
    }
}

uint64_t hw_port_backlog(const HwPort *port)
{
    uint64_t count = port->ring.count;
    if (port->is_output)
        return count - (port->peer ? port->peer->ring.count : port->dma.moved);
    return (port->peer ? port->peer->ring.count : port->dma.sent) - count;
}

void hw_port_describe(const HwPort *port, FILE *out)
{
    if (port->far) {
        port->far->describe(port, out);
        return;
    }
    fprintf(out, "to %s %s (", port->is_output ? "write" : "read", port->name);
    if (port->peer)
        fprintf(out, "%" PRIu64 " of %" PRIu64 " words in the FIFO %s %s)", hw_port_backlog(port),
                port->ring.depth, port->is_output ? "to" : "from", port->peer->name);
    else if (port->is_output)
        fprintf(out, "full: it is not connected, and no host_recv is under way)");
    else
        fprintf(out, "empty: it has read %" PRIu64 " of the %" PRIu64 " words that the host sent)",
                port->ring.count, port->dma.sent);
}

void hw_stream_unlisted(const char *where)
{
    hw_refuse_unlisted("stream", "component", "HW_STREAM_IN or HW_STREAM_OUT", where);
}
