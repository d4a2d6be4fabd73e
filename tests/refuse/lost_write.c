// An input that is changed before the firing's first read is captured again.
#include <hwkit/hwkit.h>

typedef struct {
    HwComponent base;
    int gain, bias, mode;
    HW_STREAM(int) in, out;
} Scale;

static void clamp(int *value)
{
    if (*value > 100)
        *value = 100; // warn lost-write
}

static void fire(Scale *self)
{
    if (self->mode++ > 3) { // warn lost-write
        hw_write(self->out, hw_read(self->in) + self->mode);
        return;
    }
    clamp(&self->gain);
    for (int i = 0; i < self->mode; i++) {
        hw_write(self->out, hw_read(self->in) * self->gain + self->bias);
        self->bias++;
    }
}

HW_COMPONENT(Scale, HW_FREE_RUNNING(fire), HW_IN(gain), HW_IN(bias), HW_IN(mode), HW_STREAM_IN(in),
             HW_STREAM_OUT(out));
