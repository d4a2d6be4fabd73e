// The files of signals that a run leaves in a directory (runtime/cosim/tracer.h), and what is made
// of them.
#pragma once

#include "trace/log.h"

// Adds such files for what a transfer log tells of each port.
void signals_from_log(const char *directory, const char *log, uint64_t period);

// Merges them into one VCD. Gives the number of signals, or -1 with errno set if it cannot write.
int signals_write_vcd(const char *directory, const char *path);

typedef struct {
    const char *name; // interned
    unsigned bits, toggled;
} Toggles;

// Of Toggles, by name. A bit counts if it toggled within any one simulation.
GArray *signals_coverage(const char *directory);
