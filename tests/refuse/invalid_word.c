// Stream operations are type-checked.
#include <hwkit/hwkit.h>

typedef struct { int re, im; } Sample;

typedef struct {
    HwComponent base;
    HW_STREAM(Sample) in, out;
} Block;

static void fire(Block *self)
{
    int word;
    hw_try_read(self->in, &word); // refuse invalid-c
    hw_write(self->out, word); // refuse invalid-c
}

HW_COMPONENT(Block, HW_FREE_RUNNING(fire), HW_STREAM_IN(in), HW_STREAM_OUT(out));
