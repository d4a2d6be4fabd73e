// The model of gain.sv. It is not fit for hardware.
#include <hwkit/hwkit.h>
#include <stdlib.h>

enum { WORDS = 3000 };

#ifndef WORD
#define WORD uint16_t
#endif

typedef struct {
    HwComponent base;
    HW_STREAM(WORD) in;
    HW_STREAM(WORD) out;
} Gain;

static void gain_fire(Gain *self)
{
    bool last = false;
    WORD *word = malloc(sizeof *word);
#ifdef POLLS
    while (!hw_try_read(self->in, word))
        continue;
#else
    *word = hw_read_last(self->in, &last);
#endif
    hw_write_last(self->out, (WORD)(*word * 3), last);
    free(word);
}

HW_COMPONENT(Gain, HW_FREE_RUNNING(gain_fire), HW_STREAM_IN(in), HW_STREAM_OUT(out));

static void host(Simulation *sim, void *arg)
{
    Gain *dut = arg;
    WORD words[WORDS];
    for (int i = 0; i < WORDS; i++)
        words[i] = (WORD)i;
    host_send(dut->in, words, WORDS);
    SIM_CHECK(sim, host_recv(dut->out, words, WORDS) == WORDS);
}

int main(void)
{
    Simulation *sim = sim_new();
    sim_spawn(sim, "host", host, HW_NEW(Gain, sim, "dut", sim_clock_new(sim, "clk", 10 * SIM_NS)));
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
