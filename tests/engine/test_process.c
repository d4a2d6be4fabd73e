#include "fixture.h"

BODY(sleep_thrice)
{
    for (int i = 0; i < 3; i++) {
        sim_wait(sim, (uintptr_t)arg);
        trace("%s", sim_process_name(sim_self(sim)));
    }
}

TEST(sleepers_interleave_in_the_order_they_fell_asleep)
{
    sim_spawn(test_sim, "a", sleep_thrice, (void *)2);
    sim_spawn(test_sim, "b", sleep_thrice, (void *)3);
    sim_spawn(test_sim, "y", sleep_thrice, (void *)0);
    sim_spawn(test_sim, "z", sleep_thrice, (void *)0);
    assert_clean_run();
    assert_trace("y@0 z@0 y@0 z@0 y@0 z@0 a@2 b@3 a@4 b@6 a@6 b@9 ");
}

BODY(parent)
{
    sim_wait(sim, 10);
    SimProcess *child = sim_spawn(sim, "child", sleep_thrice, (void *)2);
    trace("early=%d", sim_join_for(sim, child, 3));
    sim_join(sim, child);
    trace("done=%d", sim_process_done(child));
    trace("again=%d", sim_join_for(sim, child, 50));
}

TEST(a_process_spawns_and_joins_another)
{
    sim_spawn(test_sim, "parent", parent, NULL);
    assert_clean_run();
    assert_trace("child@12 early=0@13 child@14 child@16 done=1@16 again=1@16 ");
}

BODY(fibonacci)
{
    unsigned *n = arg, halves[2] = {*n - 1, *n - 2};
    if (*n < 2)
        return;
    SimProcess *left = sim_spawn(sim, "left", fibonacci, &halves[0]);
    SimProcess *right = sim_spawn(sim, "right", fibonacci, &halves[1]);
    sim_join(sim, left);
    sim_join(sim, right);
    *n = halves[0] + halves[1];
}

TEST(a_tree_of_processes_reuses_stacks)
{
    unsigned n = 15;
    sim_spawn_with(test_sim, "root", fibonacci, &n, (SimProcessOptions){.detached = true});
    assert_clean_run();
    assert_int_equal(n, 610);
}

enum { MANY = 20 };

BODY(choose)
{
    SimEvent **events = arg;
    trace("any=%d", sim_wait_any(sim, events, 3, SIM_NEVER));
    trace("any=%d", sim_wait_any(sim, events, 3, 2));
    trace("any=%d", sim_wait_any(sim, events, MANY, 1000));
    trace("one=%d", sim_wait_event_for(sim, events[0], 1));
    trace("one=%d", sim_wait_event_for(sim, events[0], 1000));
}

BODY(notify_two)
{
    SimEvent **events = arg;
    sim_wait(sim, 5);
    sim_event_notify(events[2]);
    sim_event_notify(events[1]);
}

TEST(the_first_event_or_the_timeout_ends_a_wait)
{
    SimEvent *events[MANY];
    for (int i = 0; i < MANY; i++)
        events[i] = sim_event_new(test_sim, "bare", NULL, NULL);
    sim_event_schedule(events[MANY - 1], 10);
    sim_event_schedule(events[0], 20);
    sim_spawn(test_sim, "chooser", choose, events);
    sim_spawn(test_sim, "notifier", notify_two, events);
    assert_clean_run();
    assert_trace("any=2@5 any=-1@7 any=19@10 one=0@11 one=1@20 ");
    assert_int_equal(sim_now(test_sim), 20); // timeouts that lost are gone
}

BODY(wait_five)
{
    trace("got=%d", sim_wait_event_for(sim, arg, 5));
}

TEST(a_tie_with_a_timeout_goes_to_what_was_scheduled_first)
{
    SimEvent *before = sim_event_new(test_sim, "before", NULL, NULL);
    SimEvent *after = sim_event_new(test_sim, "after", NULL, NULL);
    sim_event_schedule(before, 5);
    sim_spawn(test_sim, "wins", wait_five, before);
    sim_spawn(test_sim, "loses", wait_five, after);
    sim_run_until(test_sim, 1);
    sim_event_schedule(after, 5);
    assert_clean_run();
    assert_trace("got=1@5 got=0@5 ");
}

BODY(wait_and_trace)
{
    sim_wait_event(sim, arg);
    trace("%s", sim_process_name(sim_self(sim)));
}

TEST(woken_processes_resume_by_priority)
{
    SimEvent *go = sim_event_new(test_sim, "go", NULL, NULL);
    sim_spawn(test_sim, "a", wait_and_trace, go);
    SimProcess *keen = sim_spawn(test_sim, "keen", wait_and_trace, go);
    sim_spawn(test_sim, "b", wait_and_trace, go);
    sim_run_until(test_sim, 1);
    sim_process_set_priority(keen, -1);
    sim_event_notify(go);
    assert_clean_run();
    assert_trace("keen@1 a@1 b@1 ");
}

TEST(a_listing_shows_each_kind_of_wait_and_daemons_are_let_go)
{
    SimEvent *go = sim_event_new(test_sim, "go", NULL, NULL);
    sim_spawn(test_sim, "timed", wait_five, go);
    SimProcess *patient = sim_spawn(test_sim, "patient", wait_and_trace, go);
    SimProcess *sleeper = sim_spawn(test_sim, "sleeper", sleep_thrice, (void *)40);
    sim_run_until(test_sim, 1);
    sim_process_set_daemon(patient, true);
    sim_process_set_daemon(sleeper, true);
    sim_warn(test_sim, "still here:");
    sim_print_processes(test_sim, sim_log(test_sim));
    assert_logged("hwkit: warning: at 1 ps: still here:\n");
    assert_logged("process 'timed' waits for event 'go', until 5 ps\n");
    assert_logged("service 'patient' waits for event 'go'\n  service 'sleeper' resumes at 40 ps\n");
    assert_int_equal(sim_run(test_sim), 0);
    assert_trace("got=0@5 ");
}

BODY(block_then_sleep)
{
    sim_block(sim, NULL, NULL, NULL);
    trace("woken");
    sim_wait(sim, 10);
    trace("slept");
    sim_block_until(sim, 100, NULL, NULL, NULL);
    trace("cut");
    sim_block_until(sim, 30, NULL, NULL, NULL);
    trace("deadline");
}

BODY(pester)
{
    sim_wake_at(arg, 9);
    sim_wake_at(arg, 4);
    sim_wake_at(arg, 6);
    sim_wait(sim, 8);
    sim_wake(arg);
    sim_wait(sim, 12);
    sim_wake(arg);
    sim_wake(arg);
}

TEST(the_earliest_wake_counts_and_never_cuts_a_sleep_short)
{
    sim_spawn(test_sim, "waker", pester, sim_spawn(test_sim, "blocker", block_then_sleep, NULL));
    assert_clean_run();
    assert_trace("woken@4 slept@14 cut@20 deadline@30 ");
}

BODY(wait_in_the_past)
{
    sim_wait(sim, 5);
    sim_wait_until(sim, 4);
    trace("resumed");
}

TEST(misuse_is_named)
{
    sim_wait(test_sim, 1);
    assert_failed_run("a blocking call was made outside a process");

    fixture_restart();
    sim_event_schedule(sim_event_new(test_sim, "callback", wait_five, traced_event("x", 9, 0)), 1);
    assert_failed_run("test_process.c:");
    assert_logged("a blocking call was made outside a process");

    fixture_restart();
    sim_spawn(test_sim, "late", wait_in_the_past, NULL);
    assert_failed_run("process 'late' cannot resume at 4 ps, which is in the past");
    assert_trace("");

    fixture_restart();
    sim_spawn(test_sim, "patient", sleep_thrice, (void *)UINTPTR_MAX);
    assert_failed_run("process 'patient' waits for a time that never comes");

    fixture_restart();
    sim_spawn_with(test_sim, "vast", trace_arg, "", (SimProcessOptions){.stack_size = SIZE_MAX});
    assert_failed_run("out of address space for another stack");
}

BODY(tick_inner)
{
    sim_wait(sim, 7);
    *(SimTime *)arg = sim_now(sim);
}

BODY(run_inner_simulation)
{
    sim_wait(sim, 100);
    SimTime inner_time = 0;
    Simulation *inner = sim_new();
    sim_spawn(inner, "one", tick_inner, &inner_time);
    sim_spawn(inner, "two", tick_inner, &inner_time);
    trace("status=%d", sim_run(inner));
    sim_free(inner);
    sim_wait(sim, inner_time);
    trace("after");
}

TEST(a_process_can_run_another_simulation)
{
    sim_spawn(test_sim, "outer", run_inner_simulation, NULL);
    traced_event("between", 103, 0);
    assert_clean_run();
    assert_trace("status=0@100 between@103 after@107 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(sleepers_interleave_in_the_order_they_fell_asleep),
        CASE(a_process_spawns_and_joins_another),
        CASE(a_tree_of_processes_reuses_stacks),
        CASE(the_first_event_or_the_timeout_ends_a_wait),
        CASE(a_tie_with_a_timeout_goes_to_what_was_scheduled_first),
        CASE(woken_processes_resume_by_priority),
        CASE(a_listing_shows_each_kind_of_wait_and_daemons_are_let_go),
        CASE(the_earliest_wake_counts_and_never_cuts_a_sleep_short),
        CASE(misuse_is_named),
        CASE(a_process_can_run_another_simulation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
