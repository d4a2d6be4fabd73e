// When a run with hardware is over, and what is said then.
#include "blocks.h"

static const int32_t words[] = {1, 2, 3, 4, 5, 6};

BODY(wait_before_receiving)
{
    const SimClock *clock = test_clock();
    Packet *packet = HW_NEW(Packet, sim, "packet", clock);
    hw_connect(packet->out, HW_NEW(Relay, sim, "relay", clock)->in, 2);
    host_start(packet);
    host_send(packet->in, words, 6);
    host_wait(packet);
}

TEST(a_deadlock_says_who_waits_where_and_how_full)
{
    RUN_HOST(wait_before_receiving, NULL);
    assert_failed_run("deadlock");
    assert_logged("test_ending.c:13: process 'host' waits for ap_done of packet (it is running)");
    assert_logged(
        "blocks.c:9: service 'packet' waits to write packet.out (2 of 2 words in the FIFO "
        "to relay.in)");
    assert_logged("waits to write relay.out (full: it is not connected, and no host_recv");
}

BODY(only_start)
{
    host_start((Packet *)arg);
}

TEST(a_launch_that_cannot_finish_is_a_deadlock)
{
    RUN_HOST(only_start, HW_NEW(Packet, test_sim, "packet", test_clock()));
    assert_failed_run("deadlock: the launch of packet can never finish");
    assert_logged("waits to read packet.in (empty: it has read 0 of the 0 words");
}

TEST(undelivered_words_do_not_fail_the_run)
{
    host_send(HW_NEW(Relay, test_sim, "relay", test_clock())->in, words, 6);
    assert_int_equal(sim_run(test_sim), 0);
    assert_logged("5 words are left undelivered to relay.in");
    assert_logged("1 word is left undelivered from relay.out");
}

BODY(feed_slowly)
{
    Poller *poller = arg;
    for (int i = 0; i < 3; i++) {
        sim_wait(sim, SIM_SEC);
        host_send(poller->in, words, 6);
    }
}

TEST(a_poller_sleeps_and_words_in_flight_drain)
{
    poller_firings = 0;
    Poller *poller = HW_NEW(Poller, test_sim, "poller", test_clock());
    RUN_HOST(feed_slowly, poller);
    assert_clean_run();
    assert_int_equal(poller->sum, 63);
    assert_in_range(poller_firings, 18, 100);
    assert_int_equal(sim_now(test_sim), 3 * SIM_SEC + 6 * PERIOD);
}

BODY(count_for_a_while)
{
    Poller *poller = arg;
    host_set(poller, counting, true);
    sim_wait(sim, 200000 * PERIOD);
    assert_in_range(poller->ticks, 199998, 200002);
}

TEST(a_busy_kernel_runs_as_long_as_the_testbench_and_no_longer)
{
    hw_set_progress_limit(test_sim, 1000);
    RUN_HOST(count_for_a_while, HW_NEW(Poller, test_sim, "poller", test_clock()));
    assert_int_equal(sim_run(test_sim), 0);
    assert_logged("poller was stopped");
    assert_int_equal(cycle_now(), 200002);
}

TEST(a_source_and_a_sink_do_not_keep_the_run_alive)
{
    const SimClock *clock = test_clock();
    Poller *sink = HW_NEW(Poller, test_sim, "sink", clock);
    hw_connect(HW_NEW(Source, test_sim, "source", clock)->out, sink->in, 4);
    assert_int_equal(sim_run(test_sim), 0);
    assert_logged("was stopped");
}

typedef struct {
    HwComponent base;
    uint32_t delay;
    HW_STREAM(int) in;
} Spinner;

static void spin(Spinner *self)
{
    hw_delay(self, self->delay);
    int word;
    while (!self->delay && !hw_try_read(self->in, &word))
        ;
}

HW_COMPONENT(Spinner, HW_ON_START(spin), HW_IN(delay), HW_STREAM_IN(in));

typedef struct {
    uint32_t delay;
    bool polls;
} Spin;

BODY(run_spinner)
{
    const Spin *how = arg;
    hw_set_progress_limit(sim, 50000);
    Spinner *spinner = HW_NEW(Spinner, sim, "spinner", test_clock());
    host_set(spinner, delay, how->delay);
    host_start(spinner);
    if (how->polls)
        while (!(host_read32(spinner, HW_CONTROL) & HW_CONTROL_DONE))
            ;
    else
        host_wait(spinner);
}

TEST(the_progress_limit_ends_a_spinning_launch_by_name)
{
    for (int polls = 0; polls < 2; polls++) {
        fixture_restart();
        RUN_HOST(run_spinner, (&(Spin){0, polls}));
        assert_failed_run("hang: no progress in 50000 cycles");
        assert_logged("the kernel of spinner keeps running without moving a word or raising "
                      "ap_done, and polls at ");
    }
}

TEST(one_long_computation_is_no_hang)
{
    for (int polls = 0; polls < 2; polls++) {
        fixture_restart();
        RUN_HOST(run_spinner, (&(Spin){500000, polls}));
        assert_clean_run();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_deadlock_says_who_waits_where_and_how_full),
        CASE(a_launch_that_cannot_finish_is_a_deadlock),
        CASE(undelivered_words_do_not_fail_the_run),
        CASE(a_poller_sleeps_and_words_in_flight_drain),
        CASE(a_busy_kernel_runs_as_long_as_the_testbench_and_no_longer),
        CASE(a_source_and_a_sink_do_not_keep_the_run_alive),
        CASE(the_progress_limit_ends_a_spinning_launch_by_name),
        CASE(one_long_computation_is_no_hang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
