// The far ends of a component's AXI4-Stream pins. When a word may move is the business of
// hw/port.h. What happens in every cycle is inline here, since it costs as much as a small model.
#pragma once

#include "cosim/rtl.h"
#include "cosim/shadow.h"

// ---- axi_stream.c ----

void hw_axi_stream_drive_junk(RtlInstance *rtl, const AxiStream *stream);
// Samples an output whose word has to wait, has waited, or is in a register, and checks that it
// keeps to the protocol. Gives whether the word moves at this edge.
bool hw_axi_stream_sample_held(RtlInstance *rtl, AxiStream *stream, uint64_t cycle);
void hw_axi_stream_sample_tries(const RtlInstance *rtl, AxiStream *stream);
// After the edge: takes the words that it put into output registers.
void hw_axi_streams_collect(RtlInstance *rtl);
// The output registers have been loaded from a checkpoint: takes their words as being on offer.
void hw_axi_streams_adopt_offers(RtlInstance *rtl);
// The first later cycle in which a far end is known to change; HW_NEVER if none is.
uint64_t hw_axi_streams_next_change(const RtlInstance *rtl);
// A stream that the RTL is waiting for, or NULL.
const HwPort *hw_axi_streams_waited_on(const RtlInstance *rtl);
// Whether an output is waiting for TREADY.
bool hw_axi_streams_blocked(const RtlInstance *rtl);

// ---- Inputs ----

static inline void hw_axi_input_drive(RtlInstance *rtl, AxiStream *stream, uint64_t cycle)
{
    if (stream->offered)
        return;
    HwStream *ring = &stream->port->ring;
    if (stream->opens == HW_NEVER)
        stream->opens = hw_timed_read_cycle(ring);
    if (stream->opens <= cycle) {
        uint64_t slot = ring->count & ring->mask;
        bool last = ring->stamps[slot] & 1;
        hw_copy(stream->data_bytes, ring->words + slot * stream->size, stream->size);
        *stream->last = last;
        *stream->valid = stream->offered = true;
        return;
    }
    *stream->valid = false;
    if (rtl->junk)
        hw_axi_stream_drive_junk(rtl, stream);
}

static inline bool hw_axi_input_sample(RtlInstance *rtl, AxiStream *stream, uint64_t cycle)
{
    if (!*stream->ready)
        return false;
    HwPort *port = stream->port;
    if (!stream->wanted || port->polled)
        stream->since = cycle;
    stream->wanted = !stream->offered;
    if (!stream->offered)
        return false;
    // Only a shadow needs the word again, and its ports take the path that copies it anyway.
    bool last =
        hw_timed_take(&port->instance->timed, &port->ring, stream->since, cycle, stream->word, 0);
    if (rtl->shadow)
        hw_shadow_log_word(rtl->shadow, port, stream->word, last);
    stream->offered = false;
    stream->opens = HW_NEVER;
    return true;
}

// ---- Outputs ----

static inline void hw_axi_output_drive(AxiStream *stream, uint64_t cycle)
{
    // Until TVALID rises, a stall that counts from it moves on with every cycle.
    if (stream->opens == HW_NEVER || (!stream->offered && stream->port->stall))
        stream->opens =
            hw_timed_write_cycle(&stream->port->ring, stream->offered ? stream->since : cycle);
    *stream->ready = stream->opens <= cycle;
}

// Passes on the word that is at the pins.
static inline void hw_axi_output_deliver(RtlInstance *rtl, AxiStream *stream, uint64_t wanted,
                                         uint64_t cycle)
{
    HwPort *port = stream->port;
    bool last = *stream->last;
    if (port->ring.count < port->ring.writable && !last) {
        port->ring.waited += cycle - wanted;
        hw_port_ring_put(port, cycle, stream->data_bytes, false);
    } else {
        hw_stream_put(&port->ring, wanted, cycle, stream->data_bytes, last);
    }
    if (rtl->shadow)
        hw_shadow_log_word(rtl->shadow, port, stream->data_bytes, last);
    stream->opens = HW_NEVER;
}

static inline bool hw_axi_output_sample(RtlInstance *rtl, AxiStream *stream, uint64_t cycle)
{
    if (!stream->offered && !*stream->valid)
        return false;
    if (UNLIKELY(stream->offered || stream->commit || !*stream->ready))
        return hw_axi_stream_sample_held(rtl, stream, cycle);
    hw_axi_output_deliver(rtl, stream, cycle, cycle);
    return true;
}

// ---- All streams ----

static inline void hw_axi_streams_drive(RtlInstance *rtl, uint64_t cycle)
{
    for (AxiStream *stream = rtl->streams, *end = rtl->streams_end; stream < end; stream++) {
        if (stream->is_output)
            hw_axi_output_drive(stream, cycle);
        else
            hw_axi_input_drive(rtl, stream, cycle);
    }
}

// Gives whether a word moves at this edge.
static inline bool hw_axi_streams_sample(RtlInstance *rtl, uint64_t cycle)
{
    bool moved = false;
    for (AxiStream *stream = rtl->streams, *end = rtl->streams_end; stream < end; stream++) {
        moved |= stream->is_output ? hw_axi_output_sample(rtl, stream, cycle)
                                   : hw_axi_input_sample(rtl, stream, cycle);
        if (UNLIKELY(stream->miss != NULL))
            hw_axi_stream_sample_tries(rtl, stream);
    }
    return moved;
}
