#include "blocks.h"

uint64_t poller_firings;

static void packet_on_start(Packet *self)
{
    bool last = false;
    for (self->count = 0; !last; self->count++)
        hw_write_last(self->out, hw_read_last(self->in, &last) + self->offset, last);
}

HW_COMPONENT(Packet, HW_ON_START(packet_on_start), HW_IN(offset), HW_OUT(count), HW_IN(table),
             HW_STREAM_IN(in), HW_STREAM_OUT(out));

static void relay_step(Relay *self)
{
    bool last;
    int32_t word = hw_read_last(self->in, &last);
    hw_write_last(self->out, word + self->offset, last);
}

HW_COMPONENT(Relay, HW_FREE_RUNNING(relay_step), HW_IN(offset), HW_STREAM_IN(in),
             HW_STREAM_OUT(out));

static void source_step(Source *self)
{
    hw_write(self->out, self->next);
    self->next++;
}

HW_COMPONENT(Source, HW_FREE_RUNNING(source_step), HW_STREAM_OUT(out));

static void poller_step(Poller *self)
{
    int32_t word;
    if (hw_try_read(self->in, &word))
        self->sum += word;
    self->ticks += self->counting;
    poller_firings++;
}

HW_COMPONENT(Poller, HW_FREE_RUNNING(poller_step), HW_IN(counting), HW_OUT(sum), HW_STREAM_IN(in));
