// The probe points of every component, at every level. Listen before the run starts:
//
//     sim_probe_listen(sim_probe_find(&dut->base.obj, "stream"), on_word, NULL);
//
// "stream" announces words, "bus" register accesses, "memory" the bursts of master ports, and
// "control" starts, dones and the interrupt line. The data is a HwTransfer. Kernels run ahead, so
// transfers are in order on each port but not across ports, and `time` may lie after sim_now.
#pragma once

#include <hwkit/sim.h>

typedef enum {
    HW_TRANSFER_WORD_IN,
    HW_TRANSFER_WORD_OUT,
    HW_TRANSFER_READ,
    HW_TRANSFER_WRITE,
    HW_TRANSFER_START,
    HW_TRANSFER_DONE,
    HW_TRANSFER_INTERRUPT,
    HW_TRANSFER_BURST_IN,
    HW_TRANSFER_BURST_OUT,
} HwTransferKind;

typedef struct {
    HwTransferKind kind;
    uint64_t cycle; // of the component's clock
    SimTime time;
    // A word.
    unsigned stream;  // counted in the table's order, with arrays flattened
    const char *port; // "fir.in"
    uint64_t index;
    const void *word;
    size_t size;
    bool last;
    uint64_t waited; // cycles for which the kernel was starved or blocked
    // A register access. `value` is also the new level of the interrupt line.
    uint32_t offset, value;
    unsigned strobes;
    // A burst, as it leaves for its target. It has `port` and `size` too.
    uint64_t address;
} HwTransfer;
