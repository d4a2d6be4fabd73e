// Ctrl-C and SIGTERM. The handler only makes the loops stop; the run then ends as after a failure,
// with its statistics, logs and waveforms complete. A signal handler has no argument, so the state
// here is the whole program's.
#include "run.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_WATCHED = 256, // further runs at once stop only when they next come to their run loop
    GRACE_SECONDS = 3,
};

static const int signals[] = {SIGINT, SIGTERM};
static _Atomic(uint64_t *) bounds[MAX_WATCHED];
static atomic_int watched, received;
static atomic_flag noticed = ATOMIC_FLAG_INIT;

static void die_of_signal(void)
{
    signal(received, SIG_DFL);
    raise(received);
}

// Code that never comes back to the engine must not make the program unkillable.
static void on_grace_over(int number)
{
    static const char message[] =
        "hwkit: error: interrupted, and the running code did not return to the engine\n";
    (void)number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    die_of_signal();
}

static void on_interrupt(int number)
{
    // One Ctrl-C arrives twice under `hwkit`: from the terminal, and passed on.
    if (atomic_compare_exchange_strong(&received, &(int){0}, number)) {
        signal(SIGALRM, on_grace_over);
        alarm(GRACE_SECONDS);
    }
    for (size_t i = 0; i < MAX_WATCHED; i++) {
        uint64_t *bound = bounds[i];
        if (bound)
            __atomic_store_n(bound, 0, __ATOMIC_RELAXED);
    }
}

// A program that ignores or handles a signal itself is left to it.
static void replace_handler(void (*from)(int), void (*to)(int))
{
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler == from)
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = to, .sa_flags = SA_RESTART | SA_ONSTACK},
                      NULL);
    }
}

static bool replace_bound(uint64_t *from, uint64_t *to)
{
    for (size_t i = 0; i < MAX_WATCHED; i++)
        if (bounds[i] == from &&
            atomic_compare_exchange_strong(&bounds[i], &(uint64_t *){from}, to))
            return true;
    return false;
}

void sim__interrupt_watch(uint64_t *bound)
{
    if (replace_bound(NULL, bound) && watched++ == 0)
        replace_handler(SIG_DFL, on_interrupt);
}

void sim__interrupt_forget(uint64_t *bound)
{
    if (replace_bound(bound, NULL) && --watched == 0 && !received)
        replace_handler(on_interrupt, SIG_DFL);
}

bool sim__interrupted(void)
{
    return received;
}

// Whoever sends SIGTERM, such as a batch system, tells by the cause of death that the run gave no
// verdict.
static void confirm_termination(void)
{
    fflush(NULL);
    die_of_signal();
}

void sim__interrupt_check(Simulation *sim)
{
    if (!received)
        return;
    if (!atomic_flag_test_and_set(&noticed)) {
        alarm(0);
        if (received == SIGTERM)
            atexit(confirm_termination);
    }
    if (!sim_failed(sim))
        sim__fail_as(sim, SIM_END_INTERRUPT, STATUS_OF_SIGNALS + received, "interrupted by %s",
                     received == SIGINT ? "SIGINT" : "SIGTERM");
}
