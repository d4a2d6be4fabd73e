// Processes, events, stores and objects, stopped at every time and compared with an unbroken run.
#include "support.h"

#include <hwkit/fixed.h>
#include <string.h>

enum { WORKERS = 3, JOBS = 12 };

typedef struct {
    SimObj obj;
    SimEvent *tick;
    uint64_t ticks;
    SimRandom random;
    unsigned initial_states;
} Ticker;

typedef struct {
    SimStore *jobs;
    SimResource *tool;
    Ticker *ticker;
    uint64_t history;
} Shop;

static void note(Simulation *sim, Shop *shop, uint64_t what)
{
    shop->history = sim_random_at((SimRandom){shop->history + sim_now(sim)}, what);
}

static void on_tick(Simulation *sim, void *arg)
{
    (void)sim;
    Ticker *ticker = arg;
    if (++ticker->ticks < 40)
        sim_event_schedule_in(ticker->tick, 1 + sim_random_below(&ticker->random, 9));
}

static void ticker_reg_stats(SimObj *obj)
{
    sim_stat_scalar(obj, "ticks", "Count", "Ticks", &((Ticker *)obj)->ticks);
}

static void ticker_init_state(SimObj *obj)
{
    ((Ticker *)obj)->random = sim_random_stream(obj->sim, "ticks");
    ((Ticker *)obj)->initial_states++;
}

static void ticker_startup(SimObj *obj)
{
    sim_event_schedule(((Ticker *)obj)->tick, 2);
}

static void ticker_checkpoint(SimObj *obj, SimArchive *archive)
{
    SIM_ARCHIVE(archive, (Ticker *)obj, random);
}

static void produce(Simulation *sim, void *arg)
{
    Shop *shop = arg;
    for (int job = 0; job < JOBS; job++) {
        if (sim_stage(sim))
            SIM_SAFE_WAIT(sim, sim_store_put(shop->jobs, &job));
        if (sim_stage(sim))
            note(sim, shop, SIM_SAFE_WAIT(sim, sim_wait_event_for(sim, shop->ticker->tick, 3)));
    }
}

static void work(Simulation *sim, void *arg)
{
    Shop *shop = arg;
    int job = 0;
    SIM_RESUME(sim, job);
    for (int taken = 0; taken < JOBS / WORKERS; taken++) {
        if (sim_stage(sim))
            SIM_SAFE_WAIT(sim, sim_store_get(shop->jobs, &job));
        if (sim_stage(sim))
            SIM_SAFE_WAIT(sim, sim_resource_acquire(shop->tool));
        if (!sim_stage(sim))
            continue;
        SIM_SAFE_WAIT(sim, sim_wait(sim, 10 + (SimTime)job % 3));
        sim_resource_release(shop->tool);
        note(sim, shop, (uint64_t)(job * JOBS + taken) + shop->ticker->ticks);
    }
}

static Simulation *open_shop(Shop *shop)
{
    static const SimObjOps ops = {.reg_stats = ticker_reg_stats,
                                  .init_state = ticker_init_state,
                                  .startup = ticker_startup,
                                  .checkpoint = ticker_checkpoint};
    Simulation *sim = quiet_sim();
    *shop = (Shop){sim_store_new(sim, "jobs", sizeof(int), 2), sim_resource_new(sim, "tool", 1),
                   SIM_OBJ_NEW(Ticker, sim, "ticker", &ops), 0};
    shop->ticker->tick = sim_event_new(sim, "tick", on_tick, shop->ticker);
    SIM_KEEP(sim, *shop);
    sim_spawn(sim, "producer", produce, shop);
    for (int i = 0; i < WORKERS; i++)
        sim_spawn(sim, "worker", work, shop);
    return sim;
}

// Gives all that the run did, as one number.
static uint64_t close_shop(Simulation *sim, Shop *shop)
{
    assert_int_equal(sim_run(sim), 0);
    note(sim, shop, shop->ticker->ticks);
    sim_free(sim);
    return shop->history;
}

static uint64_t resume_shop(const char *path)
{
    Shop shop;
    Simulation *sim = open_shop(&shop);
    sim_set_seed(sim, 99);
    assert_false(sim_restored(sim));
    assert_true(sim_restore(sim, path));
    assert_true(sim_restored(sim));
    assert_int_equal(shop.ticker->initial_states, 0);
    assert_int_equal(sim_seed(sim), 1);
    return close_shop(sim, &shop);
}

static uint64_t unbroken_shop(void)
{
    Shop shop;
    return close_shop(open_shop(&shop), &shop);
}

static void a_run_goes_on_alike_from_any_time(void **state)
{
    (void)state;
    uint64_t unbroken = unbroken_shop();
    for (SimTime time = 0; time < 160; time += 3) {
        Shop shop;
        Simulation *sim = open_shop(&shop);
        if (time % 2) {
            sim_checkpoint_at(sim, time, SAVED);
        } else {
            sim_run_until(sim, time);
            assert_true(sim_checkpoint(sim, SAVED));
        }
        assert_int_equal(close_shop(sim, &shop), unbroken);
        assert_int_equal(resume_shop(SAVED), unbroken);
    }
}

// The fixture was saved at 50 ps. It must never be made again.
static void a_file_of_version_1_still_opens(void **state)
{
    (void)state;
    assert_int_equal(resume_shop(FIXTURE), unbroken_shop());
    assert_int_equal(fx_overflow_total(), 1);
    fx_overflow_clear();
}

// ---- A process that saves for itself ----

static void count_and_save(Simulation *sim, void *arg)
{
    int count = 0;
    SIM_RESUME(sim, count);
    while (count < 5) {
        sim_wait(sim, 10);
        *(int *)arg = *(int *)arg * 10 + ++count;
        if (count == 3)
            assert_true(sim_checkpoint(sim, SAVED));
    }
}

static void a_process_goes_on_after_its_own_checkpoint(void **state)
{
    (void)state;
    for (int restores = 0; restores < 2; restores++) {
        int counts = 0;
        Simulation *sim = quiet_sim();
        sim_spawn(sim, "counter", count_and_save, &counts);
        assert_true(!restores || sim_restore(sim, SAVED));
        assert_int_equal(sim_run(sim), 0);
        assert_int_equal(counts, restores ? 45 : 12345);
        assert_int_equal(sim_now(sim), 50);
        sim_free(sim);
    }
}

// ---- Shuffling ----

typedef struct {
    uint64_t *order;
    unsigned digit;
} Tie;

static void note_tie(Simulation *sim, void *arg)
{
    (void)sim;
    const Tie *tie = arg;
    *tie->order = *tie->order * 10 + tie->digit;
}

static uint64_t order_of_ties(uint64_t seed, bool restores)
{
    uint64_t order = 0;
    Tie ties[9];
    Simulation *sim = quiet_sim();
    sim_set_shuffle(sim, seed);
    for (unsigned i = 0; i < 9; i++) {
        ties[i] = (Tie){&order, i + 1};
        sim_event_schedule(sim_event_new(sim, "early", NULL, NULL), 10);
        sim_event_schedule(sim_event_new(sim, "tie", note_tie, &ties[i]), 30);
    }
    if (restores)
        assert_true(sim_restore(sim, SAVED));
    else
        sim_checkpoint_at(sim, 20, SAVED);
    assert_int_equal(sim_run(sim), 0);
    sim_free(sim);
    return order;
}

static void a_restored_shuffle_follows_its_own_seed(void **state)
{
    (void)state;
    uint64_t unbroken = order_of_ties(1, false);
    assert_int_equal(order_of_ties(1, true), unbroken);
    assert_int_not_equal(order_of_ties(2, true), unbroken);
    assert_int_not_equal(order_of_ties(2, true), order_of_ties(3, true));
}

// ---- Exit events ----

static void plan_exits(Simulation *sim, void *arg)
{
    (void)arg;
    sim_exit_at(sim, 40, 1, "outside a stage");
    if (sim_stage(sim))
        sim_exit_at(sim, 50, 2, "in a stage");
    if (sim_stage(sim))
        SIM_SAFE_WAIT(sim, sim_wait(sim, 100));
}

static void each_exit_event_comes_once(void **state)
{
    (void)state;
    static const char *const causes[] = {"of main", "outside a stage", "in a stage"};
    for (int restores = 0; restores < 2; restores++) {
        Simulation *sim = quiet_sim();
        sim_exit_at(sim, 30, 0, causes[0]);
        sim_spawn(sim, "planner", plan_exits, NULL);
        if (restores)
            assert_true(sim_restore(sim, SAVED));
        else
            sim_checkpoint_at(sim, 20, SAVED);
        for (int code = 0; code < 3; code++) {
            SimStop stop = sim_simulate(sim, SIM_NEVER);
            assert_string_equal(stop.cause, causes[code]);
            assert_int_equal(stop.code, code);
            assert_int_equal(stop.time, 30 + 10 * code);
        }
        assert_int_equal(sim_simulate(sim, SIM_NEVER).reason, SIM_STOP_ENDED);
        sim_free(sim);
    }
}

static void give_up(Simulation *sim, void *arg)
{
    (void)arg;
    sim_wait(sim, 10);
    sim_exit(sim, 3, "gave up");
}

static void a_drain_does_not_swallow_an_exit(void **state)
{
    (void)state;
    for (int restores = 0; restores < 2; restores++) {
        Simulation *sim = quiet_sim();
        sim_spawn(sim, "quitter", give_up, NULL);
        assert_true((restores ? sim_restore : sim_checkpoint)(sim, SAVED));
        sim_run(sim);
        expect_refusal(sim, 3, "gave up");
    }
}

// ---- Refusals ----

static void sleep_unsafely(Simulation *sim, void *arg)
{
    sim_wait_event(sim, arg);
}

static const char *never_ready(SimObj *obj)
{
    (void)obj;
    return "has a call open";
}

static void what_cannot_drain_is_named(void **state)
{
    (void)state;
    Simulation *sim = quiet_sim();
    sim_spawn_service(sim, "sleeper", sleep_unsafely, sim_event_new(sim, "never", NULL, NULL));
    assert_false(sim_drain(sim));
    expect_refusal(sim, 1, "process 'sleeper' is not at a safe point");

    static const SimObjOps ops = {.drain = never_ready};
    sim = quiet_sim();
    SIM_OBJ_NEW(SimObj, sim, "modem", &ops);
    sim_checkpoint_at(sim, 0, SAVED);
    sim_run(sim);
    expect_refusal(sim, 1, "modem has a call open");

    sim = quiet_sim();
    sim_checkpoint_at(sim, 5, SAVED);
    sim_run(sim);
    expect_refusal(sim, 1, "ended before the time of the checkpoint");
}

static void what_was_pending_must_be_made_again(void **state)
{
    (void)state;
    Simulation *sim = quiet_sim();
    sim_event_schedule(sim_event_new(sim, "alarm", NULL, NULL), 70);
    assert_true(sim_checkpoint(sim, SAVED));
    sim_free(sim);

    sim = quiet_sim();
    assert_true(sim_restore(sim, SAVED));
    sim_run(sim);
    expect_refusal(sim, 2, "alarm: this event was pending");
}

// ---- Pointers ----

typedef struct {
    int numbers[4];
    int *within;
    const char *constant;
    void *elsewhere;
} Pointers;

static void pointers_are_never_stale(void **state)
{
    (void)state;
    Simulation *sim = quiet_sim();
    Pointers *saved = sim_alloc(sim, sizeof *saved), loaded = {0};
    *saved = (Pointers){{1, 2, 3, 4}, &saved->numbers[2], "text", sim};
    sim_keep(sim, "pointers", saved, sizeof *saved);
    assert_true(sim_checkpoint(sim, SAVED));

    Simulation *other = quiet_sim();
    sim_keep(other, "pointers", &loaded, sizeof loaded);
    assert_false(sim_restore(other, SAVED));
    expect_refusal(other, 2, "byte 32 holds a pointer");

    loaded.elsewhere = other = quiet_sim();
    sim_keep(other, "pointers", &loaded, sizeof loaded);
    assert_true(sim_restore(other, SAVED));
    assert_ptr_equal(loaded.within, &loaded.numbers[2]);
    assert_ptr_equal(loaded.constant, saved->constant);
    assert_ptr_equal(loaded.elsewhere, other);
    assert_int_equal(*loaded.within, 3);
    sim_free(other);
    sim_free(sim);
}

static void a_pointer_that_has_moved_is_refused(void **state)
{
    (void)state;
    for (int restores = 0; restores < 2; restores++) {
        Simulation *sim = quiet_sim();
        char *cursor = sim_alloc(sim, 8);
        sim_keep(sim, "cursor", (void *)&cursor, sizeof cursor);
        if (restores) {
            assert_false(sim_restore(sim, SAVED));
            expect_refusal(sim, 2, "holds a pointer");
        } else {
            sim_run_until(sim, 1);
            cursor++;
            assert_true(sim_checkpoint(sim, SAVED));
            sim_free(sim);
        }
    }
}

// ---- An object's process ----

typedef struct {
    SimObj obj;
    uint64_t beats;
} Heart;

static const char *always_ready(SimObj *obj)
{
    (void)obj;
    return NULL;
}

static void beat(SimObj *obj)
{
    Heart *heart = (Heart *)obj;
    sim_stat_scalar(obj, "beats", "Count", "Registered late", &heart->beats);
    for (; SIM_SAFE_WAIT(obj->sim, sim_wait(obj->sim, 10)), heart->beats < 4;)
        heart->beats++;
}

static void a_drained_object_keeps_its_sleep_and_its_late_statistic(void **state)
{
    (void)state;
    static const SimObjOps ops = {.run_proc = beat, .drain = always_ready};
    for (int restores = 0; restores < 2; restores++) {
        Simulation *sim = quiet_sim();
        SIM_OBJ_NEW(Heart, sim, "heart", &ops);
        if (restores)
            assert_true(sim_restore(sim, SAVED));
        else
            sim_checkpoint_at(sim, 25, SAVED);
        assert_int_equal(sim_run(sim), 0);
        assert_int_equal(sim_now(sim), 50);
        sim_free(sim);
    }
}

static void beat_unsafely(SimObj *obj)
{
    for (;;)
        sim_wait(obj->sim, 10);
}

static void beat_by_the_clock(SimObj *obj)
{
    while (sim_now(obj->sim) < 50)
        sim_wait_until(obj->sim, sim_now(obj->sim) / 10 * 10 + 10);
}

static Simulation *restore_in_sleep(const SimObjOps *ops)
{
    Simulation *sim = quiet_sim();
    SIM_OBJ_NEW(Heart, sim, "heart", ops);
    sim_run_until(sim, 25);
    assert_true(sim_checkpoint(sim, SAVED));
    sim_free(sim);

    sim = quiet_sim();
    SIM_OBJ_NEW(Heart, sim, "heart", ops);
    assert_true(sim_restore(sim, SAVED));
    sim_run_until(sim, 100);
    return sim;
}

static void a_process_that_starts_afresh_must_come_to_the_same_sleep(void **state)
{
    (void)state;
    static const SimObjOps unsafe = {.run_proc = beat_unsafely, .drain = always_ready},
                           timely = {.run_proc = beat_by_the_clock, .drain = always_ready};
    expect_refusal(restore_in_sleep(&unsafe), 2, "heart: its process was asleep until 30 ps");
    Simulation *sim = restore_in_sleep(&timely);
    assert_int_equal(sim_status(sim), 0);
    sim_free(sim);
}

// ---- Scheduled resets ----

static void count_between_resets(Simulation *sim, void *arg)
{
    if (sim_stage(sim)) {
        sim_stats_schedule(sim, SIM_STATS_RESET, 5, 0);
        sim_stats_schedule(sim, SIM_STATS_RESET, 15, 50);
    }
    for (int i = 0; i < 10; i++) {
        if (!sim_stage(sim))
            continue;
        SIM_SAFE_WAIT(sim, sim_wait(sim, 10));
        ++*(uint64_t *)arg;
    }
}

static void a_reset_that_a_process_has_scheduled_still_comes(void **state)
{
    (void)state;
    for (int restores = 0; restores < 2; restores++) {
        uint64_t count = 0;
        Simulation *sim = quiet_sim();
        sim_stat_scalar(sim_root(sim), "count", "Count", "Since the last reset", &count);
        sim_spawn(sim, "counter", count_between_resets, &count);
        if (restores)
            assert_true(sim_restore(sim, SAVED));
        else
            sim_checkpoint_at(sim, 35, SAVED);
        assert_int_equal(sim_run(sim), 0);
        assert_int_equal(count, 4);
        sim_free(sim);
    }
}

int run_engine_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_goes_on_alike_from_any_time),
        cmocka_unit_test(a_file_of_version_1_still_opens),
        cmocka_unit_test(a_process_goes_on_after_its_own_checkpoint),
        cmocka_unit_test(a_restored_shuffle_follows_its_own_seed),
        cmocka_unit_test(a_drain_does_not_swallow_an_exit),
        cmocka_unit_test(each_exit_event_comes_once),
        cmocka_unit_test(what_cannot_drain_is_named),
        cmocka_unit_test(what_was_pending_must_be_made_again),
        cmocka_unit_test(pointers_are_never_stale),
        cmocka_unit_test(a_pointer_that_has_moved_is_refused),
        cmocka_unit_test(a_drained_object_keeps_its_sleep_and_its_late_statistic),
        cmocka_unit_test(a_process_that_starts_afresh_must_come_to_the_same_sleep),
        cmocka_unit_test(a_reset_that_a_process_has_scheduled_still_comes),
    };
    return cmocka_run_group_tests_name("engine", tests, NULL, NULL);
}
