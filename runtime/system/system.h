// The state of a system.
#pragma once

#include "hw/instance.h"
#include "hw/ranges.h"
#include "system/devices/devices.h"

#include <hwkit/hw_system.h>

typedef struct HwAttached HwAttached;

typedef struct HwOwnedElf {
    HwElf *elf;
    struct HwOwnedElf *next;
} HwOwnedElf;

struct HwSystem {
    SimObj obj;
    const SimClock *clock;
    HwSystemOptions options; // as given; `timing` is the mode now
    bool timing;
    int gdb;
    uint64_t max_instructions;
    HwConsole console;
    HwWorkload *workload;
    HwOwnedElf *elves;
    bool is_started, mode_was_switched;
    int exit_status;

    HwCrossbar *bus;
    HwMemory *memory;
    HwRanges memories; // the main one and the ROMs apart from it; each is owned by its HwMemory
    HwAddressSpace space;

    HwUart *uart;
    HwClint *clint;
    HwPlic *plic;
    HwAttached *attached;
    bool driven[HW_PLIC_SOURCES]; // by hw_system_set_interrupt
    void (*on_interrupt)(void *arg, unsigned irq);
    void *interrupt_arg;

    HwHart *harts[HW_MAX_HARTS];
    uint64_t interrupts;
};

// An event that runs ahead of the harts of its instant, which so see what it does.
SimEvent *hw_system_event(const SimObj *owner, const char *what, SimFn fn, void *arg);

// hw_system_exit for a code that the guest has stored. One above 255 could read as 0 in a shell,
// and so becomes 255.
void hw_system_guest_exits(HwSystem *system, uint64_t code);

// Makes the crossbar, the main memory and the harts' view of them. False if the run has failed.
bool hw_system_map_memory(HwSystem *system);
