// Instances of a component would share these in C, and not in hardware.
#include <hwkit/hwkit.h>

typedef struct {
    HwComponent base;
    int x, y;
} Block;

static int gain = 3;
static const int offsets[2] = {1, 2};
static int launches;

static int helper(int x)
{
    static int previous; // refuse mutable-global
    static const int scale = 2;
    static int logged;
    SIM_ONLY logged++;
    return previous += x * scale;
}

static void run(Block *self)
{
    SIM_ONLY launches++;
    self->y = helper(self->x) * gain; // refuse mutable-global
    self->y += offsets[self->x & 1];
}

HW_COMPONENT(Block, HW_ON_START(run), HW_IN(x), HW_OUT(y));
