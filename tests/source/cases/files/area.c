#include "common.h"
#include <math.h>

#define SCALE 2
#define step 1

extern int32_t halve(int32_t v);
typedef int64_t Sum;
struct state { Sum twice; };
static int calls;

static int following(int i) { return (i + step) % SIDES; }

int32_t area(const Point corners[SIDES])
{
    struct state state = {0};
    for (int i = 0; i < SIDES; i++)
        state.twice += corners[i].x * corners[following(i)].y - corners[i].y * corners[following(i)].x;
    return halve(state.twice) * SCALE + ++calls + ticket() + length(corners[0]) + (int)M_PI;
}
