#include "base/dialect.h"

#include <stddef.h>

const char *const dialect_flags[] = {
    "-std=gnu17", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off", "-fcommon",
    // Old C, which gcc 12 accepts with a warning.
    "-Wno-error=implicit-int", "-Wno-error=implicit-function-declaration",
    "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types", "-Wno-error=return-type",
    // Kernels use hwkit_math.h's, so the compiler must not fold calls with its own.
    "-fno-builtin-sin", "-fno-builtin-sinf", "-fno-builtin-cos", "-fno-builtin-cosf",
    "-fno-builtin-exp", "-fno-builtin-expf", "-fno-builtin-log", "-fno-builtin-logf",
    "-fno-builtin-fmin", "-fno-builtin-fminf", "-fno-builtin-fmax", "-fno-builtin-fmaxf", NULL};
