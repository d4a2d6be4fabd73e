// The state of a memory.
#pragma once

#include "hw/burst_queue.h"
#include "hw/pages.h"
#include "hw/ranges.h"
#include "hw/traffic.h"

#include <hwkit/hw_memory.h>

struct HwMemory {
    HwTarget target;
    HwMemoryOptions options;
    HwPages pages;
    HwRanges buffers;
    HwRanges read_only; // to bursts
    uint64_t unused;    // where the allocator looks first
    SimTime busy_until;
    HwBurstQueue held; // that came while it was not on
    HwTraffic traffic;
    uint64_t busy_time, wait_time;
    SimProbe access_probe;
};
