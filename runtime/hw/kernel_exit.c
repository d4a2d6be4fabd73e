// Stands in front of exit and abort, by the linker's --wrap, so that a kernel's C ends its launch
// as its hardware does. Anywhere else they end the program.
#include "hw/instance.h"
#include "sim/process.h"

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

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker names these.

_Noreturn void __real_exit(int status);
_Noreturn void __wrap_exit(int status)
{
    end_launch(status);
    __real_exit(status);
}

_Noreturn void __real_abort(void);
_Noreturn void __wrap_abort(void)
{
    end_launch(ABORT_STATUS);
    __real_abort();
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
