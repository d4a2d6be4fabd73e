// All that a component and its testbench need.
//
// Some of what the headers declare is there only for their own macros and inline functions, or for
// generated code, and may change in any release: names that end in an underscore, sections headed
// "What the macros expand to", and headers that say that testbenches do not include them.
#pragma once

#include <hwkit/host.h>
#include <hwkit/hw_component.h>
#include <hwkit/hw_composite.h>
#include <hwkit/hw_master.h>
#include <hwkit/hw_memory.h>
#include <hwkit/hw_probe.h>
#include <hwkit/hw_stream.h>
#include <hwkit/hw_vectors.h>
#include <hwkit/sim.h>
