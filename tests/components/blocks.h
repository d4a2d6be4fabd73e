// Small components for the unit tests, which run them at the model level.
#pragma once

#include "../engine/fixture.h"

#include <hwkit/hwkit.h>

#define PERIOD (10 * SIM_NS)

// Copies a packet, adding `offset` to each word.
typedef struct {
    HwComponent base;
    int32_t offset;
    uint32_t count;
    int32_t table[100];
    HW_STREAM(int32_t) in, out;
    int32_t state;
} Packet;

// Copies words for ever, adding `offset`.
typedef struct {
    HwComponent base;
    int32_t offset;
    HW_STREAM(int32_t) in, out;
} Relay;

// Writes 0, 1, 2 and so on.
typedef struct {
    HwComponent base;
    HW_STREAM(int32_t) out;
    int32_t next;
} Source;

// Polls, and sums what it finds. With `counting`, every firing changes its state.
typedef struct {
    HwComponent base;
    bool counting;
    int32_t sum;
    HW_STREAM(int32_t) in;
    uint64_t ticks;
} Poller;

extern uint64_t poller_firings;

static inline SimClock *test_clock(void)
{
    return sim_clock_new(test_sim, "clk", PERIOD);
}

static inline uint64_t cycle_now(void)
{
    return sim_now(test_sim) / PERIOD;
}

// Runs `body` as the only process.
#define RUN_HOST(body, arg) sim_spawn(test_sim, "host", body, arg)
