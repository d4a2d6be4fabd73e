// Wraps the runtime's header, like hw_component.h beside it.
#pragma once
#include_next <hwkit/hw_composite.h>

#undef HW_COMPOSITE
#define HW_COMPOSITE HW_COMPOSITE
#undef HW_MEMBER
#define HW_MEMBER HW_MEMBER
#undef HW_FIFO
#define HW_FIFO HW_FIFO
#undef HW_EXPORT
#define HW_EXPORT HW_EXPORT
#undef HW_WIRE
#define HW_WIRE HW_WIRE
