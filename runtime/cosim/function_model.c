// A plain function at the model level, where a launch is just a call.
#include "cosim/function_standby.h"
#include "sim/result.h"

#include <hwkit/hw_function.h>

bool hw_function_is_running;
static uint64_t launches;
static bool has_standby;

int hw_function_entered(const char *name)
{
    static uint64_t no_bound;
    if (launches++ == 0 && (has_standby = hw_standby_is_wanted()))
        hw_standby_open(name, "model", 0, &no_bound);
    if (has_standby) // here, since a call that exits never returns
        hw_standby_launch(0, 0);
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
