// Two active objects and a store: five items, one a nanosecond, each produced and then consumed.
#include <hwkit/sim.h>

#include <inttypes.h>

enum { ITEMS = 5 };

typedef struct {
    SimObj base;
    SimStore *out;
} Producer;

typedef struct {
    SimObj base;
    SimStore *in;
    int received;
} Consumer;

static void announce(const SimObj *obj, const char *verb, int item)
{
    printf("t=%" PRIu64 " %s %s item %d\n", sim_now(obj->sim) / SIM_NS, obj->name, verb, item);
}

static void producer_run(SimObj *obj)
{
    Producer *self = (Producer *)obj;
    for (int item = 0; item < ITEMS; item++) {
        sim_wait(obj->sim, SIM_NS);
        announce(obj, "produced", item);
        sim_store_put(self->out, &item);
    }
}

static void consumer_run(SimObj *obj)
{
    Consumer *self = (Consumer *)obj;
    for (int item;; self->received++) {
        sim_store_get(self->in, &item);
        announce(obj, "consumed", item);
    }
}

static void consumer_check(SimObj *obj)
{
    SIM_CHECK(obj->sim, ((Consumer *)obj)->received == ITEMS);
}

static const SimObjOps producer_ops = {.run_proc = producer_run};

// The consumer is still waiting when the run ends, which is fine for a service.
static const SimObjOps consumer_ops = {
    .run_proc = consumer_run, .post_sim = consumer_check, .process.service = true};

int main(void)
{
    Simulation *sim = sim_new();
    SimStore *queue = sim_store_new(sim, "queue", sizeof(int), 1);
    SIM_OBJ_NEW(Producer, sim, "producer", &producer_ops)->out = queue;
    SIM_OBJ_NEW(Consumer, sim, "consumer", &consumer_ops)->in = queue;
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
