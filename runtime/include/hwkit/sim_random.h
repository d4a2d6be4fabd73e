// Repeatable random numbers. Each user takes a stream of its own by name, so what it draws depends
// on neither the order of events nor the other users.
#pragma once

#include <hwkit/sim_run.h>

// HWKIT_SEED, or 1.
uint64_t sim_seed(const Simulation *sim);
// Affects the streams made afterwards.
void sim_set_seed(Simulation *sim, uint64_t seed);

typedef struct {
    uint64_t state;
} SimRandom;

SimRandom sim_random_stream(const Simulation *sim, const char *name);

// The value that the stream would give after `index` other draws, without advancing it. Indexed by
// cycle or word, it gives the same choices to code that skips ahead and code that steps.
static inline uint64_t sim_random_at(SimRandom stream, uint64_t index)
{
    // SplitMix64 (Steele, Lea and Flood, 2014).
    uint64_t z = stream.state + index * 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

static inline uint64_t sim_random_next(SimRandom *stream)
{
    uint64_t value = sim_random_at(*stream, 0);
    stream->state += 0x9e3779b97f4a7c15U;
    return value;
}

// From 0 to bound - 1.
static inline uint64_t sim_random_below(SimRandom *stream, uint64_t bound)
{
    return (uint64_t)((__uint128_t)sim_random_next(stream) * bound >> 64);
}
