// Fixed-point and complex arithmetic, which hwkit_fixed.h describes, and its overflow counts.
//
// Wherever the C model runs, each conversion that overflows is counted at its source line. The
// counts belong to the program, not to one simulation. Those left when it exits go to stderr.
#pragma once

#include <stdint.h>
#include <stdio.h>

typedef struct {
    const char *file;
    int line;
    uint64_t count;
} FxOverflows;

uint64_t fx_overflow_total(void);
// Fills in up to `max` lines, ordered by file and line, and gives how many there are.
size_t fx_overflow_lines(FxOverflows *copies, size_t max);
// Prints "file:line: warning: 3 fixed-point overflows" for each.
void fx_overflow_report(FILE *stream);
void fx_overflow_clear(void);

void fx_overflow_count_(const char *file, int line);
#ifndef HWKIT_FX_UNCOUNTED
#define HWKIT_FX_COUNT(overflowed) \
    (__builtin_expect(overflowed, 0) ? fx_overflow_count_(__FILE__, __LINE__) : (void)0)
#endif

#include <hwkit/hwkit_fixed.h>
