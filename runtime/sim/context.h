// Switching between stacks. Only what a function call preserves is saved, so the signal mask and
// the floating-point modes are shared by all processes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Stores the caller's stack pointer and resumes another. When the caller is resumed in turn it gets
// true, so that a blocking call can end in a jump here. The jump back then lands in the user's code
// and is predicted well; a return would go by the history of the process that ran before.
bool sim__context_switch(void **save, void *resume);

// Gives a stack pointer that, once resumed, calls entry(arg). `top` is aligned to 16 bytes, and
// `entry` never returns.
void *sim__context_new(void *top, void (*entry)(void *), void *arg);

static inline uintptr_t context_stack_pointer(void)
{
    uintptr_t pointer;
#if defined(__x86_64__)
    __asm__("mov %%rsp, %0" : "=r"(pointer));
#elif defined(__aarch64__)
    __asm__("mov %0, sp" : "=r"(pointer));
#else
#error "hwkit's processes need x86-64 or aarch64"
#endif
    return pointer;
}

// AddressSanitizer must be told of each switch. The references are weak, so a testbench built with
// it works with a library built without.
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom,
                                                           size_t *size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);

static inline bool context_sanitized(void)
{
    return __sanitizer_start_switch_fiber != NULL;
}
