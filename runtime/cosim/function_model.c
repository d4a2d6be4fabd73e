// A plain function at the model level, where a launch is just a call.
#include "sim/result.h"

#include <hwkit/hw_function.h>

bool hw_function_is_running;
static uint64_t launches;

int hw_function_entered(void)
{
    launches++;
    hw_function_is_running = true;
    return 0;
}

void hw_function_left(const int *unused)
{
    (void)unused;
    hw_function_is_running = false;
}

__attribute__((destructor)) static void report(void)
{
    if (launches)
        sim_result_add("launches", launches);
}
