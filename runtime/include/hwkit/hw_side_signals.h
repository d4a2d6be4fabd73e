// The names by which members of a stream's word become AXI4-Stream side signals. The extractor
// includes this too, and testbenches do not.
#pragma once

typedef enum { HW_TKEEP, HW_TSTRB, HW_TUSER, HW_TID, HW_TDEST, HW_SIDE_SIGNAL_COUNT } HwSideSignal;

// The signal of this name, or -1.
static inline __attribute__((unused)) int hw_side_signal(const char *name)
{
    static const char *const names[] = {"TKEEP", "TSTRB", "TUSER", "TID", "TDEST"};
    int signal = HW_SIDE_SIGNAL_COUNT - 1;
    while (signal >= 0 && __builtin_strcmp(name, names[signal]) != 0)
        signal--;
    return signal;
}
