#include "schedule/schedule.h"

#include "schedule/search.h"

static void note_loop(Design *design, const Region *region, const Outcome *outcome, Diags *diags)
{
    const LoopFacts *loop = &region->loop;
    LoopNote note = {.pos = loop->pos.file ? loop->pos : region->pos,
                     .trip_count = loop->trip_count};
    if (region_is_loop(region)) {
        note.ii = outcome->interval;
        note.depth = outcome->depth;
        note.flattened = loop->flattened;
        note.limit = outcome->limit;
        note.advice = outcome->advice;
    } else {
        note.limit = "its body holds a loop or calls a shared function";
        note.advice = "unroll the inner loops or inline the function";
    }
    g_array_append_val(design->loop_notes, note);
    const Directive *request = loop->pipeline;
    if (!request || request->off || (note.ii && note.ii <= MAX(request->value, 1)))
        return;
    Diag *diag = note.ii ? diag_warning(diags, "directive-unmet", request->pos,
                                        "II %u was asked for, but the loop needs II %u: %s",
                                        MAX(request->value, 1), note.ii, note.limit)
                         : diag_warning(diags, "directive-unmet", request->pos,
                                        "the loop is not pipelined: %s", note.limit);
    if (note.advice)
        diag_hint(diag, "%s", note.advice);
}

void schedule_design(Design *design, Diags *diags)
{
    g_autoptr(Drivers) drivers = drivers_new(design);
    g_autoptr(Liveness) liveness = liveness_new(design);
    FOR_EACH (Region, region, design->regions) {
        Outcome outcome = schedule_region(design, region, drivers, liveness);
        if (region != design->boot && (region_is_loop(region) || region->loop.pos.file))
            note_loop(design, region, &outcome, diags);
    }
    bind_design(design);
    FOR_EACH (Region, region, design->regions)
        schedule_verify(design, region, liveness);
    design_sweep(design);
}
