#include "moving_sum.h"

static void moving_sum_on_start(MovingSum *self)
{
    bool last = false;
    for (self->count = 0; !last; self->count++) {
        for (int k = WINDOW - 1; k > 0; k--)
            self->history[k] = self->history[k - 1];
        self->history[0] = hw_read_last(self->in, &last);

        int32_t sum = self->bias;
        for (int k = 0; k < WINDOW; k++)
            sum += self->history[k];
        hw_write_last(self->out, sum, last);
    }
}

HW_COMPONENT(MovingSum, HW_ON_START(moving_sum_on_start), HW_IN(bias), HW_OUT(count),
             HW_STREAM_IN(in), HW_STREAM_OUT(out));
