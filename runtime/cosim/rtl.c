// Clocks a component's RTL, and skips the cycles in which it can do nothing.
#include "cosim/rtl.h"

#include "cosim/axi_stream.h"
#include "cosim/exercise.h"
#include "cosim/rtl_state.h"
#include "cosim/shadow.h"
#include "hw/power.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>

enum {
    RESET_CYCLES = 4,
    // The slave's idle bit and interrupt line trail the core.
    SETTLING_CYCLES = 2,
    // Co-simulation trusts tap_active less, so that the protocol checks see what follows it.
    CHECKED_SETTLING_CYCLES = 80,
};

void hw_rtl_fail(RtlInstance *rtl, uint64_t cycle, const char *kind, const char *format, ...)
{
    HwInstance *instance = rtl->instance;
    if (rtl->top->failed)
        return;
    rtl->top->failed = true;
    if (sim_self(instance->sim) == instance->process && instance->process)
        hw_instance_arrive(instance, cycle);
    va_list arguments;
    va_start(arguments, format);
    const char *message = sim__vformat(instance->sim, format, arguments);
    va_end(arguments);
    sim_fail(instance->sim, "%s %s, in cycle %" PRIu64, kind, message ? message : format, cycle);
    const char *command = instance->world->settings.command;
    if (command)
        fprintf(sim_log(instance->sim), "  repeat with: %s\n", command);
}

const char *hw_rtl_name(const RtlTop *top)
{
    const HwInstance *first = top->first->instance;
    return first->unit ? first->unit->component->obj.name : first->name;
}

// ---- Launches and firings ----

void hw_rtl_begin(RtlInstance *rtl)
{
    HwInstance *instance = rtl->instance;
    instance->timed.begins++;
    if (!instance->free_running) {
        if (rtl->launched)
            hw_rtl_fail(rtl, instance->cycle, "hang in",
                        "%s: the RTL never raised ap_done for launch %" PRIu64 ", and began again",
                        instance->name, instance->launches + 1);
        else if (!instance->control.start)
            hw_rtl_fail(rtl, instance->cycle, "protocol violation in",
                        "%s: the RTL began a launch without ap_start", instance->name);
        rtl->launched = true;
        hw_instance_begin_launch(instance, instance->cycle);
    }
    if (rtl->shadow)
        hw_shadow_log_begin(rtl->shadow);
}

void hw_rtl_publish_outputs(RtlInstance *rtl)
{
    HwRegisterFile *file = &rtl->instance->registers;
    for (size_t i = 0; i < file->count; i++)
        if (rtl->taps.outputs[i])
            hw_pin_read(rtl->taps.outputs[i], file->outputs.bytes + file->fields[i].packed_offset,
                        file->fields[i].map.size);
    hw_registers_take_outputs(file, rtl->instance->cycle);
}

void hw_rtl_end(RtlInstance *rtl)
{
    HwInstance *instance = rtl->instance;
    instance->timed.ends++;
    rtl->ends = true;
    if (*rtl->exit && rtl->shadow)
        hw_shadow_log_exit(rtl->shadow, (int)hw_pin_get(rtl->exit_status));
    else if (*rtl->exit)
        hw_timed_exit(&instance->timed, instance->cycle, (int)hw_pin_get(rtl->exit_status));
    if (!instance->opaque && (rtl->shadow || instance->registers.has_special))
        hw_rtl_publish_outputs(rtl);
    if (rtl->shadow)
        hw_shadow_log_end(rtl->shadow);
    if (instance->free_running)
        return;
    if (!rtl->launched)
        hw_rtl_fail(rtl, instance->cycle, "protocol violation in",
                    "%s: the RTL raised ap_done with no launch under way", instance->name);
    rtl->launched = false;
    hw_instance_finish_launch(instance, instance->cycle);
}

static void watch_interrupt(RtlInstance *rtl)
{
    HwInstance *instance = rtl->instance;
    bool line = *rtl->interrupt;
    if (line != instance->interrupt_pin) {
        instance->interrupt_pin = line;
        hw_instance_announce(instance, HW_TRANSFER_INTERRUPT, instance->cycle, line);
        if (line && instance->opaque) {
            hw_bell_ring(&instance->interrupt_bell, hw_instance_edge(instance, instance->cycle));
            instance->timed.quiet = 0;
        }
    }
    if (!instance->opaque && line != hw_control_line(&instance->control, instance->cycle))
        hw_rtl_fail(rtl, instance->cycle, "mismatch on", "the interrupt of %s: model %d, RTL %d",
                    instance->name, !line, line);
}

// ---- Cycles ----

static void clock_edge(const RtlTop *top, uint8_t level)
{
    *top->first->clock = level;
    hw_model_eval(&top->model);
}

static void check_reset(RtlInstance *rtl)
{
    const HwInstance *instance = rtl->instance;
    const char *port = *rtl->top->bus.bvalid || *rtl->top->bus.rvalid ? instance->name : NULL;
    for (size_t i = 0; i < instance->port_count; i++)
        if (instance->ports[i].is_output && *rtl->streams[i].valid)
            port = instance->ports[i].name;
    for (size_t i = 0; i < instance->master_count; i++)
        if (hw_axi_master_offers(&rtl->masters[i]))
            port = instance->masters[i].link.obj.name;
    if (port)
        hw_rtl_fail(rtl, instance->cycle, "protocol violation on", "%s: VALID is high during reset",
                    port);
}

void hw_rtl_reset(const RtlTop *top)
{
    *top->first->reset_n = 0;
    for (int i = 0; i < RESET_CYCLES; i++) {
        clock_edge(top, 0);
        clock_edge(top, 1);
    }
    for (RtlInstance *rtl = top->first; rtl; rtl = rtl->next)
        check_reset(rtl);
    *top->first->reset_n = 1;
}

static void drive(RtlInstance *rtl, uint64_t cycle)
{
    hw_axi_streams_drive(rtl, cycle);
    if (rtl->has_extras) {
        hw_side_pins_drive(rtl);
        hw_rtl_masters_drive(rtl);
    }
}

static void sample_captures(RtlInstance *rtl)
{
    if (*rtl->taps.begin)
        hw_rtl_begin(rtl);
    if (*rtl->taps.recapture && rtl->shadow)
        hw_shadow_log_recapture(rtl->shadow);
    if (rtl->instance->registers.has_special)
        hw_registers_forget_writes(&rtl->instance->registers);
}

// With the clock low: what the coming edge will do.
static void sample(RtlInstance *rtl, uint64_t cycle, bool bus_in_use)
{
    const Taps *taps = &rtl->taps;
    if (*taps->changed)
        rtl->changed = rtl->changed_since_end = true;
    if (rtl->has_extras) {
        if (rtl->shadow)
            hw_unit_check(rtl);
        hw_side_pins_read_words(rtl);
    }
    if (*taps->begin | *taps->recapture)
        sample_captures(rtl);
    bool moved = hw_axi_streams_sample(rtl, cycle);
    if (rtl->has_extras && hw_rtl_masters_sample(rtl))
        moved = rtl->changed = true;
    if (*taps->end)
        hw_rtl_end(rtl);

    if (moved) {
        rtl->calm = rtl->period = 0;
        return;
    }
    HwInstance *instance = rtl->instance;
    rtl->calm = *taps->active || bus_in_use || instance->opaque ? 0 : rtl->calm + 1;
    if (*taps->begin && instance->free_running) {
        rtl->period = hw_rest_period(instance, cycle, rtl->changed);
        rtl->changed = false;
    }
}

// After the edge.
static void collect(RtlInstance *rtl)
{
    if (rtl->has_extras) {
        hw_side_pins_collect(rtl);
        hw_axi_streams_collect(rtl);
    }
    if (rtl->ends) {
        rtl->ends = rtl->changed_since_end = false;
        rtl->words_at_end = hw_instance_words(rtl->instance);
    }
    if (*rtl->interrupt | rtl->instance->interrupt_pin | rtl->instance->control.line)
        watch_interrupt(rtl);
}

static void check_shared_interrupt(const RtlTop *top)
{
    bool line = false;
    for (const RtlInstance *rtl = top->first; rtl; rtl = rtl->next)
        line |= rtl->instance->interrupt_pin;
    const HwInstance *first = top->first->instance;
    if (line != hw_pin_get(top->interrupt))
        hw_rtl_fail(top->first, first->cycle, "mismatch on",
                    "the interrupt of %s: model %d, RTL %d", hw_rtl_name(top), line, !line);
}

static void trace(const RtlTop *top)
{
    const HwInstance *instance = top->first->instance;
    SimTime edge = hw_instance_edge(instance, instance->cycle);
    SimTime period = hw_instance_period_before(instance, edge);
    hw_tracer_sample(top->tracer, *top->first->clock ? edge : hw_half_cycle_before(edge, period));
}

// Gives whether every instance is then calm or has a period.
static bool step(RtlTop *top, uint64_t cycle)
{
    const AxiLite *bus = &top->bus;
    RtlInstance *first = top->first;
    bool bus_in_use = bus->busy || bus->queue;
    if (bus_in_use || first->junk)
        hw_axi_lite_drive(top);
    for (RtlInstance *rtl = first; rtl; rtl = rtl->next)
        drive(rtl, cycle);
    clock_edge(top, 0);
    if (top->tracer)
        trace(top);

    bus_in_use |= *bus->bvalid | *bus->rvalid;
    if (bus_in_use)
        hw_axi_lite_sample_read(top);
    for (RtlInstance *rtl = first; rtl; rtl = rtl->next)
        sample(rtl, cycle, bus_in_use);
    if (bus_in_use)
        hw_axi_lite_sample_write(top);

    clock_edge(top, 1);
    if (top->tracer)
        trace(top);
    bool is_idle = true;
    for (RtlInstance *rtl = first; rtl; rtl = rtl->next) {
        collect(rtl);
        is_idle &= hw_rtl_is_calm(rtl) || rtl->period;
    }
    if (top->interrupt)
        check_shared_interrupt(top);
    return is_idle;
}

static void run(HwInstance *instance)
{
    RtlTop *top = ((RtlInstance *)instance->level_state)->top;
    for (RtlInstance *rtl = top->first; rtl; rtl = rtl->next) {
        rtl->instance->process = instance->process;
        if (rtl->shadow)
            hw_shadow_start(rtl->shadow);
    }
    if (top->start != RTL_FROM_EXACT_FORM)
        hw_rtl_reset(top);
    if (top->start == RTL_FROM_PORTABLE_FORM)
        hw_rtl_scatter(top);
    top->is_running = true;
    for (uint64_t cycle = instance->cycle;;) {
        for (RtlInstance *rtl = top->first; rtl; rtl = rtl->next) {
            rtl->instance->cycle = cycle;
            hw_timed_sync(&rtl->instance->timed, cycle);
        }
        bool is_idle = step(top, cycle);
        if (top->failed)
            hw_instance_block(instance, HW_NEVER);
        else
            cycle = is_idle ? hw_rtl_skip_idle_cycles(top) : cycle + 1;
    }
}

// ---- The level ----

static void finish_trace(Simulation *sim, void *arg)
{
    RtlTop *top = arg;
    HwTracer *tracer = top->tracer;
    top->tracer = NULL;
    if (tracer && !hw_tracer_finish(tracer, sim_failed(sim)))
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "cannot record the signals: %s", strerror(errno));
}

// Gives the instance its model, which the first member of a composite opens for all.
static bool open_top(RtlInstance *rtl, uint64_t power_up)
{
    HwInstance *instance = rtl->instance;
    const HwComposite *unit = instance->unit;
    if (unit && unit->first != instance) {
        rtl->top = ((RtlInstance *)unit->first->level_state)->top;
        rtl->top->last = rtl->top->last->next = rtl;
        return hw_unit_view(rtl);
    }
    RtlTop *top = rtl->top = sim_alloc(instance->sim, sizeof *top);
    if (!top ||
        !hw_model_open(&top->model, (unit ? unit->design : instance->design)->rtl, power_up)) {
        sim_fail(instance->sim, "out of memory for the RTL of %s", instance->name);
        return false;
    }
    top->first = top->last = rtl;
    rtl->model = top->model;
    top->tracer = hw_tracer_new(&top->model, hw_rtl_name(top), &instance->world->settings);
    if (top->tracer)
        sim_on_end(instance->sim, finish_trace, top);
    if (instance->world->settings.cosim && !instance->world->settings.no_exercise)
        sim_on_end(instance->sim, hw_exercise, top);
    top->interrupt = unit ? hw_model_pin(&top->model, "interrupt") : NULL;
    return !unit || hw_unit_view(rtl);
}

static void attach(HwInstance *instance)
{
    Simulation *sim = instance->sim;
    RtlInstance *rtl = sim_alloc(sim, sizeof *rtl);
    if (!rtl)
        return;
    bool cosim = instance->world->settings.cosim;
    instance->level_state = rtl;
    rtl->instance = instance;
    rtl->junk = cosim;
    rtl->settling = cosim ? CHECKED_SETTLING_CYCLES : SETTLING_CYCLES;
    rtl->random = sim_random_stream(sim, instance->name);
    rtl->random.state = sim_random_next(&rtl->random); // the bus's stalls draw from the original
    uint64_t power_up = cosim ? sim_random_next(&rtl->random) | 1 : 0;
    if (open_top(rtl, power_up) && hw_rtl_bind(rtl) && cosim)
        rtl->shadow = hw_shadow_new(rtl);
}

static void conclude(HwInstance *instance)
{
    RtlInstance *rtl = instance->level_state;
    if (rtl->shadow)
        hw_shadow_conclude(rtl->shadow);
    if (instance->control.start && instance->dozing && !instance->waited_on)
        hw_rtl_fail(rtl, sim_clock_cycle(instance->clock), "hang in",
                    "%s: the RTL has stopped in launch %" PRIu64 " and never raises ap_done",
                    instance->name, instance->launches + 1);
}

static void destroy(HwInstance *instance)
{
    RtlInstance *rtl = instance->level_state;
    if (rtl && rtl->top && rtl->top->first == rtl)
        hw_model_close(&rtl->top->model);
}

const HwLevel hw_rtl_level = {
    .attach = attach,
    .run = run,
    .issue = hw_axi_lite_issue,
    .conclude = conclude,
    .lose_state = hw_rtl_lose_state,
    .destroy = destroy,
    .checkpoint = &hw_rtl_checkpoint,
};
