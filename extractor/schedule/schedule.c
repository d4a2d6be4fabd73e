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

static void warn_of_clock(const Design *design, SourcePos pos, Diags *diags)
{
    Diag *diag = diag_warning(diags, "clock-unmet", pos,
                              "on %s, this takes longer than a cycle of %g ns even by itself",
                              design->device->name, design->period_ps / 1000.0);
    diag_hint(diag, "give a longer --clock; `hwkit synth` says what the design reaches");
}

void schedule_design(Design *design, Diags *diags)
{
    g_autoptr(Drivers) drivers = drivers_new(design);
    g_autoptr(Liveness) liveness = liveness_new(design);
    bool has_warned = false;
    FOR_EACH (Region, region, design->regions) {
        Outcome outcome = schedule_region(design, region, drivers, liveness);
        if (outcome.misses_clock && !has_warned)
            warn_of_clock(design, outcome.slow_pos, diags);
        has_warned |= outcome.misses_clock;
        if (region != design->boot && !region->loop.is_absorbed &&
            (region_is_loop(region) || region->loop.pos.file))
            note_loop(design, region, &outcome, diags);
    }
    bind_design(design);
    FOR_EACH (Region, region, design->regions)
        schedule_verify(design, region, liveness);
    design_sweep(design);
}
