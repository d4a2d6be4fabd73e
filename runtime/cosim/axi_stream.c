// Streams whose words wait, with the protocol checks on them, and streams that are polled.
#include "cosim/axi_stream.h"

void hw_axi_stream_drive_junk(RtlInstance *rtl, const AxiStream *stream)
{
    hw_pin_write_junk(stream->data, &rtl->random);
    *stream->last = sim_random_next(&rtl->random) & 1;
}

// ---- Words that wait ----

COLD static void violation(RtlInstance *rtl, const AxiStream *stream, const char *what)
{
    hw_rtl_fail(rtl, rtl->instance->cycle, "protocol violation on", "%s: %s", stream->port->name,
                what);
}

static void check_held(RtlInstance *rtl, const AxiStream *stream)
{
    if (!*stream->valid)
        violation(rtl, stream, "TVALID was withdrawn before TREADY");
    else if (*stream->last != stream->word_last)
        violation(rtl, stream, "TLAST changed while TVALID waited for TREADY");
    else if (memcmp(stream->data_bytes, stream->word, stream->size) != 0)
        violation(rtl, stream, "TDATA changed while TVALID waited for TREADY");
}

static void note_offer(AxiStream *stream, uint64_t cycle)
{
    stream->offered = true;
    stream->since = cycle;
    stream->word_last = *stream->last;
    hw_copy(stream->word, stream->data_bytes, stream->size);
}

bool hw_axi_stream_sample_held(RtlInstance *rtl, AxiStream *stream, uint64_t cycle)
{
    if (stream->offered)
        check_held(rtl, stream);
    else if (stream->commit)
        violation(rtl, stream, "TVALID is high, though the kernel has written no word");
    else
        note_offer(stream, cycle);
    if (!*stream->ready)
        return false;
    stream->offered = false;
    if (!stream->commit)
        hw_axi_output_deliver(rtl, stream, stream->since, cycle);
    return true;
}

// ---- Polled streams ----

void hw_axi_stream_sample_tries(const RtlInstance *rtl, AxiStream *stream)
{
    if (*stream->miss && rtl->shadow)
        hw_shadow_log_miss(rtl->shadow, stream->port);
    stream->committed = stream->commit && *stream->commit;
}

void hw_axi_streams_collect(RtlInstance *rtl)
{
    uint64_t cycle = rtl->instance->cycle;
    for (AxiStream *stream = rtl->streams; stream < rtl->streams_end; stream++) {
        if (!stream->committed)
            continue;
        if (stream->offered || stream->opens > cycle) {
            violation(rtl, stream, "a word was overwritten while TVALID waited for TREADY");
            return;
        }
        note_offer(stream, cycle + 1);
        hw_axi_output_deliver(rtl, stream, cycle, cycle);
    }
}

void hw_axi_streams_adopt_offers(RtlInstance *rtl)
{
    hw_side_pins_read_words(rtl);
    for (AxiStream *stream = rtl->streams; stream < rtl->streams_end; stream++)
        if (stream->commit && *stream->valid)
            note_offer(stream, rtl->instance->cycle);
}

// ---- At rest ----

uint64_t hw_axi_streams_next_change(const RtlInstance *rtl)
{
    uint64_t change = HW_NEVER;
    for (const AxiStream *stream = rtl->streams; stream < rtl->streams_end; stream++) {
        bool matters = stream->offered == stream->is_output;
        if (matters && stream->opens < change)
            change = stream->opens;
    }
    return change;
}

const HwPort *hw_axi_streams_waited_on(const RtlInstance *rtl)
{
    const HwPort *starved = NULL;
    for (const AxiStream *stream = rtl->streams; stream < rtl->streams_end; stream++) {
        if (stream->is_output && stream->offered && !stream->commit)
            return stream->port;
        bool waits = stream->is_output ? stream->offered : !stream->offered && *stream->ready;
        if (waits && !starved)
            starved = stream->port;
    }
    return starved;
}

bool hw_axi_streams_blocked(const RtlInstance *rtl)
{
    const HwPort *port = hw_axi_streams_waited_on(rtl);
    return port && port->is_output;
}
