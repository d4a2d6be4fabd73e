// C that the model runs in one way, and the hardware in another.
#include <hwkit/hwkit.h>

typedef struct {
    HwComponent base;
    int gain, total, history[4];
    SIM_ONLY int verbose;
} Sum;

static void add(Sum *self)
{
    int sum, scale;
    if (self->gain) // warn uninitialized
        scale = self->gain;
    self->total = scale;
    for (int k = 0; k < 4; k++)
        sum += self->history[k]++; // warn uninitialized
    self->total *= sum;
}

HW_COMPONENT(Sum, HW_ON_START(add), HW_IN(gain), HW_OUT(total));

void host(Sum *dut)
{
    Sum reference = {0};
    reference.gain = dut->total;
    dut->verbose = reference.gain;
    host_set(dut, gain, 2);
    dut->gain = 2;       // warn testbench-write
    dut->history[1] = 5; // warn testbench-write
}
