// The hardware's view of memory in one co-simulated launch of a plain function.
//
// The model runs first, in place, and each line that it touches is copied here beforehand. The
// hardware then reads and writes those copies, so it starts from the same memory as the model did
// and cannot harm the testbench, however wrong it is.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HW_LINE_BYTES = 64 };

typedef struct {
    uintptr_t address;
    uint64_t touched; // a bit for each byte that the model read or wrote
    uint64_t written; // and for each that the hardware wrote
    size_t slot;
    unsigned char bytes[HW_LINE_BYTES];
} HwLine;

// What the instrumented model reports to.
typedef struct {
    bool is_on;
    uintptr_t frame; // the model's own stack lies below this
    uint64_t steps;
} HwWatch;

extern HwWatch hw_watch;

static inline unsigned char *hw_bytes_at(uintptr_t address)
{
    return (unsigned char *)address; // NOLINT(performance-no-int-to-ptr)
}

void hw_journal_clear(void);
// The model is about to access these bytes.
void hw_journal_touch(uintptr_t address, size_t size);
// The model has changed these bytes, which held `before`.
void hw_journal_restore(uintptr_t address, const unsigned char *before, size_t size);

// The hardware's accesses. False if there is no such memory. `mask` is as in hw_function_store.
bool hw_journal_read(uintptr_t address, void *value, size_t size);
bool hw_journal_write(uintptr_t address, const void *value, size_t size, const void *mask);

// The bytes that either side accessed, as the hardware left them; the rest as they are in memory.
void hw_journal_outcome(uintptr_t address, void *value, size_t size);

const HwLine *hw_journal_lines(size_t *count);
