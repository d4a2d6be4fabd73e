#include "fixture.h"

TEST(ties_go_by_priority_then_arrival)
{
    traced_event("late", 7, -100);
    traced_event("a", 5, 0);
    traced_event("low", 5, 3);
    traced_event("b", 5, 0);
    traced_event("high", 5, -3);
    assert_clean_run();
    assert_trace("high@5 a@5 b@5 low@5 late@7 ");
}

TEST(queries_follow_the_event)
{
    char name[] = "tick";
    SimEvent *event = sim_event_new(test_sim, name, NULL, NULL);
    name[0] = 'X';
    assert_string_equal(sim_event_description(event), "tick");
    assert_false(sim_event_scheduled(event));
    assert_true(sim_event_time(event) == SIM_NEVER);
    sim_event_set_priority(event, -7);
    sim_event_schedule_in(event, 9);
    assert_true(sim_event_scheduled(event));
    assert_int_equal(sim_event_time(event), 9);
    assert_int_equal(sim_event_priority(event), -7);
    assert_int_equal(sim_next_time(test_sim), 9);
    assert_clean_run();
    assert_false(sim_event_scheduled(event));
}

TEST(cancelled_and_freed_events_neither_run_nor_move_time)
{
    SimEvent *moved = traced_event("moved", 1, 0);
    traced_event("kept", 3, 0);
    sim_event_cancel(traced_event("cancelled", 900, 0));
    sim_event_free(traced_event("freed", 800, 0));
    sim_event_reschedule(moved, 3);
    assert_clean_run();
    assert_trace("kept@3 moved@3 ");
    assert_int_equal(sim_now(test_sim), 3);
}

BODY(free_own_event)
{
    sim_event_free(*(SimEvent **)arg);
    trace("freed");
}

BODY(wait_for_arg)
{
    sim_wait_event(sim, arg);
    trace("%s", sim_process_name(sim_self(sim)));
}

TEST(a_callback_runs_before_the_waiters_and_may_free_its_event)
{
    SimEvent *event = sim_event_new(test_sim, "once", free_own_event, &event);
    sim_event_schedule(event, 4);
    sim_spawn(test_sim, "first", wait_for_arg, event);
    sim_spawn(test_sim, "second", wait_for_arg, event);
    assert_clean_run();
    assert_trace("freed@4 first@4 second@4 ");
}

TEST(a_notification_is_not_remembered)
{
    SimEvent *event = sim_event_new(test_sim, "go", NULL, NULL);
    sim_event_notify(event);
    sim_spawn(test_sim, "late", wait_for_arg, event);
    assert_failed_run("process 'late' waits for event 'go'");
}

TEST(misuse_is_named)
{
    sim_event_schedule(traced_event("twice", 5, 0), 6);
    assert_failed_run("event 'twice' is already scheduled for 5 ps");
    assert_trace("");

    fixture_restart();
    sim_run_until(test_sim, 10);
    traced_event("old", 9, 0);
    assert_failed_run("event 'old' cannot be scheduled for 9 ps, which is in the past");

    fixture_restart();
    sim_run_until(test_sim, 10);
    sim_event_schedule_in(sim_event_new(test_sim, "far", NULL, NULL), (SimTime)-3);
    assert_failed_run("event 'far' cannot be scheduled past the end of time");

    fixture_restart();
    traced_event("keen", 1, -129);
    assert_failed_run("priority -129 of 'keen' is outside -128 to 127");

    fixture_restart();
    SimEvent *event = sim_event_new(test_sim, "wanted", NULL, NULL);
    sim_spawn(test_sim, "waiter", wait_for_arg, event);
    sim_run_until(test_sim, 1);
    sim_event_free(event);
    assert_failed_run("event 'wanted' was freed while a process waits on it");
}

BODY(count_edges)
{
    const SimClock *clock = arg;
    static const uint64_t waits[] = {0, 1, 0, 2};
    for (size_t i = 0; i < 8; i++) {
        sim_wait_cycles(clock, waits[i % 4]);
        trace("%u", (unsigned)sim_clock_cycle(clock));
        if (i >= 3)
            sim_wait(sim, 3);
    }
}

TEST(clocks_round_to_edges)
{
    SimClock *clock = sim_clock_new(test_sim, "clk", 10);
    assert_int_equal(sim_clock_cycle_at(clock, 29), 2);
    assert_int_equal(sim_clock_cycle_from(clock, 20), 2);
    assert_int_equal(sim_clock_cycle_from(clock, 21), 3);
    assert_int_equal(sim_clock_edge_after(clock, 20), 30);
    sim_spawn(test_sim, "counter", count_edges, clock);
    assert_clean_run();
    assert_trace("0@0 1@10 1@10 3@30 4@40 5@50 6@60 8@80 ");

    fixture_restart();
    sim_clock_new(test_sim, "stuck", 0);
    assert_failed_run("clock 'stuck' needs a period of at least 1 ps");
}

TEST(times_print_exactly)
{
    assert_string_equal(sim_time_text(0).text, "0 ns");
    assert_string_equal(sim_time_text(999).text, "999 ps");
    assert_string_equal(sim_time_text(12500).text, "12.5 ns");
    assert_string_equal(sim_time_text(100 * SIM_US).text, "100 us");
    assert_string_equal(sim_time_text(SIM_MS + 1).text, "1.000000001 ms");
    assert_string_equal(sim_time_text(SIM_NEVER - 1).text, "18446744.073709551614 s");
}

TEST(random_streams_depend_on_seed_and_name_alone)
{
    SimRandom stream = sim_random_stream(test_sim, "ab"), copy = stream;
    for (uint64_t i = 0; i < 4; i++)
        assert_true(sim_random_next(&copy) == sim_random_at(stream, i));
    assert_true(sim_random_stream(test_sim, "ab").state == stream.state);
    assert_true(sim_random_stream(test_sim, "ba").state != stream.state);
    sim_set_seed(test_sim, 2);
    assert_true(sim_random_stream(test_sim, "ab").state != stream.state);

    unsigned counts[4] = {0};
    for (int i = 0; i < 4000; i++)
        counts[sim_random_below(&stream, 4)]++;
    for (int i = 0; i < 4; i++)
        assert_in_range(counts[i], 900, 1100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(ties_go_by_priority_then_arrival),
        CASE(queries_follow_the_event),
        CASE(cancelled_and_freed_events_neither_run_nor_move_time),
        CASE(a_callback_runs_before_the_waiters_and_may_free_its_event),
        CASE(a_notification_is_not_remembered),
        CASE(misuse_is_named),
        CASE(clocks_round_to_edges),
        CASE(times_print_exactly),
        CASE(random_streams_depend_on_seed_and_name_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
