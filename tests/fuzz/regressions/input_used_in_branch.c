// cosim: --timed
// LLVM moved the reading of a register away from its capture, into the branch.
#include <hwkit/hwkit.h>

typedef struct {
    HwComponent base;
    HW_STREAM(uint32_t) in, out;
    uint32_t weights[4], setting, result, kept, history[8];
} Rare;

static void step(Rare *self)
{
    bool last;
    int16_t polled = 0;
    uint8_t v0 = self->weights[polled & 3];
    uint32_t word = hw_read_last(self->in, &last);
    if (word & 2) {
        for (int i1 = 3 - 1; i1 >= 0; i1--) {
            self->history[self->weights[self->weights[(2 * i1 + i1) & 3] & 3] & 7] = ((word | self->kept) - (i1 ^ 19));
            for (long i2 = 0; i2 < 3; i2++) {
                self->history[self->history[1 * i2 + i1 + 2] & 1] -= (((int32_t)self->weights[(self->kept - self->kept) & 3]) + self->history[self->result & 7]);
            }
            ((uint8_t *)self->history)[(-1) & 7] -= (((int16_t)v0) + (30 == self->weights[(2 * i1 + i1) & 3]));
        }
    }
    hw_write_last(self->out, (uint32_t)word, last);
}

HW_COMPONENT(Rare, HW_FREE_RUNNING(step), HW_IN(weights), HW_IN(setting), HW_OUT(result),
             HW_STREAM_IN(in), HW_STREAM_OUT(out));

static void host(Simulation *sim, void *arg)
{
    Rare *dut = arg;
    uint32_t words[] = {2, 1}, results[2];
    host_set(dut, weights[0], 20);
    host_send(dut->in, words, 2);
    host_recv(dut->out, results, 2);
    SIM_CHECK(sim, results[0] == 2 && results[1] == 1);
}

int main(void)
{
    Simulation *sim = sim_new();
    sim_spawn(sim, "host", host, HW_NEW(Rare, sim, "rare", sim_clock_new(sim, "clk", 10 * SIM_NS)));
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
