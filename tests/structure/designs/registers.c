// Registers that the host and the kernel share, with writes that land in mid-launch and mid-firing,
// and reset values for registers, scalars, RAMs and constant tables.
#include <hwkit/hwkit.h>

enum { WORDS = 200, DOORBELLS = 0xf0, SEEN = 1 << 9, FIRST_TOTAL = 1000 };

typedef struct {
    int16_t low;
    int8_t high[5];
} Range;

// Waits for a word, so that the host can act in mid-launch.
typedef struct {
    HwComponent base;
    int32_t step;
    int64_t total;
    Range range;
    uint16_t events;
    uint8_t requests;
    uint32_t picked;
    HW_STREAM(uint8_t) in;
    uint32_t ram[WORDS];
    uint8_t rom[WORDS];
    float scale;
    unsigned odd : 1, turn : 5;
    SIM_ONLY unsigned launches;
} Ledger;

static const Ledger ledger_reset = {
    .step = -3,
    .total = FIRST_TOTAL,
    .range = {-2, {1, 2, 3, 4, 5}},
    .events = 0x8001,
    .picked = 77,
    .ram = {[0] = 5, [7] = 70, [WORDS - 1] = 9},
    .rom = {[7] = 200, [WORDS - 1] = 100},
    .scale = 2.0F,
    .turn = 30,
};

static void keep_ledger(Ledger *self)
{
    uint8_t index = hw_read(self->in);
    self->total += self->step;
    self->range.high[4]++;
    self->events |= SEEN | (self->requests & 1);
    self->requests &= DOORBELLS;
    self->picked = self->ram[index]++ + self->rom[index] + self->turn++ + (self->scale > 1.0F);
}

HW_COMPONENT(Ledger, HW_ON_START(keep_ledger), HW_IN(step), HW_INOUT(total), HW_INOUT(range),
             HW_RESET(ledger_reset), HW_W1C(events), HW_W1S(requests), HW_OUT(picked),
             HW_STREAM_IN(in));

// Counts words; no count and no error may be lost, however firings and the host interleave.
typedef struct {
    HwComponent base;
    uint32_t count;
    uint32_t firings;
    uint32_t seen;
    HW_STREAM(uint8_t) in;
} Counter;

static void count_word(Counter *self)
{
    self->firings++; // the capture that follows the read must not undo this
    uint8_t word = hw_read(self->in);
    self->count++;
    self->seen |= 1U << word % 32;
}

HW_COMPONENT(Counter, HW_FREE_RUNNING(count_word), HW_INOUT(count), HW_INOUT(firings), HW_W1C(seen),
             HW_STREAM_IN(in));

// Serves its lowest request, and otherwise sleeps.
typedef struct {
    HwComponent base;
    uint8_t pending;
    HW_STREAM(uint8_t) out;
} Server;

static void serve(Server *self)
{
    if (self->pending) {
        hw_write(self->out, (uint8_t)__builtin_ctz(self->pending));
        self->pending &= self->pending - 1;
    }
}

HW_COMPONENT(Server, HW_FREE_RUNNING(serve), HW_W1S(pending), HW_STREAM_OUT(out));

static void finish(Ledger *dut, uint8_t index)
{
    host_send(dut->in, &index, 1);
    host_wait(dut);
}

static void test_ledger(Simulation *sim, void *arg)
{
    Ledger *dut = arg;
    SIM_CHECK(sim, host_get(dut, step) == -3 && host_get(dut, total) == FIRST_TOTAL);
    SIM_CHECK(sim, host_get(dut, events) == 0x8001 && host_get(dut, picked) == 77);
    host_set(dut, events, 1);
    host_set(dut, requests, 0x11);
    host_set(dut, requests, 0x02);
    SIM_CHECK(sim, host_get(dut, events) == 0x8000 && host_get(dut, requests) == 0x13);
    host_start(dut);
    finish(dut, 7);
    SIM_CHECK(sim, host_get(dut, total) == FIRST_TOTAL - 3 && host_get(dut, range).high[4] == 6);
    SIM_CHECK(sim, host_get(dut, events) == (0x8001 | SEEN) && host_get(dut, requests) == 0x10);
    SIM_CHECK(sim, host_get(dut, picked) == 70 + 200 + 30 + 1);

    host_set(dut, requests, 0x02);
    host_start(dut);
    sim_wait(sim, 5 * SIM_US);
    host_set(dut, total, -5);
    host_set(dut, range.low, 9);
    host_set(dut, events, 0xffff);
    host_set(dut, requests, 0x02);
    finish(dut, WORDS - 1);
    SIM_CHECK(sim, host_get(dut, total) == -5);
    SIM_CHECK(sim, host_get(dut, range.low) == 9 && host_get(dut, range.high[4]) == 7);
    SIM_CHECK(sim, host_get(dut, events) == SEEN && host_get(dut, requests) == 0x12);
    SIM_CHECK(sim, host_get(dut, picked) == 9 + 100 + 31 + 1);

    host_start(dut);
    finish(dut, 7);
    SIM_CHECK(sim, host_get(dut, total) == -8 && host_get(dut, picked) == 71 + 200 + 0 + 1);
}

static void test_counter(Simulation *sim, void *arg)
{
    Counter *dut = arg;
    uint8_t words[32];
    for (int i = 0; i < 32; i++)
        words[i] = (uint8_t)i;
    sim_wait(sim, SIM_US);
    host_set(dut, count, 500);
    host_send(dut->in, words, 32);
    uint32_t collected = 0;
    for (int polls = 0; collected != UINT32_MAX && polls < 1000; polls++) {
        uint32_t seen = host_get(dut, seen);
        SIM_CHECK(sim, !(seen & collected));
        collected |= seen;
        host_set(dut, seen, seen);
    }
    SIM_CHECK(sim, collected == UINT32_MAX && host_get(dut, count) == 532);
    SIM_CHECK(sim, host_get(dut, firings) == 32);

    // In full flow, a write lands at every phase of a firing.
    for (int phase = 0; phase < 8; phase++) {
        host_send(dut->in, words, 32);
        sim_wait(sim, (SimTime)phase * 10 * SIM_NS);
        host_set(dut, firings, 0);
        sim_wait(sim, 20 * SIM_US);
        SIM_CHECK(sim, host_get(dut, firings) <= 32);
    }
    SIM_CHECK(sim, host_get(dut, count) == 532 + 8 * 32);
}

static void test_server(Simulation *sim, void *arg)
{
    Server *dut = arg;
    uint8_t served[3];
    for (int round = 0; round < 8; round++) {
        host_set(dut, pending, 0x10);
        sim_wait(sim, (SimTime)round * 10 * SIM_NS);
        host_set(dut, pending, 0xc0);
        SIM_CHECK(sim, host_recv(dut->out, served, 3) == 3);
        SIM_CHECK(sim, served[0] == 4 && served[1] == 6 && served[2] == 7);
        sim_wait(sim, SIM_MS);
        SIM_CHECK(sim, host_get(dut, pending) == 0);
    }
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    sim_spawn(sim, "test_ledger", test_ledger, HW_NEW(Ledger, sim, "ledger", clk));
    sim_spawn(sim, "test_counter", test_counter, HW_NEW(Counter, sim, "counter", clk));
    sim_spawn(sim, "test_server", test_server, HW_NEW(Server, sim, "server", clk));
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
