// How co-simulation sees what a plain function's C does. The testbench is compiled with the
// compiler's kernel-address and coverage instrumentation, which call the hooks here and need no
// library, and linked with --wrap for the C library's functions that touch memory.
#include "cosim/function.h"
#include "cosim/function_journal.h"

#include <string.h>

static void watch(const void *pointer, size_t size)
{
    uintptr_t address = (uintptr_t)pointer;
    if (!hw_watch.is_on)
        return;
    hw_watch.steps += size / sizeof(uint64_t);
    if (address < hw_watch.frame && address > (uintptr_t)__builtin_frame_address(0))
        return;
    hw_watch.is_on = false; // the journal's own copying is wrapped too
    hw_journal_touch(address, size);
    hw_watch.is_on = true;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the tools name these.

#define ACCESS_HOOK(name, size, ...)                           \
    void __asan_##name##_noabort(void *address, ##__VA_ARGS__) \
    {                                                          \
        watch(address, size);                                  \
    }
#define ACCESS_HOOKS(size) ACCESS_HOOK(load##size, size) ACCESS_HOOK(store##size, size)

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)
ACCESS_HOOK(loadN, (size_t)size, long size)
ACCESS_HOOK(storeN, (size_t)size, long size)

__attribute__((weak)) void __asan_handle_no_return(void)
{
}

__attribute__((weak)) void __sanitizer_cov_trace_pc(void)
{
    hw_watch.steps++;
}

#define WRAPPER(Result, name, parameters, arguments, watching) \
    Result __real_##name parameters;                           \
    Result __wrap_##name parameters                            \
    {                                                          \
        if (hw_watch.is_on)                                    \
            (watching);                                        \
        return __real_##name arguments;                        \
    }

static void watch_two(const void *first, const void *second, size_t size)
{
    watch(first, size);
    watch(second, size);
}

WRAPPER(void *, memcpy, (void *to, const void *from, size_t size), (to, from, size),
        watch_two(to, from, size))
WRAPPER(void *, memmove, (void *to, const void *from, size_t size), (to, from, size),
        watch_two(to, from, size))
WRAPPER(void *, memset, (void *to, int byte, size_t size), (to, byte, size), watch(to, size))
WRAPPER(int, memcmp, (const void *a, const void *b, size_t size), (a, b, size),
        watch_two(a, b, size))
WRAPPER(char *, strcpy, (char *to, const char *from), (to, from),
        watch_two(to, from, strlen(from) + 1))
WRAPPER(char *, stpcpy, (char *to, const char *from), (to, from),
        watch_two(to, from, strlen(from) + 1))
WRAPPER(char *, strncpy, (char *to, const char *from, size_t size), (to, from, size),
        watch(to, size))
WRAPPER(size_t, strlen, (const char *text), (text), watch(text, __real_strlen(text) + 1))

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
