// A burst that a process makes and waits for: the steps of host_target_access.
#pragma once

#include <hwkit/hw_memory.h>

typedef struct {
    HwBurst burst;
    HwTarget *target;
    SimProcess *caller;
    bool is_answered;
} HwHostBurst;

// Readies one of the running process, at the present time.
void hw_host_burst_init(HwHostBurst *host, HwTarget *target, bool is_write, uint64_t address,
                        void *data, uint64_t size);
// Sends it, unless it has its answer, and waits for its end.
void hw_host_burst_run(HwHostBurst *host, const char *where);
