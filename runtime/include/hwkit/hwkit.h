// All that a component and its testbench need.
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
