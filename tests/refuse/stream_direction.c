// A stream goes only the way that the table says.
#include <hwkit/hwkit.h>

typedef struct {
    HwComponent base;
    HW_STREAM(int) in, out;
} Block;

static void fire(Block *self)
{
    int word = hw_read(self->out); // refuse unsupported
    hw_write(self->in, word); // refuse unsupported
}

HW_COMPONENT(Block, HW_FREE_RUNNING(fire), HW_STREAM_IN(in), HW_STREAM_OUT(out));
