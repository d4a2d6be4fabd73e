#include "common.h"

#define SCALE 3

typedef int16_t Sum;
struct state { Sum around; };
static int calls, y1 = 7, M_PI = 1;
int32_t testbench_only, bias = 5;

static int following(int i) { return i + 1; }

int32_t kernel(const Point corners[SIDES])
{
    struct state state = {0};
    for (int step = 0; step < SIDES; step = following(step))
        state.around += length(corners[step]);
    calls += 100;
    return state.around * SCALE + area(corners) + calls + ticket() + y1 * M_PI + bias;
}
