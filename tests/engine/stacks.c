// What depends on the processor and the kernel: `stacks SCENARIO` exits with 0 if it holds. It
// needs no test library, so that it also runs cross-compiled.
#include <hwkit/sim.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { CROWD = 100000 };

static uint64_t mix(uint64_t a, uint64_t b)
{
    return (a ^ b >> 7) * 0x9e3779b97f4a7c15U;
}

// Keeps more values live across its waits than there are callee-saved registers of either kind.
static uint64_t churn(Simulation *sim, uint64_t seed)
{
    uint64_t a = seed, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10, k = 11;
    double p = (double)seed, q = 2, r = 3, s = 4, t = 5, u = 6, v = 7, w = 8, x = 9;
    for (int round = 0; round < 100; round++) {
        if (sim)
            sim_wait(sim, 1);
        a = mix(a, k), b = mix(b, a), c = mix(c, b), d = mix(d, c), e = mix(e, d), f = mix(f, e);
        g = mix(g, f), h = mix(h, g), i = mix(i, h), j = mix(j, i), k = mix(k, j);
        p += x / 9, q += p / 9, r += q / 9, s += r / 9, t += s / 9, u += t / 9, v += u / 9;
        w += v / 9, x += w / 9;
    }
    return k ^ (uint64_t)x;
}

static void compare_churn(Simulation *sim, void *arg)
{
    _Alignas(16) char aligned[16];
    volatile uintptr_t address = (uintptr_t)aligned;
    SIM_CHECK(sim, address % 16 == 0);
    SIM_CHECK(sim, churn(sim, *(uint64_t *)arg) == churn(NULL, *(uint64_t *)arg));
}

static bool registers(Simulation *sim)
{
    uint64_t seeds[] = {1, 1000, 77777};
    for (int i = 0; i < 3; i++)
        sim_spawn(sim, "churner", compare_churn, &seeds[i]);
    return sim_run(sim) == 0;
}

// Fills a frame of `*arg` bytes from the top down, as a deep recursion would, then returns.
static void fill_frame(Simulation *sim, void *arg)
{
    size_t size = *(size_t *)arg;
    volatile char frame[size];
    for (size_t i = size; i > 0; i--)
        frame[i - 1] = (char)i;
    SIM_CHECK(sim, frame[0] == 1);
}

__attribute__((noinline)) static int descend(Simulation *sim, int depth)
{
    volatile int frame[16] = {depth};
    return sim_failed(sim) ? 0 : descend(sim, depth + 1) + frame[0];
}

static void recurse(Simulation *sim, void *arg)
{
    (void)arg;
    descend(sim, 0);
}

static void idle(Simulation *sim, void *arg)
{
    (void)arg;
    sim_wait(sim, SIM_US);
}

static void spawn_crowd(Simulation *sim)
{
    for (int i = 0; i < CROWD; i++)
        sim_spawn(sim, "bystander", idle, NULL);
}

static bool culprit_is_named(Simulation *sim, SimFn fn, size_t frame_size)
{
    sim_spawn(sim, "culprit", fn, &frame_size);
    return sim_run(sim) == 1 && strstr(sim_end_cause(sim), "process 'culprit' overran its stack");
}

static bool big_array(Simulation *sim)
{
    size_t size = 7 << 20;
    sim_spawn(sim, "testbench", fill_frame, &size);
    return sim_run(sim) == 0;
}

static bool chosen_size(Simulation *sim)
{
    sim_set_stack_size(sim, 64 << 10);
    size_t size = 20 << 20;
    sim_spawn_with(sim, "big", fill_frame, &size, (SimProcessOptions){.stack_size = 21 << 20});
    return culprit_is_named(sim, fill_frame, 100 << 10);
}

static bool huge_array(Simulation *sim)
{
    return culprit_is_named(sim, fill_frame, 100 << 20);
}

static bool recursion(Simulation *sim)
{
    // Twice, since the first fault must leave the handler ready for another.
    Simulation *first = sim_new();
    bool named = culprit_is_named(first, recurse, 0);
    sim_free(first);
    return named && culprit_is_named(sim, recurse, 0);
}

static void *recursion_in_thread(void *sim)
{
    return recursion(sim) ? sim : NULL;
}

static bool threads(Simulation *sim)
{
    Simulation *other = sim_new();
    pthread_t thread;
    void *named = NULL;
    bool holds = pthread_create(&thread, NULL, recursion_in_thread, other) == 0 && recursion(sim) &&
                 pthread_join(thread, &named) == 0 && named;
    sim_free(other);
    return holds;
}

static bool crowd_recursion(Simulation *sim)
{
    spawn_crowd(sim);
    return culprit_is_named(sim, recurse, 0);
}

// It goes a little way into its neighbour and comes back, which no slab's end would catch.
static bool crowd_array(Simulation *sim)
{
    spawn_crowd(sim);
    return culprit_is_named(sim, fill_frame, 400 << 10);
}

static bool crowd_memory(Simulation *sim)
{
    spawn_crowd(sim);
    struct rusage usage;
    bool ran = sim_run(sim) == 0 && getrusage(RUSAGE_SELF, &usage) == 0;
    return ran && usage.ru_maxrss <= 8L * CROWD; // in KiB
}

static void *volatile escaped;

static void wait_for_ever(Simulation *sim, void *arg)
{
    void *volatile local[4] = {arg};
    escaped = (void *)local;
    sim_wait(sim, SIM_SEC);
    escaped = NULL;
}

// AddressSanitizer keeps a second stack for the locals of each process, which must go with it.
static bool abandoned(Simulation *sim)
{
    (void)sim;
    enum { SIMULATIONS = 2000, MOST_KIB_EACH = 8 };
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    for (int i = 0; i < SIMULATIONS; i++) {
        Simulation *brief = sim_new();
        sim_spawn(brief, "waiter", wait_for_ever, NULL);
        sim_run_until(brief, 1);
        sim_free(brief);
    }
    getrusage(RUSAGE_SELF, &after);
    return after.ru_maxrss - before.ru_maxrss < SIMULATIONS * MOST_KIB_EACH;
}

__attribute__((noinline)) static void dereference_null(void *arg)
{
    *(volatile int *)arg = 1;
}

static void crashing_process(Simulation *sim, void *arg)
{
    sim_wait(sim, 1);
    dereference_null(arg);
    sim_wait(sim, 1);
}

// A fault that is no overrun must stay a crash.
static bool crash(Simulation *sim)
{
    sim_spawn(sim, "bystander", idle, NULL);
    sim_spawn(sim, "crasher", crashing_process, NULL);
    sim_run(sim);
    return false;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        bool (*holds)(Simulation *);
    } scenarios[] = {
        {"registers", registers},
        {"big_array", big_array},
        {"chosen_size", chosen_size},
        {"huge_array", huge_array},
        {"recursion", recursion},
        {"threads", threads},
        {"crowd_recursion", crowd_recursion},
        {"crowd_array", crowd_array},
        {"crowd_memory", crowd_memory},
        {"abandoned", abandoned},
        {"crash", crash},
    };
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            Simulation *sim = sim_new();
            bool holds = scenarios[i].holds(sim);
            sim_free(sim);
            return !holds;
        }
    }
    return 2;
}
