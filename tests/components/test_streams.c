#include "blocks.h"

#include <stdlib.h>

enum { LONG = 3000 }; // several times the ring between a port and the host

static Relay *new_relay(const char *name, const SimClock *clock)
{
    return HW_NEW(Relay, test_sim, name, clock);
}

typedef struct {
    Relay *first, *second;
    uint64_t cycles;
} Chain;

BODY(pump)
{
    Chain *chain = arg;
    int32_t in[LONG];
    int32_t out[LONG + 1];
    for (int i = 0; i < LONG; i++)
        in[i] = i * 7919;
    host_send(chain->first->in, in, LONG);
    assert_int_equal(host_recv(chain->second->out, out, LONG + 1), LONG);
    assert_memory_equal(in, out, sizeof in);
    chain->cycles = cycle_now();
}

// The cycle in which a long packet has passed through two relays.
static uint64_t chain_cycles(int depth, SimTime other_period)
{
    fixture_restart();
    const SimClock *clock = test_clock();
    const SimClock *other = other_period ? sim_clock_new(test_sim, "other", other_period) : clock;
    Chain chain = {new_relay("first", clock), new_relay("second", other), 0};
    hw_connect(chain.first->out, chain.second->in, depth);
    RUN_HOST(pump, &chain);
    assert_clean_run();
    return chain.cycles;
}

TEST(throughput_follows_the_depth_and_the_clocks)
{
    assert_int_equal(chain_cycles(1, 0), 2 * LONG);
    assert_int_equal(chain_cycles(2, 0), LONG + 1);
    assert_int_equal(chain_cycles(1000, 0), LONG + 1);
    assert_int_equal(chain_cycles(6, PERIOD), LONG + 3);
    assert_int_equal(chain_cycles(1, PERIOD), 6 * LONG - 2);
    assert_int_equal(chain_cycles(16, 3 * PERIOD), 3 * LONG + 6);
}

TEST(stalls_depend_on_the_seed_alone)
{
    setenv("HWKIT_STALL", "30", true);
    uint64_t stalled = chain_cycles(2, 0);
    assert_true(stalled > 2 * LONG);
    assert_int_equal(chain_cycles(2, 0), stalled);
    setenv("HWKIT_SEED", "2", true);
    assert_int_not_equal(chain_cycles(2, 0), stalled);
    unsetenv("HWKIT_SEED");
    unsetenv("HWKIT_STALL");
}

TEST(a_fifo_holds_exactly_its_depth)
{
    for (int depth = 1; depth < 7; depth++) {
        fixture_restart();
        const SimClock *clock = test_clock();
        Source *source = HW_NEW(Source, test_sim, "source", clock);
        hw_connect(source->out, HW_NEW(Packet, test_sim, "never_started", clock)->in, depth);
        assert_int_equal(sim_run(test_sim), 0);
        assert_int_equal(source->next, depth);
        assert_logged("left undelivered to never_started.in");
    }
}

BODY(receive_in_parts)
{
    Relay *relay = arg;
    int32_t words[] = {1, 2, 3, 4, 5};
    host_send(relay->in, words, 5);
    host_send(relay->in, words, 0);
    host_send(relay->in, words, 2);
    words[0] = 0; // both packets were copied
    int32_t got[8];
    assert_int_equal(host_recv(relay->out, got, 3), 3);
    assert_int_equal(cycle_now(), 3);
    sim_wait(sim, 10 * PERIOD);
    assert_int_equal(host_recv(relay->out, got + 3, 5), 2);
    assert_int_equal(cycle_now(), 15);
    assert_int_equal(host_recv(relay->out, got + 5, 3), 2);
    assert_memory_equal(got, ((int32_t[]){1, 2, 3, 4, 5, 1, 2}), 7 * sizeof *got);
}

TEST(receiving_stops_at_tlast_or_max)
{
    RUN_HOST(receive_in_parts, new_relay("relay", test_clock()));
    assert_clean_run();
}

static void trace_word(UNUSED const SimProbe *probe, const void *data, UNUSED void *arg)
{
    const HwTransfer *transfer = data;
    assert_int_equal(transfer->time, transfer->cycle * PERIOD);
    if (transfer->last)
        trace("%s=%d/%d", transfer->port, *(const int32_t *)transfer->word, (int)transfer->cycle);
}

BODY(relay_three)
{
    Relay *relay = arg;
    int32_t words[] = {7, 8, 9};
    host_send(relay->in, words, 3);
    host_recv(relay->out, words, 3);
}

TEST(probes_announce_words)
{
    Relay *relay = new_relay("relay", test_clock());
    sim_probe_listen(sim_probe_find(&relay->base.obj, "stream"), trace_word, NULL);
    RUN_HOST(relay_three, relay);
    assert_clean_run();
    assert_non_null(strstr(trace_text(), "relay.in=9/3@"));
    assert_non_null(strstr(trace_text(), "relay.out=9/3@"));
}

TEST(bad_connections_are_refused)
{
    const SimClock *clock = test_clock();
    Relay *a = new_relay("a", clock);
    Relay *b = new_relay("b", clock);
    hw_connect(a->in, b->out, 2);
    hw_connect(a->out, b->in, 0);
    hw_connect(a->out, b->in, 1);
    hw_connect(b->out, b->in, 1);
    assert_int_equal(sim_run(test_sim), 2);
    assert_logged("cannot connect a.in to b.out: a FIFO leads from an output to an input");
    assert_logged("cannot connect a.out to b.in: the depth must be from 1");
    assert_logged("cannot connect b.out to b.in: the input is connected already");
}

BODY(misuse)
{
    Relay *relay = new_relay("relay", test_clock());
    int32_t word = 0;
    switch (*(int *)arg) {
    case 0: host_send(relay->out, &word, 1); break;
    case 1: host_recv(relay->in, &word, 1); break;
    case 2: hw_write(relay->in, 1); break;
    case 3: host_send(relay->in, &word, -1); break;
    default: hw_connect(relay->out, relay->in, 1); host_send(relay->in, &word, 1);
    }
}

TEST(misuse_is_named)
{
    static const char *const messages[] = {
        "host_send cannot use relay.out: it is an output",
        "host_recv cannot use relay.in: it is an input",
        "only the kernel of relay may write relay.in",
        "host_send cannot send -1 words",
        "host_send cannot use relay.in: it is connected to a FIFO",
    };
    for (int i = 0; i < 5; i++) {
        fixture_restart();
        RUN_HOST(misuse, &i);
        assert_failed_run(messages[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(throughput_follows_the_depth_and_the_clocks),
        CASE(stalls_depend_on_the_seed_alone),
        CASE(a_fifo_holds_exactly_its_depth),
        CASE(receiving_stops_at_tlast_or_max),
        CASE(probes_announce_words),
        CASE(bad_connections_are_refused),
        CASE(misuse_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
