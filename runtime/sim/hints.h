// Hints that keep rare cases, and the registers they need, out of the engine's common paths.
#pragma once

#define UNLIKELY(condition) __builtin_expect((condition), 0)
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
