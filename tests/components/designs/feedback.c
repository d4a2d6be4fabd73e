// A request-and-reply loop between two clocks, with settings that change while a kernel waits, a
// window in a free-running kernel, and two host processes.
#include <hwkit/hwkit.h>

enum { STEPS = 30, ENTRIES = 128 };

typedef struct {
    HwComponent base;
    uint32_t gain;
    uint32_t table[ENTRIES];
    uint32_t served;
    HW_STREAM(uint32_t) request, reply;
} Server;

static void serve(Server *self)
{
    uint32_t key = hw_read(self->request);
    hw_write(self->reply, self->table[key % ENTRIES] * self->gain + key);
    self->served++;
}

HW_COMPONENT(Server, HW_FREE_RUNNING(serve), HW_IN(gain), HW_IN(table), HW_OUT(served),
             HW_STREAM_IN(request), HW_STREAM_OUT(reply));

typedef struct {
    HwComponent base;
    uint32_t seed;
    HW_STREAM(uint32_t) request, reply, trace;
} Client;

static void walk(Client *self)
{
    uint32_t key = self->seed;
    for (int i = 0; i < STEPS; i++) {
        hw_write(self->request, key);
        key = hw_read(self->reply);
        hw_write_last(self->trace, key, i == STEPS - 1);
    }
}

HW_COMPONENT(Client, HW_ON_START(walk), HW_IN(seed), HW_STREAM_OUT(request), HW_STREAM_IN(reply),
             HW_STREAM_OUT(trace));

typedef struct {
    Server *server;
    Client *client;
} Design;

static uint32_t entry(uint32_t index)
{
    return index * 2654435761U;
}

static void check_traces(Simulation *sim, void *arg)
{
    Design *design = arg;
    for (uint32_t gain = 1; gain <= 3; gain++) {
        uint32_t trace[STEPS];
        SIM_CHECK(sim, host_recv(design->client->trace, trace, STEPS) == STEPS);
        uint32_t key = 5 * gain;
        for (int i = 0; i < STEPS; i++) {
            key += entry(key % ENTRIES) * gain;
            SIM_CHECK(sim, trace[i] == key);
        }
        SIM_CHECK(sim, host_get(design->client, seed) >= 5 * gain);
    }
}

static void host(Simulation *sim, void *arg)
{
    Design *design = arg;
    for (uint32_t i = 0; i < ENTRIES; i++)
        host_set(design->server, table[i], entry(i));
    for (uint32_t gain = 1; gain <= 3; gain++) {
        host_set(design->server, gain, gain);
        host_set(design->client, seed, 5 * gain);
        host_start(design->client);
        host_wait(design->client);
    }
    sim_wait(sim, SIM_US);
    SIM_CHECK(sim, host_get(design->server, served) == 3 * STEPS);
}

int main(void)
{
    Simulation *sim = sim_new();
    Design design = {
        HW_NEW(Server, sim, "server", sim_clock_new(sim, "slow", 17 * SIM_NS + 300)),
        HW_NEW(Client, sim, "client", sim_clock_new(sim, "fast", 10 * SIM_NS)),
    };
    hw_connect(design.client->request, design.server->request, 1);
    hw_connect(design.server->reply, design.client->reply, 2);
    sim_spawn(sim, "host", host, &design);
    sim_spawn(sim, "checker", check_traces, &design);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
