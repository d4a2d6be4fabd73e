// Components at the model level, saved and restored from main, in phases.
#include "support.h"

#include <hwkit/fixed.h>

typedef struct {
    HwComponent base;
    HW_STREAM(int) a, b, sums;
    int firings, room[2000];
} Adder;

static void adder_fire(Adder *self)
{
    int number = ++self->firings;
    int a = hw_read(self->a);
    hw_write(self->sums, a + hw_read(self->b) + 100 * number);
}

HW_COMPONENT(Adder, HW_FREE_RUNNING(adder_fire), HW_STREAM_IN(a), HW_STREAM_IN(b),
             HW_STREAM_OUT(sums));

typedef struct {
    HwComponent base;
    HW_STREAM(int) in;
    int count, total;
} Summer;

static void summer_on_start(Summer *self)
{
    for (int i = 0; i < self->count; i++)
        self->total += hw_read(self->in);
}

HW_COMPONENT(Summer, HW_ON_START(summer_on_start), HW_STREAM_IN(in), HW_IN(count), HW_OUT(total));

static Adder *adder;
static Summer *summer;

static Simulation *build(int depth)
{
    Simulation *sim = quiet_sim();
    SimClock *clock = sim_clock_new(sim, "clk", 10 * SIM_NS);
    adder = HW_NEW(Adder, sim, "adder", clock);
    summer = HW_NEW(Summer, sim, "summer", clock);
    hw_connect(adder->sums, summer->in, depth);
    return sim;
}

static void send_pairs(int count)
{
    host_send(adder->a, ((int[]){1, 2, 3}), count);
    host_send(adder->b, ((int[]){10, 20, 30}), count);
}

static void sum_four(Simulation *sim, void *arg)
{
    (void)sim;
    host_set(summer, count, 4);
    host_start(summer);
    host_wait(summer);
    *(int *)arg = host_get(summer, total);
}

static void a_fifo_part_full_and_a_waiting_kernel_are_saved(void **state)
{
    (void)state;
    Simulation *sim = build(8);
    send_pairs(3);
    sim_run_until(sim, SIM_US);
    assert_true(sim_checkpoint(sim, SAVED));
    assert_int_equal(sim_now(sim), SIM_US);
    sim_free(sim);

    int total = 0;
    sim = build(8);
    assert_true(sim_restore(sim, SAVED));
    assert_int_equal(sim_now(sim), SIM_US);
    assert_int_equal(adder->firings, 3); // the waiting firing starts again
    send_pairs(1);
    sim_spawn(sim, "second phase", sum_four, &total);
    assert_int_equal(sim_run(sim), 0);
    assert_int_equal(total, 66 + 11 + 1000);
    sim_free(sim);

    sim = build(4);
    assert_false(sim_restore(sim, SAVED));
    expect_refusal(sim, 2, "adder: sums: the depth is '8' there and '4' here");
}

static void a_kernel_that_stops_midway_is_named(void **state)
{
    (void)state;
    Simulation *sim = build(8);
    host_send(adder->a, &(int){1}, 1);
    sim_run_until(sim, SIM_US);
    assert_false(sim_drain(sim));
    expect_refusal(sim, 1, "adder is in the middle of a firing");

    sim = build(8);
    sim_spawn(sim, "host", sum_four, &(int){0});
    sim_run_until(sim, SIM_US);
    assert_false(sim_drain(sim));
    expect_refusal(sim, 1, "summer is in the middle of a launch");
}

static void a_direct_write_into_a_waiting_kernel_is_never_lost(void **state)
{
    (void)state;
    for (int fires = 0; fires < 2; fires++) {
        Simulation *sim = build(8);
        sim_run_until(sim, SIM_US);
        adder->room[7] = 5;
        if (!fires) {
            assert_false(sim_checkpoint(sim, SAVED));
            expect_refusal(sim, 1, "adder has had its struct written directly");
            continue;
        }
        send_pairs(1);
        assert_true(sim_checkpoint(sim, SAVED));
        sim_free(sim);
    }
    Simulation *sim = build(8);
    assert_true(sim_restore(sim, SAVED));
    assert_int_equal(adder->room[7], 5);
    assert_int_equal(adder->firings, 1);
    sim_free(sim);
}

// ---- A small kernel, which overflows before it waits and after ----

static void overflow(int line)
{
    fx_overflow_count_("filter.c", line);
}

typedef struct {
    HwComponent base;
    HW_STREAM(int) in;
    int total;
} Clipper;

static void clipper_fire(Clipper *self)
{
    overflow(1);
    hw_delay(self, 10);
    self->total += hw_read(self->in);
    overflow(2);
}

HW_COMPONENT(Clipper, HW_FREE_RUNNING(clipper_fire), HW_STREAM_IN(in));

static Clipper *new_clipper(Simulation *sim)
{
    return HW_NEW(Clipper, sim, "clipper", sim_clock_new(sim, "clk", 10 * SIM_NS));
}

static void a_direct_write_is_remembered_through_a_firing(void **state)
{
    (void)state;
    Simulation *sim = quiet_sim();
    Clipper *clipper = new_clipper(sim);
    sim_run_until(sim, 50 * SIM_NS); // in its delay
    clipper->total = 5;
    sim_run_until(sim, SIM_US);
    assert_false(sim_checkpoint(sim, SAVED));
    expect_refusal(sim, 1, "clipper has had its struct written directly");
    fx_overflow_clear();
}

static void feed_clipper(Simulation *sim, void *arg)
{
    overflow(3);
    for (int i = 0; i < 4; i++) {
        if (sim_stage(sim))
            SIM_SAFE_WAIT(sim, sim_wait(sim, SIM_US));
        if (sim_stage(sim))
            host_send(((Clipper *)arg)->in, &i, 1);
    }
    sim_wait(sim, SIM_US);
}

static void each_overflow_is_counted_once(void **state)
{
    (void)state;
    for (int restores = 0; restores < 2; restores++) {
        Simulation *sim = quiet_sim();
        sim_spawn(sim, "feeder", feed_clipper, new_clipper(sim));
        overflow(4);
        if (restores)
            assert_true(sim_restore(sim, SAVED));
        else
            sim_checkpoint_at(sim, 2500 * SIM_NS, SAVED);
        assert_int_equal(sim_run(sim), 0);
        sim_free(sim);
        FxOverflows lines[4];
        assert_int_equal(fx_overflow_lines(lines, 4), 4);
        for (int i = 0; i < 4; i++) {
            assert_string_equal(lines[i].file, "filter.c");
            assert_int_equal(lines[i].line, i + 1);
            assert_int_equal(lines[i].count, ((int[]){5, 4, 1, 1})[i]);
        }
        fx_overflow_clear();
    }
}

int run_hardware_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fifo_part_full_and_a_waiting_kernel_are_saved),
        cmocka_unit_test(a_kernel_that_stops_midway_is_named),
        cmocka_unit_test(a_direct_write_into_a_waiting_kernel_is_never_lost),
        cmocka_unit_test(a_direct_write_is_remembered_through_a_firing),
        cmocka_unit_test(each_overflow_is_counted_once),
    };
    return cmocka_run_group_tests_name("hardware", tests, NULL, NULL);
}
