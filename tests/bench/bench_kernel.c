// The event-engine workloads of docs/figures.md, through the public API:
//     bench_kernel WORKLOAD N [UNIT_PS [COUNT]]
#include <hwkit/sim.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { STAGES = 16 };

// As in the peers, the run's parameters and result are globals.
static uint64_t n, count, checksum;
static SimTime unit; // of the random delays

// One process or callback.
typedef struct {
    uint32_t id, random;
    uint64_t firings;
    SimEvent *event;
} Actor;

typedef struct {
    SimStore *in, *out;
} Stage;

static void record(Simulation *sim, uint64_t x)
{
    checksum += (sim_now(sim) / SIM_NS * 2654435761U) ^ x;
}

static SimTime draw_delay(Actor *actor)
{
    actor->random = actor->random * 1664525U + 1013904223U;
    return (1 + ((uint64_t)actor->random * 1000 >> 32)) * unit;
}

static void *allocate(Simulation *sim, size_t size)
{
    void *memory = sim_alloc(sim, size);
    if (!memory)
        exit(1);
    return memory;
}

static Actor *new_actors(Simulation *sim)
{
    Actor *actors = allocate(sim, count * sizeof *actors);
    for (uint32_t id = 0; id < count; id++)
        actors[id] = (Actor){.id = id, .random = id * 2654435761U};
    return actors;
}

static void play(Simulation *sim, void *arg)
{
    const Actor *player = arg, self = *player, other = player[self.id == 0 ? 1 : -1];
    for (uint64_t k = self.id; k < n; k += 2) {
        if (k > 0)
            sim_wait_event(sim, self.event);
        sim_wait(sim, SIM_NS);
        record(sim, self.id);
        sim_event_notify(other.event);
    }
}

static void build_pingpong(Simulation *sim)
{
    count = 2;
    Actor *players = new_actors(sim);
    for (int id = 0; id < 2; id++) {
        players[id].event = sim_event_new(sim, "turn", NULL, NULL);
        sim_spawn(sim, "player", play, &players[id]);
    }
}

static void produce(Simulation *sim, void *arg)
{
    const Stage stage = *(Stage *)arg;
    for (uint64_t i = 0; i < n; i++) {
        sim_wait(sim, SIM_NS);
        sim_store_put(stage.out, &i);
    }
}

static void flood(Simulation *sim, void *arg)
{
    (void)sim;
    const Stage stage = *(Stage *)arg;
    for (uint64_t i = 0; i < n; i++)
        sim_store_put(stage.out, &i);
}

static void relay(Simulation *sim, void *arg)
{
    const Stage stage = *(Stage *)arg;
    for (uint64_t i = 0, value; i < n; i++) {
        sim_store_get(stage.in, &value);
        sim_wait(sim, SIM_NS);
        value++;
        sim_store_put(stage.out, &value);
    }
}

static void consume(Simulation *sim, void *arg)
{
    const Stage stage = *(Stage *)arg;
    for (uint64_t i = 0, value; i < n; i++) {
        sim_store_get(stage.in, &value);
        record(sim, value);
    }
}

static void build_pipeline(Simulation *sim, SimFn source, size_t relays, size_t depth)
{
    Stage *stages = allocate(sim, (relays + 2) * sizeof *stages);
    SimStore *in = NULL;
    for (size_t i = 0; i < relays + 2; i++) {
        SimStore *out = i <= relays ? sim_store_new(sim, "fifo", sizeof(uint64_t), depth) : NULL;
        stages[i] = (Stage){in, out};
        sim_spawn(sim, "stage", !in ? source : out ? relay : consume, &stages[i]);
        in = out;
    }
}

static void build_prodcons(Simulation *sim)
{
    build_pipeline(sim, produce, 0, 4);
}

static void build_chain(Simulation *sim)
{
    build_pipeline(sim, flood, STAGES, 2);
}

static void tick(Simulation *sim, void *arg)
{
    Actor self = *(Actor *)arg;
    for (uint64_t i = 0; i < n; i++) {
        sim_wait(sim, draw_delay(&self));
        record(sim, self.id);
    }
}

static void build_timers(Simulation *sim)
{
    Actor *actors = new_actors(sim);
    for (size_t id = 0; id < count; id++)
        sim_spawn(sim, "timer", tick, &actors[id]);
}

static void fire(Simulation *sim, void *arg)
{
    Actor *self = arg;
    record(sim, self->id);
    if (++self->firings < n)
        sim_event_schedule_in(self->event, draw_delay(self));
}

static void build_hold(Simulation *sim)
{
    Actor *actors = new_actors(sim);
    for (Actor *actor = actors; actor < actors + count && !sim_failed(sim); actor++) {
        actor->event = sim_event_new(sim, "hold", fire, actor);
        if (actor->event)
            sim_event_schedule(actor->event, draw_delay(actor));
    }
}

static const struct Workload {
    const char *name;
    void (*build)(Simulation *);
    uint64_t count; // of timers or callbacks; 0 where UNIT_PS and COUNT do not apply
} workloads[] = {
    {"pingpong", build_pingpong, 0}, {"prodcons", build_prodcons, 0}, {"chain", build_chain, 0},
    {"timers", build_timers, 10000}, {"hold", build_hold, 1000},
};

// 0 unless the text is a number from 1 to `most`.
static uint64_t parse_positive(const char *text, uint64_t most)
{
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    return *end || value > most ? 0 : value;
}

static const struct Workload *parse_arguments(int argc, char **argv)
{
    for (size_t i = 0; argc >= 3 && i < sizeof workloads / sizeof *workloads; i++) {
        const struct Workload *workload = &workloads[i];
        if (strcmp(argv[1], workload->name) != 0 || argc > (workload->count ? 5 : 3))
            continue;
        n = parse_positive(argv[2], INT64_MAX);
        unit = argc > 3 ? parse_positive(argv[3], SIM_SEC) : SIM_NS;
        count = argc > 4 ? parse_positive(argv[4], UINT32_MAX) : workload->count;
        if (n && unit && (count || !workload->count))
            return workload;
    }
    return NULL;
}

int main(int argc, char **argv)
{
    const struct Workload *workload = parse_arguments(argc, argv);
    if (!workload) {
        fputs("usage: bench_kernel pingpong|prodcons|chain N\n"
              "       bench_kernel timers|hold N [UNIT_PS [COUNT]]\n",
              stderr);
        return 2;
    }
    Simulation *sim = sim_new();
    workload->build(sim);
    int status = sim_run(sim);
    if (status == 0)
        printf("end_time=%" PRIu64 " checksum=%" PRIu64 "\n", sim_now(sim) / SIM_NS, checksum);
    sim_free(sim);
    return status;
}
