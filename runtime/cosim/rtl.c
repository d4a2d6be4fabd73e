// Clocks a component's RTL, and skips the cycles in which it can do nothing.
#include "cosim/rtl.h"

#include "cosim/shadow.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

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
    if (rtl->failed)
        return;
    rtl->failed = true;
    if (sim_self(instance->sim) == instance->process && instance->process)
        hw_instance_arrive(instance, cycle);
    char *message;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&message, format, arguments) < 0)
        message = NULL;
    va_end(arguments);
    sim_fail(instance->sim, "%s %s, in cycle %" PRIu64, kind, message ? message : format, cycle);
    free(message);
    const char *command = instance->world->settings.command;
    if (command)
        fprintf(sim_log(instance->sim), "  repeat with: %s\n", command);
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

static void publish_outputs(RtlInstance *rtl)
{
    HwRegisterFile *file = &rtl->instance->registers;
    for (size_t i = 0; i < file->count; i++)
        if (rtl->taps.outputs[i])
            hw_pin_read(rtl->taps.outputs[i], file->fields[i].bus_side, file->fields[i].map.size);
    file->publications++;
}

void hw_rtl_end(RtlInstance *rtl)
{
    HwInstance *instance = rtl->instance;
    instance->timed.ends++;
    if (*rtl->exit)
        hw_timed_exit(&instance->timed, instance->cycle, (int)hw_pin_get(rtl->exit_status));
    if (rtl->shadow) {
        if (!instance->opaque)
            publish_outputs(rtl);
        hw_shadow_log_end(rtl->shadow);
    }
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

static void clock_edge(const RtlInstance *rtl, uint8_t level)
{
    *rtl->clock = level;
    hw_model_eval(&rtl->model);
}

static void check_reset(RtlInstance *rtl)
{
    const HwInstance *instance = rtl->instance;
    const char *port = *rtl->bus.bvalid || *rtl->bus.rvalid ? instance->name : NULL;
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

// Reset takes no simulated time.
static void reset(RtlInstance *rtl)
{
    *rtl->reset_n = 0;
    for (int i = 0; i < RESET_CYCLES; i++) {
        clock_edge(rtl, 0);
        clock_edge(rtl, 1);
    }
    check_reset(rtl);
    *rtl->reset_n = 1;
}

typedef struct {
    bool active, began, moved;
} Step;

static Step step(RtlInstance *rtl)
{
    const Taps *taps = &rtl->taps;
    AxiLite *bus = &rtl->bus;
    bool bus_in_use = bus->busy || bus->queue;
    if (bus_in_use || rtl->junk)
        hw_axi_lite_drive(rtl);
    hw_axi_streams_drive(rtl);
    if (rtl->instance->master_count)
        hw_rtl_masters_drive(rtl);
    clock_edge(rtl, 0);

    Step step = {.active = *taps->active || bus_in_use, .began = *taps->begin};
    rtl->changed |= *taps->changed;
    bus_in_use |= *bus->bvalid | *bus->rvalid;
    if (bus_in_use)
        hw_axi_lite_sample_read(rtl);
    if (step.began)
        hw_rtl_begin(rtl);
    if (*taps->recapture && rtl->shadow)
        hw_shadow_log_recapture(rtl->shadow);
    step.moved = hw_axi_streams_sample(rtl);
    if (rtl->instance->master_count && hw_rtl_masters_sample(rtl))
        step.moved = rtl->changed = true;
    if (*taps->end)
        hw_rtl_end(rtl);
    if (bus_in_use)
        hw_axi_lite_sample_write(rtl);

    clock_edge(rtl, 1);
    if (rtl->has_output_registers)
        hw_axi_streams_collect(rtl);
    if (*rtl->interrupt | rtl->instance->interrupt_pin | rtl->instance->control.line)
        watch_interrupt(rtl);
    return step;
}

// Nothing will change until an input does. Gives the cycle to go on from.
static uint64_t skip_idle_cycles(RtlInstance *rtl)
{
    HwInstance *instance = rtl->instance;
    uint64_t next = instance->cycle + 1;
    uint64_t change = hw_axi_streams_next_change(rtl);
    if (change <= next || rtl->bus.queue)
        return next;
    instance->waited_on = hw_axi_streams_waited_on(rtl);
    uint64_t woken = hw_instance_doze(instance, change);
    instance->waited_on = NULL;
    return hw_later(next, woken);
}

static void run(HwInstance *instance)
{
    RtlInstance *rtl = instance->level_state;
    if (rtl->shadow)
        hw_shadow_start(rtl->shadow);
    reset(rtl);
    unsigned settling = rtl->shadow ? CHECKED_SETTLING_CYCLES : SETTLING_CYCLES;
    for (unsigned calm = 0;;) {
        hw_timed_sync(&instance->timed, instance->cycle);
        Step done = step(rtl);
        calm = done.active || done.moved || instance->opaque ? 0 : calm + 1;
        if (rtl->failed) {
            hw_instance_block(instance, HW_NEVER);
        } else if (calm >= settling) {
            instance->cycle = skip_idle_cycles(rtl);
        } else if (done.began && !done.moved && instance->free_running) {
            instance->cycle += hw_timed_rest(&instance->timed, instance->cycle, rtl->changed) + 1;
            rtl->changed = false;
        } else {
            instance->cycle++;
        }
    }
}

// ---- The level ----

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
    rtl->random = sim_random_stream(sim, instance->name);
    rtl->random.state = sim_random_next(&rtl->random); // the bus's stalls draw from the original
    uint64_t power_up = cosim ? sim_random_next(&rtl->random) | 1 : 0;
    if (!hw_model_open(&rtl->model, instance->design->rtl, power_up))
        sim_fail(sim, "out of memory for the RTL of %s", instance->name);
    else if (hw_rtl_bind(rtl) && cosim)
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
    if (rtl)
        hw_model_close(&rtl->model);
}

const HwLevel hw_rtl_level = {
    .attach = attach,
    .run = run,
    .issue = hw_axi_lite_issue,
    .conclude = conclude,
    .destroy = destroy,
};
