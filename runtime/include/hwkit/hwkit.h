// All that a component and its testbench need.
#pragma once

#include <hwkit/host.h>
#include <hwkit/hw_component.h>
#include <hwkit/hw_probe.h>
#include <hwkit/hw_stream.h>
#include <hwkit/sim.h>

// The extractor reads the same macros in a form that is easier to analyse.
#ifdef HWKIT_EXTRACT
#include <hwkit_extract.h>
#endif
