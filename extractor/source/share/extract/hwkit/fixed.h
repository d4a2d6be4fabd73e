// Wraps the runtime's header, like hw_component.h beside it. Hardware counts no overflows.
#pragma once
#define HWKIT_FX_UNCOUNTED
#include_next <hwkit/fixed.h>
