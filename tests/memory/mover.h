// A component that does with its master port whatever a test tells it to.
#pragma once

#include "../engine/fixture.h"

#include <hwkit/hwkit.h>

#define PERIOD (10 * SIM_NS)

typedef struct Mover {
    HwComponent base;
    uint32_t scratch;
    HW_MASTER(uint32_t) mem;
    void (*job)(struct Mover *self);
    uint64_t address;
    uint32_t words;
    uint64_t cycles; // that the job took
} Mover;

const SimClock *test_clock(void);
// A mover that is started once. `target` may be NULL.
Mover *mover_new(const char *name, HwTarget *target, void (*job)(Mover *), uint64_t address,
                 uint32_t words);

// Jobs on `words` words from `address` on.
void load_words(Mover *self);
void store_words(Mover *self);
