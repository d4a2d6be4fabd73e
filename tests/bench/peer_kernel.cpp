// The workloads of bench_kernel in SystemC: peer_kernel WORKLOAD N [UNIT_PS [COUNT]]
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <systemc>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <string>

using namespace sc_core;

static uint64_t n, checksum;
static uint64_t unit_ps = 1000, count; // of the random delays; of timers or callbacks

static sc_time ns(uint64_t t)
{
    return sc_time::from_value(t * 1000);
}
static uint64_t now_ns()
{
    return sc_time_stamp().value() / 1000;
}

// A sum, so the order of records within one tick does not matter.
static void record(uint64_t x)
{
    checksum += (now_ns() * 2654435761u) ^ x;
}

// A private stream of delays of 1..1000 units.
struct Delays {
    uint32_t s;
    explicit Delays(uint32_t id) : s(id * 2654435761u)
    {
    }
    sc_time next()
    {
        s = s * 1664525u + 1013904223u;
        return sc_time::from_value((1 + (uint64_t{s} * 1000 >> 32)) * unit_ps);
    }
};

// Two processes take turns; turn k belongs to process k % 2.
static void pingpong()
{
    static sc_event turn[2];
    for (int id = 0; id < 2; id++)
        sc_spawn([id] {
            const sc_time step = ns(1);
            for (uint64_t k = id; k < n; k += 2) {
                if (k > 0)
                    wait(turn[id]);
                wait(step);
                record(id);
                turn[1 - id].notify();
            }
        });
}

static void consume(sc_fifo<uint64_t> *in)
{
    for (uint64_t i = 0; i < n; i++)
        record(in->read());
}

// One item per ns through a depth-4 FIFO.
static void prodcons()
{
    auto *fifo = new sc_fifo<uint64_t>(4);
    sc_spawn([fifo] {
        const sc_time step = ns(1);
        for (uint64_t i = 0; i < n; i++) {
            wait(step);
            fifo->write(i);
        }
    });
    sc_spawn([fifo] { consume(fifo); });
}

// A source, 16 stages of 1 ns and a sink, linked by depth-2 FIFOs.
static void chain()
{
    auto *in = new sc_fifo<uint64_t>(2);
    sc_spawn([in] {
        for (uint64_t i = 0; i < n; i++)
            in->write(i);
    });
    for (int stage = 0; stage < 16; stage++) {
        auto *out = new sc_fifo<uint64_t>(2);
        sc_spawn([in, out] {
            const sc_time step = ns(1);
            for (uint64_t i = 0; i < n; i++) {
                uint64_t v = in->read();
                wait(step);
                out->write(v + 1);
            }
        });
        in = out;
    }
    sc_spawn([in] { consume(in); });
}

// 10,000 processes sleep n times each.
static void timers()
{
    for (uint32_t id = 0; id < (count ? count : 10000); id++)
        sc_spawn([id] {
            Delays delays(id);
            for (uint64_t i = 0; i < n; i++) {
                wait(delays.next());
                record(id);
            }
        });
}

// A callback that fires n times; the call at time 0 only arms it.
struct Holder : sc_module {
    uint32_t id;
    Delays delays;
    uint64_t armed = 0;
    SC_HAS_PROCESS(Holder);
    Holder(sc_module_name name, uint32_t i) : sc_module(name), id(i), delays(i)
    {
        SC_METHOD(fire);
    }
    void fire()
    {
        if (armed > 0)
            record(id);
        if (armed++ < n)
            next_trigger(delays.next());
    }
};

static void hold()
{
    for (uint32_t id = 0; id < (count ? count : 1000); id++)
        new Holder(sc_gen_unique_name("holder"), id);
}

int sc_main(int argc, char **argv)
{
    const std::string name = argc >= 3 ? argv[1] : "";
    void (*build)() = name == "pingpong"   ? pingpong
                      : name == "prodcons" ? prodcons
                      : name == "chain"    ? chain
                      : name == "timers"   ? timers
                      : name == "hold"     ? hold
                                           : nullptr;
    if (!build || std::strtoll(argv[2], nullptr, 10) < 1) {
        std::fprintf(
            stderr, "usage: peer_kernel pingpong|prodcons|chain|timers|hold N [UNIT_PS [COUNT]]\n");
        return 2;
    }
    n = std::strtoll(argv[2], nullptr, 10);
    if (argc > 3)
        unit_ps = std::strtoull(argv[3], nullptr, 10);
    if (argc > 4)
        count = std::strtoull(argv[4], nullptr, 10);
    build();
    sc_start();
    std::printf("end_time=%" PRIu64 " checksum=%" PRIu64 "\n", now_ns(), checksum);
    return 0;
}
