// Three masters on two clocks share a crossbar with the host. One of them polls a mailbox in
// memory, and starts a reader through its register map.
#include <hwkit/hwkit.h>

enum { WORDS = 150, ROUNDS = 3 };
enum { MAILBOX = 0x80000000U, READERS = 0x40000000, STRIDE = 0x1000 };

typedef struct {
    HwComponent base;
    uint32_t from, count;
    HW_MASTER(uint32_t) mem;
    HW_STREAM(uint32_t) out;
} Reader;

static void read_words(Reader *self)
{
    hw_load_begin(self->mem, self->from, self->count);
    for (uint32_t i = 0; i < self->count; i++)
        hw_write_last(self->out, hw_load_next(self->mem), i + 1 == self->count);
}

HW_COMPONENT(Reader, HW_ON_START(read_words), HW_IN(from), HW_IN(count), HW_MASTER_PORT(mem),
             HW_STREAM_OUT(out));

typedef struct {
    HwComponent base;
    HW_MASTER(uint32_t) bus;
    uint32_t served;
} Starter;

static void poll_mailbox(Starter *self)
{
    if (hw_load(self->bus, MAILBOX) != self->served) {
        hw_store(self->bus, READERS, 1); // ap_start
        hw_store(self->bus, MAILBOX + 4, ++self->served);
    }
}

HW_COMPONENT(Starter, HW_FREE_RUNNING(poll_mailbox), HW_MASTER_PORT(bus));

typedef struct {
    HwComponent base;
    uint32_t to;
    HW_STREAM(uint32_t) a;
    HW_STREAM(uint32_t) b;
    HW_MASTER(uint32_t) mem;
    bool is_open;
} Adder;

// Its store stays open from one firing to the next.
static void add_words(Adder *self)
{
    bool last;
    uint32_t sum = hw_read_last(self->a, &last);
    sum += hw_read(self->b);
    if (!self->is_open)
        hw_store_begin(self->mem, self->to);
    hw_store_next(self->mem, sum);
    if (last)
        hw_store_end(self->mem);
    self->is_open = !last;
}

HW_COMPONENT(Adder, HW_FREE_RUNNING(add_words), HW_IN(to), HW_STREAM_IN(a), HW_STREAM_IN(b),
             HW_MASTER_PORT(mem));

typedef struct {
    Reader *readers[2];
    Adder *adder;
    HwMemory *dram;
    HwCrossbar *bus;
} Bench;

static void store(const Bench *bench, uint64_t address, uint32_t value)
{
    host_store(bench->bus, address, &value, sizeof value);
}

static uint32_t load(const Bench *bench, uint64_t address)
{
    uint32_t value;
    host_load(bench->bus, address, &value, sizeof value);
    return value;
}

static void run_round(Simulation *sim, const Bench *bench, uint32_t round)
{
    uint32_t words[WORDS];
    for (uint32_t k = 0; k < 2; k++) {
        for (uint32_t i = 0; i < WORDS; i++)
            words[i] = k ? 1000 * round : i * i + 1;
        uint64_t from = hw_memory_alloc(bench->dram, "terms", sizeof words);
        host_store(bench->bus, from, words, sizeof words);
        store(bench, READERS + k * STRIDE + host_offset(bench->readers[k], from), (uint32_t)from);
        store(bench, READERS + k * STRIDE + host_offset(bench->readers[k], count), WORDS);
    }
    uint64_t to = hw_memory_alloc(bench->dram, "sums", sizeof words);
    host_set(bench->adder, to, (uint32_t)to);
    store(bench, MAILBOX, round);
    store(bench, READERS + STRIDE + HW_CONTROL, HW_CONTROL_START);
    while (!load(bench, to + sizeof words - sizeof *words))
        sim_wait(sim, 300 * SIM_NS);
    host_load(bench->bus, to, words, sizeof words);
    for (uint32_t i = 0; i < WORDS; i++)
        SIM_CHECK(sim, words[i] == i * i + 1 + 1000 * round);
    SIM_CHECK(sim, load(bench, MAILBOX + 4) == round);
    SIM_CHECK(sim, load(bench, READERS + HW_CONTROL) & HW_CONTROL_DONE);
}

static void test(Simulation *sim, void *bench)
{
    for (uint32_t round = 1; round <= ROUNDS; round++)
        run_round(sim, bench, round);
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *fast = sim_clock_new(sim, "fast", 10 * SIM_NS);
    SimClock *slow = sim_clock_new(sim, "slow", 13 * SIM_NS);
    Bench bench = {
        {HW_NEW(Reader, sim, "first", fast), HW_NEW(Reader, sim, "second", slow)},
        HW_NEW(Adder, sim, "adder", fast),
        hw_memory_new(sim, "dram",
                      (HwMemoryOptions){
                          .size = 1 << 20, .latency = 70 * SIM_NS, .bytes_per_second = 700000000}),
        hw_crossbar_new(sim, "bus", fast, (HwCrossbarOptions){.latency = 2, .width = 8}),
    };
    Starter *starter = HW_NEW(Starter, sim, "starter", fast);
    HwMemory *sram = hw_memory_new(sim, "sram", (HwMemoryOptions){.base = MAILBOX, .size = 64});
    hw_memory_reserve(sram, "mailbox", MAILBOX, 8);
    hw_crossbar_map_memory(bench.bus, bench.dram);
    hw_crossbar_map_memory(bench.bus, sram);
    for (uint32_t k = 0; k < 2; k++) {
        hw_crossbar_map_registers(bench.bus, READERS + k * STRIDE, bench.readers[k]);
        hw_attach(bench.readers[k]->mem, bench.bus);
    }
    hw_attach(bench.adder->mem, bench.bus);
    hw_attach(starter->bus, bench.bus);
    hw_connect(bench.readers[0]->out, bench.adder->a, 2);
    hw_connect(bench.readers[1]->out, bench.adder->b, 8);
    sim_spawn(sim, "test", test, &bench);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
