// The host's end of a stream. Words pass through the port's ring in batches.
#include "hw/instance.h"

#include <inttypes.h>

enum { RING_BYTES = 4096 };

struct HwPacket {
    HwPacket *next;
    uint64_t first_cycle;
    size_t count, fed;
    unsigned char words[];
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

// How many of `count` words from number `index` lie in one piece in the ring.
static uint64_t unwrapped(const HwStream *ring, uint64_t index, uint64_t count)
{
    return smaller(count, ring->mask + 1 - (index & ring->mask));
}

bool hw_dma_open_ring(HwPort *port)
{
    port->ring.depth = 1;
    return port->ring.stamps || hw_port_make_ring(port, RING_BYTES / (port->size + 8) + 1);
}

// False, with the run failed, unless the host may use the port in this direction.
static bool usable(HwPort *port, bool receiving, const char *where)
{
    const char *fault = NULL;
    if (port->is_output != receiving)
        fault = port->is_output ? "it is an output" : "it is an input";
    else if (port->peer)
        fault = "it is connected to a FIFO";
    else if (port->dma.receiver)
        fault = "another process is receiving from it";
    if (fault)
        sim_fail_at(port->instance->sim, HW_STATUS_FAILED, where, "%s cannot use %s: %s",
                    receiving ? "host_recv" : "host_send", port->name, fault);
    return !fault && hw_dma_open_ring(port);
}

void host_stream_claim(HwStream *stream, const char *where)
{
    HwPort *port = hw_port_of(stream);
    if (port->peer)
        sim_fail_at(port->instance->sim, HW_STATUS_REFUSED, where,
                    "the host cannot claim %s: it is connected to %s", port->name,
                    port->peer->name);
    port->dma.claimed = true;
}

// ---- Sending ----

void hw_dma_feed(HwPort *port)
{
    HwDma *dma = &port->dma;
    HwStream *ring = &port->ring;
    HwPacket *packet = dma->first;
    uint64_t slot = dma->moved & ring->mask;
    uint64_t count = unwrapped(ring, slot, packet->count - packet->fed);
    memcpy(ring->words + slot * port->size, packet->words + packet->fed * port->size,
           count * port->size);
    uint64_t *stamps = ring->stamps + slot;
    for (uint64_t i = 0, stamp = packet->first_cycle << 1; i < count; i++)
        stamps[i] = stamp;
    dma->moved += count;
    packet->fed += count;
    if (packet->fed == packet->count) {
        stamps[count - 1] |= 1;
        dma->first = packet->next;
        sim_dealloc(packet);
    }
}

void host_stream_send(HwStream *stream, const void *words, size_t count, const char *where)
{
    HwPort *port = hw_port_of(stream);
    HwDma *dma = &port->dma;
    Simulation *sim = port->instance->sim;
    if (!usable(port, false, where) || count == 0)
        return;
    size_t bytes;
    if (__builtin_mul_overflow(count, port->size, &bytes) || bytes > PTRDIFF_MAX) {
        sim_fail_at(sim, HW_STATUS_FAILED, where, "host_send cannot send %td words to %s",
                    (ptrdiff_t)count, port->name);
        return;
    }
    HwPacket *packet = sim_alloc(sim, sizeof *packet + bytes);
    if (!packet)
        return;
    packet->first_cycle = sim_clock_cycle(port->instance->clock) + 1;
    packet->count = count;
    memcpy(packet->words, words, bytes);
    *(dma->first ? &dma->last->next : &dma->first) = packet;
    dma->last = packet;
    dma->sent += count;
    hw_port_notify(port, packet->first_cycle);
}

// ---- Receiving ----

uint64_t hw_dma_writable(const HwPort *port)
{
    const HwDma *dma = &port->dma;
    if (!dma->open || port->polled)
        return 0;
    // The word that fills the ring or the buffer is left to hw_stream_put, as is one with TLAST.
    return dma->moved + smaller(port->ring.mask, dma->max - dma->received - 1);
}

// The cycle in which the word in a polled output's register leaves it.
static uint64_t leave_register(HwPort *port, uint64_t *stamp)
{
    unsigned delay = hw_stall_cycles(port->stalls, port->stall, port->ring.count);
    uint64_t cycle = hw_later((*stamp >> 1) + delay, port->dma.first_cycle);
    *stamp = cycle << 1;
    return cycle;
}

void hw_dma_drain(HwPort *port)
{
    HwDma *dma = &port->dma;
    HwStream *ring = &port->ring;
    if (!dma->open || dma->moved == ring->count)
        return;
    while (dma->moved < ring->count) {
        uint64_t count = unwrapped(ring, dma->moved, ring->count - dma->moved);
        memcpy(dma->buffer + dma->received * port->size,
               ring->words + (dma->moved & ring->mask) * port->size, count * port->size);
        dma->moved += count;
        dma->received += count;
    }
    uint64_t *stamp = &ring->stamps[(ring->count - 1) & ring->mask];
    bool last = *stamp & 1;
    dma->last_cycle = port->polled ? leave_register(port, stamp) : ring->next - 1;
    if (last || dma->received == dma->max) {
        dma->open = false;
        hw_bell_ring(&dma->bell, hw_instance_edge(port->instance, dma->last_cycle));
        port->instance->timed.quiet = 0;
    }
}

static void describe_receiver(const void *subject, FILE *out)
{
    const HwPort *port = subject;
    uint64_t received = port->dma.received + hw_port_backlog(port);
    fprintf(out, "in host_recv for %s (%" PRIu64 " of at most %" PRIu64 " words, and no TLAST)",
            port->name, received, port->dma.max);
}

size_t host_stream_recv(HwStream *stream, void *words, size_t max, const char *where)
{
    HwPort *port = hw_port_of(stream);
    HwDma *dma = &port->dma;
    HwInstance *instance = port->instance;
    if (!usable(port, true, where) || max == 0)
        return 0;
    dma->receiver = sim_self(instance->sim);
    dma->open = true;
    dma->buffer = words;
    dma->received = 0;
    dma->max = max;
    dma->first_cycle = sim_clock_cycle(instance->clock) + 1;
    if (dma->moved < stream->count)
        hw_dma_drain(port);
    else if (!port->polled)
        stream->stamps[(stream->count - 1) & stream->mask] = dma->first_cycle << 1;
    hw_port_notify(port, dma->first_cycle);

    while (dma->open || sim_now(instance->sim) < hw_instance_edge(instance, dma->last_cycle))
        if (!hw_bell_wait(&dma->bell, describe_receiver, port, where))
            break;
    dma->open = false;
    dma->receiver = NULL;
    return dma->received;
}
