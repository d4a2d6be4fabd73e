// cosim: --timed
// LLVM moved the reading of a register away from its capture, into the branch.
#include <hwkit/hwkit.h>

typedef struct {
    HwComponent base;
    HW_STREAM(uint32_t) in, out;
    uint32_t weight;
} Rare;

static void step(Rare *self)
{
    uint32_t early = self->weight;
    uint32_t sum = hw_read(self->in);
    if (sum & 1) {
        sum = early / sum;
        while (sum > 12)
            sum = sum / 2 + 1;
    }
    hw_write(self->out, sum);
}

HW_COMPONENT(Rare, HW_FREE_RUNNING(step), HW_IN(weight), HW_STREAM_IN(in), HW_STREAM_OUT(out));

static void host(Simulation *sim, void *arg)
{
    Rare *dut = arg;
    uint32_t words[] = {2, 1}, results[2];
    host_set(dut, weight, 20);
    host_send(dut->in, words, 2);
    host_recv(dut->out, results, 2);
    SIM_CHECK(sim, results[0] == 2 && results[1] == 11);
}

int main(void)
{
    Simulation *sim = sim_new();
    sim_spawn(sim, "host", host, HW_NEW(Rare, sim, "rare", sim_clock_new(sim, "clk", 10 * SIM_NS)));
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
