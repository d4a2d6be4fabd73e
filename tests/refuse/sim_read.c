// Hardware that depends on something simulation-only, or on the simulator.
#include <hwkit/hwkit.h>
#include <stdio.h>

SIM_ONLY typedef int Tally;
SIM_ONLY int verbosity;
SIM_ONLY int estimate(int x);
int estimate(int x) { return x + 1; }

typedef struct {
    HwComponent base;
    int x, y;
    SIM_ONLY int launches, history[4];
    Tally unmarked; // refuse sim-read
    SimTime started; // refuse runtime-use
} Block;

#define LAUNCHES(self) ((self)->launches)

static int scale(int x, SIM_ONLY int line) // refuse misplaced-mark
{
    return x + SIM_ONLY 1; // refuse misplaced-mark
}

static void run(Block *self)
{
    SIM_ONLY int doubled = 2 * self->x;
    self->y = doubled; // refuse sim-read
    self->y += self->launches++; // refuse sim-read
    self->y += LAUNCHES(self); // refuse sim-read
    self->y += estimate(self->x); // refuse sim-read
    int *window = self->history; // refuse sim-read
    if (verbosity) // refuse sim-read
        self->y = 0;
    self->y += scale(*window, 0);
    self->y += hw_now(self); // refuse runtime-use
}

HW_COMPONENT(Block, HW_ON_START(run), HW_IN(x), HW_OUT(y));
