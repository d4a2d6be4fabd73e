// The cycles of the logic between a kernel's five channels and AXI4, for the model and timed
// levels. It is the twin of emit/master.v, and a change to one needs the same in the other.
//
// Nothing here is clocked. Each transfer's cycle is computed as soon as its causes are known.
#pragma once

#include "hw/link.h"

enum { HW_LOAD_WORDS = HWKIT_LOAD_BUFFER_WORDS };

typedef struct {
    uint64_t address, left;         // what is still to be asked for
    uint64_t next;                  // the first cycle for another address or command
    uint64_t asked, arrived, taken; // words
    // A word's cycle is the first in which it can be taken, and then the first after it was.
    uint64_t cycles[HW_LOAD_WORDS];
    unsigned char *words;
} HwLoader;

typedef enum {
    HW_STORE_CLOSED,
    HW_STORE_OPEN,
    HW_STORE_ENDED, // until the kernel has heard that it is done
} HwStoreState;

typedef struct {
    HwStoreState state;
    uint64_t next; // the first cycle for the kernel's next transfer
    // The burst that is being filled. Once full it waits, from cycle `next`, for the slot.
    uint64_t address;
    unsigned filled;
    bool is_full;
    uint64_t strobes[HWKIT_BURST_WORDS];
    unsigned char *words;
    uint64_t slot_free, last_sent; // cycles
    uint64_t sent, answered;       // bursts
    uint64_t after_answer[HWKIT_STORE_BURSTS];
} HwStorer;

typedef struct {
    HwLink *link;
    HwLoader loader;
    HwStorer storer;
} HwAdapter;

// The strobes of what the kernel sends on HWKIT_STORE_DATA.
static inline uint64_t hw_store_strobes(const unsigned char *beat, size_t word_bytes)
{
    uint64_t strobes = beat[word_bytes];
    for (size_t i = 1; i < HWKIT_STROBE_BYTES(word_bytes); i++)
        strobes |= (uint64_t)beat[word_bytes + i] << 8 * i;
    return strobes;
}

// False if memory ran out.
bool hw_adapter_init(HwAdapter *adapter, HwLink *link);
// Forgets an idle adapter's past, so that cycles can count from 0 again.
void hw_adapter_restart(HwAdapter *adapter);
// The cycle from which the channel can make its next transfer, or HW_NEVER while that is unknown.
uint64_t hw_adapter_ready(const HwAdapter *adapter, unsigned channel);
void hw_adapter_put(HwAdapter *adapter, unsigned channel, uint64_t cycle, const void *word,
                    bool last);
void hw_adapter_take(HwAdapter *adapter, unsigned channel, uint64_t cycle, void *word);
// Takes in what the target has answered.
void hw_adapter_collect(HwAdapter *adapter);
