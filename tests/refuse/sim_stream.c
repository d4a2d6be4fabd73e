// Simulation-only code that moves a stream word.
#include <hwkit/hwkit.h>
#include <stdio.h>

typedef struct {
    HwComponent base;
    HW_STREAM(int) in, out;
} Block;

static int take(HW_STREAM_REF(int) stream) { return hw_read(stream); }

SIM_ONLY static void echo(Block *self)
{
    hw_write(self->out, 1); // refuse sim-stream
}

static void fire(Block *self)
{
    echo(self);
    SIM_ONLY hw_read(self->in); // refuse sim-stream
    SIM_ONLY take(self->in); // refuse sim-stream
    SIM_ONLY { int word; hw_try_read(self->in, &word); } // refuse sim-stream
    printf("%d\n", hw_read(self->in)); // refuse stripped-argument
    hw_write(self->out, take(self->in));
}

HW_COMPONENT(Block, HW_FREE_RUNNING(fire), HW_STREAM_IN(in), HW_STREAM_OUT(out));
