// A seeded property test. Events and processes schedule, cancel, reprioritise and wake each other
// at random, and whatever runs must be what a plain search of a table says comes first.
#include "fixture.h"

#include <inttypes.h>

enum { MAX_ACTORS = 200, SEEDS = 600, STEPS = 1500 };

typedef struct World World;

typedef struct {
    World *world;
    SimEvent *event;     // for an event
    SimProcess *process; // for a process
    bool blocked;
    SimTime time; // SIM_NEVER unless pending
    int priority;
    uint64_t arrival;
} Actor;

struct World {
    SimRandom random;
    Actor actors[MAX_ACTORS];
    size_t count;
    unsigned delay_bits, odd_priority_percent;
    SimTime grain;
    uint64_t arrivals, steps;
};

static uint64_t below(World *world, uint64_t bound)
{
    return sim_random_below(&world->random, bound);
}

static SimTime random_time(World *world)
{
    uint64_t range = UINT64_C(2) << below(world, world->delay_bits);
    return sim_now(test_sim) + below(world, range) * world->grain;
}

static int random_priority(World *world)
{
    static const int edges[] = {-128, -65, -64, -1, 1, 63, 64, 127};
    return below(world, 100) < world->odd_priority_percent ? edges[below(world, 8)] : 0;
}

static void expect_at(Actor *actor, SimTime time)
{
    actor->time = time;
    actor->arrival = actor->world->arrivals++;
}

static bool comes_before(const Actor *a, const Actor *b)
{
    if (a->time != b->time)
        return a->time < b->time;
    return a->priority != b->priority ? a->priority < b->priority : a->arrival < b->arrival;
}

static const Actor *first_expected(const World *world)
{
    const Actor *first = world->actors;
    for (size_t i = 1; i < world->count; i++)
        if (comes_before(&world->actors[i], first))
            first = &world->actors[i];
    return first;
}

static void reprioritise(Actor *actor)
{
    actor->priority = random_priority(actor->world);
    expect_at(actor, actor->time);
    if (actor->event)
        sim_event_set_priority(actor->event, actor->priority);
    else
        sim_process_set_priority(actor->process, actor->priority);
}

static void meddle(World *world)
{
    Actor *actor = &world->actors[below(world, world->count)];
    SimTime time = random_time(world);
    uint64_t choice = below(world, 8);
    if (choice == 0) {
        reprioritise(actor);
    } else if (actor->process) {
        sim_wake_at(actor->process, time);
        if (actor->blocked && time < actor->time)
            expect_at(actor, time);
    } else if (choice == 1) {
        SIM_CHECK(test_sim, sim_event_time(actor->event) == actor->time);
        sim_event_cancel(actor->event);
        actor->time = SIM_NEVER;
    } else {
        sim_event_reschedule(actor->event, time);
        expect_at(actor, time);
    }
}

// Gives whether the actor should go on.
static bool take_turn(Actor *self)
{
    World *world = self->world;
    SIM_CHECK(test_sim, first_expected(world) == self);
    SIM_CHECK(test_sim, sim_now(test_sim) == self->time);
    self->time = SIM_NEVER;
    self->blocked = false;
    SIM_CHECK(test_sim, sim_next_time(test_sim) <= first_expected(world)->time);
    if (++world->steps > STEPS)
        return false;
    while (below(world, 3) == 0)
        meddle(world);
    return true;
}

BODY(event_turn)
{
    Actor *self = arg;
    if (take_turn(self)) {
        expect_at(self, random_time(self->world));
        sim_event_reschedule(self->event, self->time);
    }
}

BODY(process_turns)
{
    Actor *self = arg;
    while (take_turn(self)) {
        expect_at(self, random_time(self->world));
        self->blocked = below(self->world, 2);
        if (self->blocked)
            sim_block_until(sim, self->time, NULL, NULL, NULL);
        else
            sim_wait_until(sim, self->time);
    }
}

static void populate(World *world)
{
    static const SimTime grains[] = {1, 1, 100, 256, 1000};
    world->count = 1 + below(world, below(world, 3) ? 8 : MAX_ACTORS);
    world->delay_bits = 1 + (unsigned)below(world, below(world, 2) ? 4 : 42);
    world->odd_priority_percent = below(world, 2) ? 0 : (unsigned)below(world, 100);
    world->grain = grains[below(world, 5)];
    for (Actor *actor = world->actors; actor < world->actors + world->count; actor++) {
        *actor = (Actor){.world = world, .priority = random_priority(world)};
        if (below(world, 4) == 0) {
            SimProcessOptions options = {.priority = actor->priority, .stack_size = 64 << 10};
            actor->process = sim_spawn_with(test_sim, "actor", process_turns, actor, options);
            expect_at(actor, sim_now(test_sim));
        } else {
            actor->event = sim_event_new(test_sim, "actor", event_turn, actor);
            expect_at(actor, random_time(world));
            sim_event_set_priority(actor->event, actor->priority);
            sim_event_schedule(actor->event, actor->time);
        }
    }
}

// Gives the number of turns taken.
static uint64_t run_world(uint64_t seed)
{
    sim_set_seed(test_sim, seed);
    World world = {.random = sim_random_stream(test_sim, "order")};
    // Starting just short of a power of two makes carries run through the upper digits.
    sim_run_until(test_sim, (UINT64_C(1) << below(&world, 63)) - 1);
    populate(&world);
    for (uint64_t pauses = below(&world, 100); pauses > 0; pauses--) {
        SimTime time = random_time(&world);
        sim_run_until(test_sim, time);
        SIM_CHECK(test_sim, sim_now(test_sim) == time && first_expected(&world)->time > time);
        meddle(&world);
    }
    sim_run(test_sim);
    SIM_CHECK(test_sim, first_expected(&world)->time == SIM_NEVER);
    if (sim_failed(test_sim))
        fail_msg("seed %" PRIu64 ":\n%s", seed, log_text());
    return world.steps;
}

TEST(everything_runs_by_time_then_priority_then_arrival)
{
    uint64_t steps = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        steps += run_world(seed);
        fixture_restart();
    }
    assert_true(steps > SEEDS * STEPS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(everything_runs_by_time_then_priority_then_arrival)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
