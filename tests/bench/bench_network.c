// bench_network SHAPE COMPONENTS TRANSFERS: moves about that many words through the FIFOs of a
// network. In a `chain` every FIFO is busy at once; in a `ring` one word goes round.
#include <hwkit/hwkit.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH = 2 };

typedef struct {
    HwComponent base;
    HW_STREAM(uint32_t) in;
    HW_STREAM(uint32_t) out;
} Stage;

static void add_one(Stage *self)
{
    hw_write(self->out, hw_read(self->in) + 1);
}

HW_COMPONENT(Stage, HW_FREE_RUNNING(add_one), HW_STREAM_IN(in), HW_STREAM_OUT(out));

typedef struct {
    Stage *first, *last;
    uint32_t components;
    size_t words, packet;
} Network;

static void host(Simulation *sim, void *arg)
{
    const Network *network = arg;
    uint32_t *words = calloc(network->packet + 1, sizeof *words);
    size_t done = 0;
    for (; words && done < network->words; done += network->packet) {
        host_send(network->first->in, words, network->packet);
        SIM_CHECK(sim, host_recv(network->last->out, words, network->packet) == network->packet);
    }
    SIM_CHECK(sim, words && words[0] == done / network->packet * network->components);
    free(words);
}

int main(int argc, char **argv)
{
    if (argc != 4 || strtoul(argv[2], NULL, 10) < 1) {
        fputs("usage: bench_network chain|ring COMPONENTS TRANSFERS\n", stderr);
        return 2;
    }
    Network network = {.components = (uint32_t)strtoul(argv[2], NULL, 10)};
    network.words = strtoul(argv[3], NULL, 10) / network.components;
    network.packet = strcmp(argv[1], "ring") == 0 || !network.words ? 1 : network.words;

    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    for (uint32_t k = 0; k < network.components; k++) {
        Stage *stage = HW_NEW(Stage, sim, sim_format(sim, "stage%u", k), clk);
        if (network.last)
            hw_connect(network.last->out, stage->in, DEPTH);
        else
            network.first = stage;
        network.last = stage;
    }
    sim_spawn(sim, "host", host, &network);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
