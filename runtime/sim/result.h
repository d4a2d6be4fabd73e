// How a testbench reports to the `hwkit` program that started it.
#pragma once

#include <stdint.h>

// Appends the line "key value" to the file that HWKIT_RESULT names, if any. The engine adds
// `status` when a run fails, and `end_time_ps` when it ends.
void sim_result_add(const char *key, uint64_t value);
