// Wraps the runtime's header while the extractor preprocesses the user's code. Each of these names
// then expands to itself, even out of other macros, and prelude.h gives it a meaning.
#pragma once
#include_next <hwkit/hw_component.h>

#define HWKIT_NEEDS_PRELUDE
#undef SIM_ONLY
#define SIM_ONLY SIM_ONLY
#undef HW_COMPONENT
#define HW_COMPONENT HW_COMPONENT
#undef HW_ON_START
#define HW_ON_START HW_ON_START
#undef HW_FREE_RUNNING
#define HW_FREE_RUNNING HW_FREE_RUNNING
#undef HW_IN
#define HW_IN HW_IN
#undef HW_OUT
#define HW_OUT HW_OUT
#undef HW_STREAM_IN
#define HW_STREAM_IN HW_STREAM_IN
#undef HW_STREAM_OUT
#define HW_STREAM_OUT HW_STREAM_OUT
#undef hw_delay
#define hw_delay hw_delay
#undef HW_INOUT
#define HW_INOUT HW_INOUT
#undef HW_W1C
#define HW_W1C HW_W1C
#undef HW_W1S
#define HW_W1S HW_W1S
#undef HW_WIRE_IN
#define HW_WIRE_IN HW_WIRE_IN
#undef HW_WIRE_OUT
#define HW_WIRE_OUT HW_WIRE_OUT
#undef HW_RESET
#define HW_RESET HW_RESET
