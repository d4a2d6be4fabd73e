// Who may change a register, and how. The extractor includes this too, and testbenches do not.
#pragma once

#include <stdbool.h>

typedef enum {
    HW_REGISTER_PLAIN, // HW_IN and HW_OUT
    HW_REGISTER_INOUT,
    HW_REGISTER_W1C,
    HW_REGISTER_W1S,
    HW_REGISTER_WIRE, // a pin, with no place in the map
} HwRegisterMode;

// Whether it is an output that the kernel captures too.
static inline __attribute__((unused)) bool hw_register_feeds_back(HwRegisterMode mode)
{
    return mode == HW_REGISTER_INOUT || mode == HW_REGISTER_W1S;
}

// Whether it is an output that the host may write.
static inline __attribute__((unused)) bool hw_register_is_shared(HwRegisterMode mode)
{
    return hw_register_feeds_back(mode) || mode == HW_REGISTER_W1C;
}
