// Every call by which a program takes a checkpoint. One that uses neither does not link this file,
// which is how sim__may_be_rewound knows. So nothing in the library may call them.
#include "checkpoint.h"

const bool sim__checkpoint_access = true;

bool sim_checkpoint(Simulation *sim, const char *path)
{
    return sim__drain(sim, path ? path : "");
}

void sim_checkpoint_at(Simulation *sim, SimTime time, const char *path)
{
    sim__checkpoint_at(sim, time, path ? path : "");
}
