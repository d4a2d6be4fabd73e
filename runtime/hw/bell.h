// How hardware wakes testbench processes.
//
// A timed kernel learns of a wake-up long before RTL would, so the order of scheduling differs
// between levels. Bells that ring in the same instant therefore wake their processes in the order
// the bells were made, behind whatever the testbench itself has scheduled.
#pragma once

#include <hwkit/sim.h>

typedef struct HwBellWaiter {
    SimProcess *process;
    struct HwBellWaiter *next;
} HwBellWaiter;

typedef struct HwBell {
    struct HwWorld *world;
    unsigned number;
    SimTime time; // of the latest ring
    HwBellWaiter *waiters;
    SimEvent *event;
    SimEvent *listener; // runs at each ring, ahead of any process; usually NULL
    bool due;
    struct HwBell *next_due;
} HwBell;

void hw_bell_init(HwBell *bell, struct HwWorld *world);
// Wakes whoever is waiting at `time`, which is not in the past and may be SIM_NEVER. One ring is
// pending at most.
void hw_bell_ring(HwBell *bell, SimTime time);
// Takes back a pending ring.
void hw_bell_silence(HwBell *bell);
void hw_bell_checkpoint(HwBell *bell, SimArchive *archive, const char *name);

// The halves of hw_bell_wait.
void hw_bell_block(HwBell *bell, HwBellWaiter *self, SimDescribeFn describe, const void *subject,
                   const char *where);
bool hw_bell_leave(HwBell *bell, const HwBellWaiter *self);

// False if the run has failed, and the caller must give up. It is inline because each return after
// a switch of processes is mispredicted.
static inline bool hw_bell_wait(HwBell *bell, SimDescribeFn describe, const void *subject,
                                const char *where)
{
    HwBellWaiter self;
    hw_bell_block(bell, &self, describe, subject, where);
    return hw_bell_leave(bell, &self);
}
