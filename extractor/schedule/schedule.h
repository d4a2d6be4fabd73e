// The schedule: the only source of timing. It is kept in the IR, as each region's `depth` and `ii`
// and each op's `stage` and `binding`. This header says what those mean, cycle by cycle.
//
// Tokens. An iteration is a token that visits stages 0, 1, ... and spends at least a cycle in
// each. It *advances* at the clock edge that ends its last cycle there. Stores, SETs, captures,
// DONE and the issue of loads and units happen in the cycle in which their stage advances.
//
//   - While the design is idle and ap_start is high, it accepts the start, and in the next cycle
//     the token is in stage 0 of `entry`. ap_done is high in the cycle in which DONE happens.
//   - A token that advances from a stage with a GOTO whose guard holds is in stage 0 of the target
//     in the next cycle, or the design is idle in the next cycle. So without overlap and stalls, an
//     iteration takes its GOTO's stage + 1 cycles.
//   - In the first cycle after reset the token is in stage 0 of `boot`; without one, in `entry` of
//   a
//     free-running kernel; otherwise the design is idle.
//
// Overlap (ii > 0). A token that advances from stage ii - 1 also starts a new one in stage 0. The
// GOTOs are all in the last stage, and the one to the region itself does nothing. If a token
// advances from the stage of the STOP while its guard holds, it starts no new token, and all
// younger ones vanish; they have done nothing that can be seen. Without stalls, n iterations take
// (n - 1) * ii + depth cycles.
//
// Stalls. Stream ops with true guards run in order within their stage, and each once. The first
// starts when the token arrives, and each later one in the cycle in which the one before completes.
// A READ or WRITE completes in the first cycle with a handshake, and a try at once. They do this
// even while a later stage stalls. A stage *stalls* while one of its stream ops is incomplete, and
// that holds its token and those of all earlier stages; later stages drain.
//
// Stalls shift tokens against each other. So that they never meet at a shared RAM side or unit, a
// stage p with a READ or WRITE also stalls while some stage k > p holds a token, where k - p is not
// a multiple of ii and k <= region_last_shared_stage(). A token's timing never depends on a younger
// one.
//
// Any order of execution that keeps each iteration in program order and the iterations in order
// gives the same values; so does running the stages cycle by cycle, oldest token first.
#pragma once

#include "base/diag.h"
#include "ir/ir.h"

// Schedules and binds the design and its units, verifies the result, and notes each loop.
void schedule_design(Design *design, Diags *diags);

// The stage in which the op's result can first be used.
unsigned op_result_stage(const Op *op);

// The last stage that uses a RAM side or a unit that another stage uses too, or -1.
int region_last_shared_stage(const Region *region);
