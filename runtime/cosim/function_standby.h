// A plain function has no simulation of its own. For statistics, the event log, the configuration
// and Ctrl-C, one stands by, in which the function is an object and time follows its launches.
#pragma once

#include <hwkit/sim.h>

// Whether the environment asks for anything but Ctrl-C.
bool hw_standby_is_wanted(void);
// Ctrl-C will zero `*bound`. `period` is 0 at the model level, which has no cycles.
void hw_standby_open(const char *name, const char *level, SimTime period, uint64_t *bound);
// The run's seed, as the engine has read it.
uint64_t hw_standby_seed(void);
// Adds a statistic that follows `*counter`, as of the end of each launch.
void hw_standby_counter(const char *port, const char *name, const char *unit,
                        const char *description, const uint64_t *counter);

// These end the program if it has been interrupted, or if an output has failed.
void hw_standby_check(void);
void hw_standby_launch(uint64_t start_cycle, uint64_t done_cycle);

// Writes the outputs.
void hw_standby_close(uint64_t cycle);
