// Stands in front of libm, so that a kernel's C gets the very results that its hardware gives while
// the testbench keeps libm's. The definitions are weak, as a program may bring its own `log`.
#include "sim/process.h"

#include <hwkit/hwkit_math.h>
#include <math.h>

// Linked only into the testbench of a plain function.
extern bool hw_function_is_running __attribute__((weak));

// Asking the linker for this selects the file even if libm comes first.
const bool hw_kernel_math = true;

static bool in_kernel(void)
{
    const SimProcess *process = sim__running_process();
    return (process && process->runs_kernel) || (&hw_function_is_running && hw_function_is_running);
}

// libm's own functions are still within reach by their names for _Float32 and _Float64.
#define REDIRECT(name, parameters, arguments)                                 \
    __attribute__((weak)) double name parameters(double)                      \
    {                                                                         \
        return in_kernel() ? hwkit_##name arguments : name##f64 arguments;    \
    }                                                                         \
    __attribute__((weak)) float name##f parameters(float)                     \
    {                                                                         \
        return in_kernel() ? hwkit_##name##f arguments : name##f32 arguments; \
    }
#define UNARY(Real) (Real x)
#define BINARY(Real) (Real x, Real y)

REDIRECT(sin, UNARY, (x))
REDIRECT(cos, UNARY, (x))
REDIRECT(exp, UNARY, (x))
REDIRECT(log, UNARY, (x))
REDIRECT(fmin, BINARY, (x, y))
REDIRECT(fmax, BINARY, (x, y))
