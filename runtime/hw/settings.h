// How the `hwkit` program and a testbench talk: settings arrive in the environment, and results go
// to a file. The engine itself reads HWKIT_SEED.
#pragma once

#include "../sim/result.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum { HW_LEVEL_MODEL, HW_LEVEL_TIMED, HW_LEVEL_RTL } HwLevelKind;

// What HWKIT_TRACED asks for, as a sum.
enum {
    HW_TRACE_WINDOW = 1,   // the RTL's last cycles, if the run fails (cosim/tracer.h)
    HW_TRACE_SIGNALS = 2,  // all of its cycles
    HW_TRACE_COVERAGE = 4, // which of its bits toggled
    HW_TRACE_NOTES = 8,    // "# at TIME PERIOD WAITED DEPTH PEER" before each line of the log
};

typedef struct {
    const char *levels;      // HWKIT_LEVEL: "LEVEL" and "INSTANCE=LEVEL" items, parted by commas
    HwLevelKind level;       // of the instances that no item names
    bool cosim;              // HWKIT_COSIM=1: RTL is shadowed, powers up at random and sees junk
    bool no_exercise;        // HWKIT_NO_EXERCISE: co-simulation makes only the testbench's accesses
    unsigned stall;          // HWKIT_STALL: the percentage of transfers that are held up
    uint64_t progress_limit; // HWKIT_PROGRESS_LIMIT: cycles
    const char *transfers;   // HWKIT_TRANSFERS: a file to append the log to, or NULL
    const char *profile;     // HWKIT_PROFILE: a file to append the profile to, or NULL
    const char *command;     // HWKIT_COMMAND: repeats this run, for messages; or NULL
    const char *trace;       // HWKIT_TRACE: a directory for the files of signals, or NULL
    uint64_t traced;         // HWKIT_TRACED
    const char *depths; // HWKIT_DEPTHS: "WRITER=DEPTH" between newlines replaces a FIFO's; or NULL
    bool any_clock;     // HWKIT_ANY_CLOCK: a block may be clocked faster than it was built for
} HwSettings;

// Gives NULL, or the name of a variable that is malformed.
const char *hw_settings_read(HwSettings *settings);
// The level that HWKIT_LEVEL gives this instance by name, or else `otherwise`.
HwLevelKind hw_settings_level(const HwSettings *settings, const char *instance,
                              HwLevelKind otherwise);
// Whether it names anything inside this composite.
bool hw_settings_names_member(const HwSettings *settings, const char *composite);
// The depth to give the FIFO after the port `writer`.
uint64_t hw_settings_depth(const HwSettings *settings, const char *writer, uint64_t declared);
const char *hw_level_name(HwLevelKind level);
