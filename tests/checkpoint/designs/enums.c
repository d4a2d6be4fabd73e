// Saves an enum in a struct, one alone and one in a store. -DEDIT=<n> renumbers one of them.
#include <hwkit/hwkit.h>

#ifndef EDIT
#define EDIT 0
#endif

static struct {
    enum { BACKWARD = -1, FORWARD = EDIT == 1 ? 2 : 200 } ways[2];
} kept;

static enum { IDLE = EDIT == 2, BUSY = EDIT != 2 } mode;

static void test(Simulation *sim, void *store)
{
    enum { PING = EDIT == 3, PONG = EDIT != 3 } message = PONG;
    if (sim_stage(sim)) {
        kept.ways[1] = FORWARD;
        mode = BUSY;
        sim_store_put(store, &message);
    }
    if (sim_stage(sim))
        SIM_SAFE_WAIT(sim, sim_wait(sim, 9 * SIM_US));
    sim_store_get(store, &message);
    printf("%d %d %d\n", kept.ways[1] == FORWARD, mode == BUSY, message == PONG);
}

int main(void)
{
    Simulation *sim = sim_new();
    SIM_KEEP(sim, kept);
    SIM_KEEP(sim, mode);
    sim_spawn(sim, "test", test, sim_store_new(sim, "mail", sizeof mode, 1));
    return sim_run(sim);
}
