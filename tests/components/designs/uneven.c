// A fast stage in front of a slow one, for the profile to tell apart.
#include <hwkit/hwkit.h>

enum { WORDS = 200 };

typedef struct {
    HwComponent base;
    uint32_t rounds;
    HW_STREAM(uint32_t) in, out;
} Stage;

static void scramble(Stage *self)
{
    uint32_t word = hw_read(self->in);
    for (uint32_t i = 0; i < self->rounds; i++)
        word = word << 3 ^ word >> 2 ^ i;
    hw_write(self->out, word);
}

HW_COMPONENT(Stage, HW_FREE_RUNNING(scramble), HW_IN(rounds), HW_STREAM_IN(in), HW_STREAM_OUT(out));

static void host(Simulation *sim, void *arg)
{
    Stage **stages = arg;
    uint32_t words[WORDS] = {0};
    host_set(stages[1], rounds, 100);
    host_send(stages[0]->in, words, WORDS);
    SIM_CHECK(sim, host_recv(stages[1]->out, words, WORDS) == WORDS);
    SIM_CHECK(sim, words[0] != 0 && words[0] == words[WORDS - 1]);
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    Stage *stages[] = {HW_NEW(Stage, sim, "fast", clk), HW_NEW(Stage, sim, "slow", clk)};
    hw_connect(stages[0]->out, stages[1]->in, 4);
    sim_spawn(sim, "host", host, stages);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
