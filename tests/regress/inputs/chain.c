// A block that gathers words into bursts, before one that takes them at a slower, even pace.
#include <hwkit/hwkit.h>
#include <stdio.h>

enum { WORDS = 64, BURST = 8 };

typedef struct {
    HwComponent base;
    HW_STREAM(uint8_t) in;
    HW_STREAM(uint8_t) out;
} Bursts;

static void gather(Bursts *self)
{
    uint8_t held[BURST];
    for (int done = 0; done < WORDS; done += BURST) {
#pragma HLS pipeline off
        for (int i = 0; i < BURST; i++) {
#pragma HLS pipeline II = 2
            held[i] = hw_read(self->in);
        }
        for (int i = 0; i < BURST; i++)
            hw_write(self->out, held[BURST - 1 - i]);
    }
    SIM_ONLY fflush(stdout);
}

HW_COMPONENT(Bursts, HW_ON_START(gather), HW_STREAM_IN(in), HW_STREAM_OUT(out));

typedef struct {
    HwComponent base;
    HW_STREAM(uint8_t) in;
    HW_STREAM(uint8_t) out;
} Pace;

static void pace(Pace *self)
{
    for (int i = 0; i < WORDS; i++) {
#pragma HLS pipeline II = 3
        hw_write(self->out, (uint8_t)(hw_read(self->in) + 1));
    }
}

HW_COMPONENT(Pace, HW_ON_START(pace), HW_STREAM_IN(in), HW_STREAM_OUT(out));

#ifndef DEPTH
#define DEPTH 32
#endif
#ifndef FOR_EVER
#define FOR_EVER 0
#endif

static Bursts *first;
static Pace *second;

static void host(Simulation *sim, void *arg)
{
    (void)arg;
    uint8_t words[WORDS] = {0};
    for (int round = 0; round == 0 || FOR_EVER; round++) {
        printf("round %d\n", round);
        host_start(first);
        host_start(second);
        host_send(first->in, words, WORDS);
        SIM_CHECK(sim, host_recv(second->out, words, WORDS) == WORDS);
        host_wait(first);
        host_wait(second);
    }
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    first = HW_NEW(Bursts, sim, "bursts", clk);
    second = HW_NEW(Pace, sim, "pace", clk);
    hw_connect(first->out, second->in, DEPTH);
    sim_spawn(sim, "host", host, NULL);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
