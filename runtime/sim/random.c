#include "simulation.h"

uint64_t sim_seed(const Simulation *sim)
{
    return sim->seed;
}

void sim_set_seed(Simulation *sim, uint64_t seed)
{
    sim->seed = seed;
}

SimRandom sim_random_stream(const Simulation *sim, const char *name)
{
    SimRandom stream = {sim_random_at((SimRandom){sim->seed}, 1)};
    for (; *name; name++)
        stream.state = sim_random_at(stream, (unsigned char)*name);
    return stream;
}
