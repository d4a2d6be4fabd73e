// How a testbench reports to the `hwkit` program that started it.
#pragma once

#include <stdint.h>

// Appends the line "key value" to the file that HWKIT_RESULT names, if any. A testbench may hold
// several simulations, so the reader adds up the values of each key but `status` and `end_time_ps`,
// of which it takes the largest.
//
//   status             1: the test failed; 2: its input was refused
//   failure:TEXT       1 for the first line of the first failure
//   set_up             1 for each simulation that has been given a process to run
//   runs               1 for each that has begun to run
//   end_time_ps
//   launches           completed launches of launched kernels
//   cycles             start accepted to done; for a free-running kernel, first transfer to last
//   instances          whose cycles are in that sum
//   compared           values held against the model
//   mismatches         failures in which the model and the RTL disagreed
//   instance:NAME      1 for each instance, so that a mistyped `--level` can be reported
//   fifo:DEPTH:WRITER  1 for each FIFO as declared, if HWKIT_DEPTHS is set
void sim_result_add(const char *key, uint64_t value);
