// Stands in front of exit, abort and main, by the linker's --wrap. In a kernel's C, the first two
// end the launch as its hardware does. Anywhere else they end the program.
#include "hw/instance.h"
#include "sim/process.h"
#include "sim/result.h"

enum { ABORT_STATUS = 134 };

// Linked only into the testbench of a plain function, and the second only beside its hardware.
extern bool hw_function_is_running __attribute__((weak));
void hw_function_model_exited(int status) __attribute__((weak));

static void end_launch(int status)
{
    const SimProcess *process = sim__running_process();
    if (process && process->runs_kernel)
        hw_model_exit(process->sim, status);
    if (hw_function_model_exited && hw_function_is_running)
        hw_function_model_exited(status);
}

// Only the low byte reaches the parent, so a count of 256 errors would pass for none.
static int never_zero_by_chance(int status)
{
    if (status == (unsigned char)status)
        return status;
    sim_result_add("returned", (uint32_t)status);
    return (unsigned char)status ? status : 1;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker names these.

int __real_main(int argc, char **argv, char **environment);
int __wrap_main(int argc, char **argv, char **environment)
{
    return never_zero_by_chance(__real_main(argc, argv, environment));
}

_Noreturn void __real_exit(int status);
_Noreturn void __wrap_exit(int status)
{
    end_launch(status);
    __real_exit(never_zero_by_chance(status));
}

_Noreturn void __real_abort(void);
_Noreturn void __wrap_abort(void)
{
    end_launch(ABORT_STATUS);
    __real_abort();
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
