// A small block with one port of each kind, whose Verilog damage.sh breaks in many ways.
#include <hwkit/hwkit.h>

enum { WORDS = 60 };

typedef struct {
    int16_t re, im;
} Sample;

typedef struct {
    HwComponent base;
    int16_t offset;
    uint32_t count;
    int32_t history[100];
    HW_STREAM(Sample) in, out;
} Scale;

static void scale(Scale *self)
{
    bool last = false;
    for (self->count = 0; !last; self->count++) {
        Sample sample = hw_read_last(self->in, &last);
        self->history[self->count % 64] = sample.re;
        sample.im -= self->offset;
        hw_write_last(self->out, sample, last);
    }
}

HW_COMPONENT(Scale, HW_ON_START(scale), HW_IN(offset), HW_OUT(count), HW_OUT(history),
             HW_STREAM_IN(in), HW_STREAM_OUT(out));

// It checks no result, so that only co-simulation can find the damage.
static void host(Simulation *sim, void *arg)
{
    Scale *dut = arg;
    Sample samples[WORDS];
    for (int launch = 0; launch < 2; launch++) {
        for (int i = 0; i < WORDS; i++)
            samples[i] = (Sample){(int16_t)(i + 1), (int16_t)(10 * i)};
        host_set(dut, offset, (int16_t)(3 * launch));
        host_start(dut);
        host_send(dut->in, samples, WORDS);
        SIM_CHECK(sim, host_recv(dut->out, samples, WORDS) > 0);
        host_wait(dut);
        host_get(dut, count);
        host_get(dut, history[7]);
    }
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    sim_spawn(sim, "host", host, HW_NEW(Scale, sim, "scale", clk));
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
