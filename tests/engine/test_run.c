// How runs end.
#include "fixture.h"

#include <stdlib.h>
#include <unistd.h>

BODY(tick_for_ever)
{
    for (;;) {
        sim_wait(sim, (uintptr_t)arg);
        trace("tick");
    }
}

BODY(block_for_ever)
{
    sim_block(sim, NULL, NULL, NULL);
    trace("woken");
}

static SimProcess *spawn_ticking_daemon(void)
{
    return sim_spawn_with(test_sim, "ticker", tick_for_ever, (void *)10,
                          (SimProcessOptions){.daemon = true});
}

BODY(fail_checks)
{
    sim_wait(sim, 1500);
    trace("%d", SIM_CHECK(sim, 2 > 1));
    trace("%d", SIM_CHECK(sim, 1 + 1 == 3));
    for (int i = 0; i < 1000; i++)
        SIM_CHECK(sim, i < 0);
    sim_wait(sim, 1);
    trace("resumed");
}

TEST(a_failed_check_gives_place_and_time_and_stops_the_run)
{
    sim_spawn(test_sim, "checker", fail_checks, NULL);
    traced_event("later", 2000, 0);
    assert_failed_run("test_run.c:31: error: at 1.5 ns: check failed: 1 + 1 == 3\n");
    assert_logged("further errors are not shown");
    assert_in_range(strlen(log_text()), 1, 8000);
    assert_trace("1@1500 0@1500 ");
    assert_string_equal(sim_end_cause(test_sim), "check failed: 1 + 1 == 3");
}

TEST(a_failed_comparison_gives_both_values)
{
    uint64_t count = UINT64_MAX;
    assert_true(SIM_CHECK_EQ(test_sim, count--, UINT64_MAX));
    assert_false(SIM_CHECK_EQ(test_sim, count, -2));
    assert_failed_run("check failed: count is 18446744073709551614, not -2\n");
}

TEST(forgetting_to_run_is_noticed)
{
    Simulation *forgotten = sim_new();
    sim_set_log(forgotten, sim_log(test_sim));
    sim_spawn(forgotten, "host", block_for_ever, NULL);
    sim_free(forgotten);
    assert_logged("freed before its processes have run");
}

TEST(daemons_and_services_do_not_keep_a_run_alive)
{
    spawn_ticking_daemon();
    sim_spawn_service(test_sim, "logger", block_for_ever, NULL);
    sim_event_set_daemon(traced_event("never", 1000, 0), true);
    traced_event("work", 20, -1);
    assert_clean_run();
    assert_trace("tick@10 work@20 tick@20 ");
    assert_int_equal(sim_end(test_sim), SIM_END_NO_WORK);
}

BODY(wake_arg)
{
    sim_wake(arg);
}

TEST(daemons_run_on_while_a_process_waits)
{
    SimEvent *waker =
        sim_event_new(test_sim, "waker", wake_arg, sim_spawn(test_sim, "p", block_for_ever, NULL));
    sim_event_set_daemon(waker, true);
    sim_event_schedule(waker, 25);
    spawn_ticking_daemon();
    assert_clean_run();
    assert_trace("tick@10 tick@20 woken@25 ");
}

TEST(daemons_do_not_hide_a_deadlock)
{
    sim_spawn(test_sim, "stuck", block_for_ever, NULL);
    spawn_ticking_daemon();
    sim_set_stall_limit(test_sim, 3);
    assert_failed_run("deadlock: 1 process waited while only daemons ran, for 3 time steps");
    assert_logged("  process 'stuck' waits to be woken\n  service 'ticker' resumes at 40 ps\n");
}

TEST(a_long_deadlock_report_is_cut_short)
{
    for (int i = 0; i < 100; i++)
        sim_spawn(test_sim, "stuck", block_for_ever, NULL);
    assert_failed_run("and 60 more processes");
}

static SimTime drain_until_35(Simulation *sim, UNUSED void *arg)
{
    return sim_now(sim) < 30 ? 35 : 0;
}

BODY(end_at_last_work)
{
    sim_set_end_time(sim, sim_last_work_time(sim));
}

TEST(an_idle_hook_lets_daemons_drain)
{
    spawn_ticking_daemon();
    traced_event("work", 4, 0);
    sim_on_idle(test_sim, drain_until_35, NULL);
    sim_on_end(test_sim, end_at_last_work, NULL);
    assert_clean_run();
    assert_trace("work@4 tick@10 tick@20 tick@30 ");
    assert_int_equal(sim_now(test_sim), 4);
}

static SimTime promote_once(Simulation *sim, void *arg)
{
    if (sim_now(sim) == 0)
        sim_event_set_daemon(arg, false);
    return 0;
}

TEST(an_idle_hook_can_add_work)
{
    SimEvent *event = traced_event("flush", 7, 0);
    sim_event_set_daemon(event, true);
    sim_on_idle(test_sim, promote_once, event);
    assert_clean_run();
    assert_trace("flush@7 ");
}

TEST(an_exit_event_ends_the_run_with_its_code)
{
    sim_exit_at(test_sim, 20, 0, "enough");
    sim_spawn(test_sim, "ticker", tick_for_ever, (void *)10);
    sim_spawn(test_sim, "stuck", block_for_ever, NULL);
    assert_clean_run();
    assert_trace("tick@10 tick@20 ");
    assert_int_equal(sim_end(test_sim), SIM_END_EXIT);
    assert_string_equal(sim_end_cause(test_sim), "enough");

    fixture_restart();
    sim_exit_at(test_sim, 5, 42, "bad packet");
    assert_int_equal(sim_run(test_sim), 42);
    assert_logged("at 5 ps: exit with code 42: bad packet");
}

TEST(limits_stop_a_runaway)
{
    sim_spawn(test_sim, "ticker", tick_for_ever, (void *)10);
    sim_set_time_limit(test_sim, 25);
    assert_failed_run("at 25 ps: the run is not over at its time limit\n"
                      "  process 'ticker' resumes at 30 ps");
    assert_trace("tick@10 tick@20 ");
    assert_int_equal(sim_end(test_sim), SIM_END_TIME_LIMIT);

    fixture_restart();
    sim_spawn(test_sim, "spinner", tick_for_ever, (void *)0);
    sim_set_event_limit(test_sim, 3);
    assert_failed_run("its limit of 3 events\n  process 'spinner' resumes at 0 ns");
    assert_trace("tick@0 tick@0 ");
    assert_int_equal(sim_end(test_sim), SIM_END_EVENT_LIMIT);
}

TEST(a_run_that_just_fits_its_limits_passes)
{
    traced_event("only", 25, 0);
    sim_set_time_limit(test_sim, 25);
    sim_set_event_limit(test_sim, 1);
    assert_clean_run();
    assert_int_equal(sim_event_count(test_sim), 1);
}

TEST(a_paused_run_continues)
{
    spawn_ticking_daemon();
    traced_event("work", 31, 0);
    assert_int_equal(sim_run_until(test_sim, 20), 0);
    trace("pause");
    assert_int_equal(sim_run_until(test_sim, 24), 0);
    trace("pause");
    assert_int_equal(sim_end(test_sim), SIM_END_NONE);
    assert_clean_run();
    assert_trace("tick@10 tick@20 pause@20 pause@24 tick@30 work@31 ");

    traced_event("lost", 40, 0);
    assert_failed_run("work was added after the run had ended");
}

BODY(run_again)
{
    sim_run(sim);
}

TEST(a_run_cannot_be_entered_twice)
{
    sim_spawn(test_sim, "again", run_again, NULL);
    assert_failed_run("cannot be run from inside its own run");
}

TEST(settings_and_results_go_through_the_environment)
{
    char path[] = "result-XXXXXX", result[100] = "";
    int file = mkstemp(path);
    setenv("HWKIT_RESULT", path, 1);
    setenv("HWKIT_SEED", "18446744073709551615", 1);
    setenv("HWKIT_MAX_TIME_PS", "12", 1);
    fixture_restart();
    assert_true(sim_seed(test_sim) == UINT64_MAX);
    traced_event("late", 13, 0);
    assert_failed_run("time limit");
    assert_true(read(file, result, sizeof result - 1) > 0);
    assert_string_equal(result,
                        "runs 1\nfailure:at 12 ps: the run is not over at its time limit 1\n"
                        "status 1\nend_time_ps 12\n");
    close(file);
    unlink(path);
    unsetenv("HWKIT_RESULT");
    unsetenv("HWKIT_MAX_TIME_PS");

    setenv("HWKIT_SEED", "-1", 1);
    fixture_restart();
    unsetenv("HWKIT_SEED");
    assert_int_equal(sim_run(test_sim), 2);
    assert_non_null(strstr(sim_end_cause(test_sim), "HWKIT_SEED is '-1'"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_failed_check_gives_place_and_time_and_stops_the_run),
        CASE(a_failed_comparison_gives_both_values),
        CASE(forgetting_to_run_is_noticed),
        CASE(daemons_and_services_do_not_keep_a_run_alive),
        CASE(daemons_run_on_while_a_process_waits),
        CASE(daemons_do_not_hide_a_deadlock),
        CASE(a_long_deadlock_report_is_cut_short),
        CASE(an_idle_hook_lets_daemons_drain),
        CASE(an_idle_hook_can_add_work),
        CASE(an_exit_event_ends_the_run_with_its_code),
        CASE(limits_stop_a_runaway),
        CASE(a_run_that_just_fits_its_limits_passes),
        CASE(a_paused_run_continues),
        CASE(a_run_cannot_be_entered_twice),
        CASE(settings_and_results_go_through_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
