// Makes every call of a plain function a launch, by adding to the start of its body:
//
//     int f(int *a) { if (hw_function_begin(...)) return *(int *)hw_function_finish(...); ...
//
// That catches calls from anywhere, of a static function and through pointers too. It works on
// preprocessed text, where no macro can hide the definition, and keeps every line where it was.
#pragma once

#include "ir/kernel.h"

// The function that gives the address of the kernel's nth shared global.
#define GLOBAL_LOCATOR "hwkit_global_%u"
// The extracted C's entry, and what moves shared globals to and from its own copies.
#define EXTRACTED_ENTRY "hwkit_extracted_entry"
#define EXTRACTED_EXCHANGE "hwkit_extracted_exchange"

typedef enum {
    INTERCEPT_COUNT,             // the body runs; `kernel` is not needed
    INTERCEPT_REPLACE,           // the hardware runs in its place
    INTERCEPT_COMPARE,           // both run
    INTERCEPT_COMPARE_EXTRACTED, // the hardware and the extracted C run
} Interception;

// False if the unit does not define `function`.
bool intercept_function(GString *unit, const char *function, Interception how,
                        const Kernel *kernel);

// Appends the locator of a shared global, or of a static in `function`, to the unit that defines
// it.
void intercept_global(GString *unit, const char *name, const char *function, unsigned index);
