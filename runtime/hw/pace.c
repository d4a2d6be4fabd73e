// How an instance keeps pace with the rest of the simulation: hw_timed.h's calls, which the model
// and RTL use too.
#include "hw/checkpoint.h"
#include "hw/world.h"
#include "sim/run.h"

// The peer usually blocks again at once, and then time need not move at all.
static void yield_to_peer(HwInstance *instance)
{
    instance->woke_peer = false;
    hw_engine_set_priority(instance->process, SIM_PRIORITY_DEFAULT);
    hw_instance_will_block(instance);
    sim_wait(instance->sim, 0);
    hw_engine_set_priority(instance->process, HW_PRIORITY_EDGE);
}

static void pass_barrier(HwInstance *instance, uint64_t cycle)
{
    hw_instance_arrive(instance, cycle);
    instance->timed.barrier = hw_world_barrier_cycle(instance, hw_instance_edge(instance, cycle));
}

void hw_timed_catch_up(HwTimed *timed, uint64_t cycle)
{
    HwInstance *instance = hw_instance_of(timed);
    if (cycle >= timed->barrier)
        pass_barrier(instance, cycle);
    if (UNLIKELY(instance->waits_for_edges)) {
        hw_instance_arrive(instance, cycle);
        timed->quiet = cycle + 1;
        return;
    }
    SimTime time = hw_instance_steady_edge(instance, cycle);
    if (instance->woke_peer && time > sim_now(instance->sim))
        yield_to_peer(instance);
    SimTime next = sim_next_time(instance->sim);
    if (time > next) {
        hw_instance_arrive(instance, cycle);
        timed->quiet = cycle + 1;
    } else if (next >= hw_instance_steady_edge(instance, timed->barrier)) {
        timed->quiet = timed->barrier;
    } else {
        timed->quiet = sim_clock_cycle_at(instance->clock, next) + 1;
    }
}

uint64_t hw_instance_block(HwInstance *instance, uint64_t deadline)
{
    Simulation *sim = instance->sim;
    SimTime time = deadline == HW_NEVER ? SIM_NEVER : hw_instance_edge(instance, deadline);
    hw_instance_will_block(instance);
    if (time > sim_now(sim))
        sim_block_until(sim, time, hw_instance_describe, instance, hw_instance_where(instance));
    instance->timed.quiet = 0;
    return sim_clock_cycle_from(instance->clock, sim_now(sim));
}

static void await_unsettled(HwInstance *instance)
{
    for (HwPort *port = instance->ports; port < instance->ports + instance->port_count; port++)
        if (!hw_port_settled(port))
            hw_port_await(port);
    for (size_t i = 0; i < instance->master_count; i++)
        for (unsigned channel = 0; channel < HWKIT_CHANNELS; channel++)
            if (!hw_port_settled(&instance->masters[i].channels[channel]))
                hw_port_await(&instance->masters[i].channels[channel]);
}

void hw_instance_start_dozing(HwInstance *instance)
{
    await_unsettled(instance);
    instance->dozing = true;
}

static uint64_t doze(HwInstance *instance, uint64_t deadline)
{
    hw_instance_start_dozing(instance);
    uint64_t cycle = hw_instance_block(instance, deadline);
    instance->dozing = false;
    return cycle;
}

// ---- Launches ----

void hw_instance_announce(HwInstance *instance, HwTransferKind kind, uint64_t cycle, uint32_t value)
{
    SIM_PROBE_NOTIFY(&instance->control_probe, &(HwTransfer){
                                                   .kind = kind,
                                                   .cycle = cycle,
                                                   .time = hw_instance_edge(instance, cycle),
                                                   .value = value,
                                               });
}

void hw_instance_begin_launch(HwInstance *instance, uint64_t cycle)
{
    instance->begin_cycle = cycle;
    hw_instance_announce(instance, HW_TRANSFER_START, cycle, 0);
}

void hw_instance_finish_launch(HwInstance *instance, uint64_t cycle)
{
    instance->launches++;
    instance->launch_cycles += hw_later(cycle - instance->begin_cycle, 1);
    hw_instance_announce(instance, HW_TRANSFER_DONE, cycle, 0);
    hw_control_done(instance, cycle);
    instance->timed.quiet = 0;
}

static inline void capture(HwInstance *instance, uint64_t cycle, bool again)
{
    const HwRegisterFile *file = &instance->registers;
    HwMark *mark = &instance->mark;
    if (UNLIKELY(mark->replays_inputs) && !again) {
        mark->replays_inputs = false;
        hw_registers_capture(file, mark->inputs);
        hw_mark_keep_inputs(instance, mark->inputs);
        return;
    }
    if (file->has_special)
        hw_registers_sample_wires(file, cycle);
    if (mark->awaits_capture && !again)
        hw_mark_keep_inputs(instance, file->inputs.bytes);
    (again ? hw_registers_recapture : hw_registers_capture)(file, file->inputs.bytes);
    if (file->has_special)
        hw_registers_forget_writes(file);
}

uint64_t hw_timed_accept(HwTimed *timed, uint64_t earliest)
{
    HwInstance *instance = hw_instance_of(timed);
    instance->where = NULL;
    instance->mark.kind = HW_MARK_IDLE;
    instance->mark.cycle = earliest;
    while (!instance->control.start) {
        sim_block(instance->sim, hw_instance_describe, instance, NULL);
        timed->quiet = 0;
    }
    uint64_t cycle = hw_later(earliest, instance->control.start_cycle);
    if (UNLIKELY(instance->sim->checkpoints.expected)) // one may be taken between restarts
        hw_instance_arrive(instance, cycle);
    instance->mark.kind = HW_MARK_NONE;
    return cycle;
}

uint64_t hw_timed_start(HwTimed *timed, uint64_t earliest)
{
    HwInstance *instance = hw_instance_of(timed);
    uint64_t cycle = hw_later(earliest, instance->control.start_cycle);
    hw_instance_arrive(instance, cycle);
    if (cycle >= timed->barrier)
        hw_timed_catch_up(timed, cycle);
    capture(instance, cycle, false);
    hw_instance_begin_launch(instance, cycle);
    return cycle;
}

void hw_timed_done(HwTimed *timed, uint64_t cycle)
{
    HwInstance *instance = hw_instance_of(timed);
    hw_instance_arrive(instance, cycle);
    hw_registers_publish(&instance->registers, cycle);
    hw_instance_finish_launch(instance, cycle);
}

void hw_instance_end_run(const HwInstance *instance, int status)
{
    Simulation *sim = instance->sim;
    sim__exit(sim, status, sim_format(sim, "%s exited with status %d", instance->name, status));
}

void hw_timed_exit(HwTimed *timed, uint64_t cycle, int status)
{
    HwInstance *instance = hw_instance_of(timed);
    hw_instance_arrive(instance, cycle);
    if (!instance->free_running)
        hw_instance_finish_launch(instance, cycle);
    hw_instance_end_run(instance, status);
    for (;;)
        hw_instance_block(instance, HW_NEVER);
}

// ---- Firings ----

void hw_timed_capture(HwTimed *timed, uint64_t cycle, bool again)
{
    hw_timed_sync(timed, cycle);
    capture(hw_instance_of(timed), cycle, again);
}

void hw_timed_publish(HwTimed *timed, uint64_t cycle)
{
    hw_timed_sync(timed, cycle);
    hw_registers_publish(&hw_instance_of(timed)->registers, cycle);
}

static uint64_t activity(const HwInstance *instance)
{
    return instance->accesses + instance->changes + hw_instance_words(instance);
}

void hw_rest_restart(HwInstance *instance, uint64_t cycle)
{
    instance->rest = (HwRest){activity(instance), cycle, instance->timed.begins, cycle, 0};
}

bool hw_rest_holds(const HwInstance *instance)
{
    return activity(instance) == instance->rest.activity;
}

uint64_t hw_rest_next_chance(HwInstance *instance)
{
    uint64_t chance = HW_NEVER;
    for (HwPort *port = instance->ports; port < instance->ports + instance->port_count; port++) {
        uint64_t ready = port->is_output && !port->polled ? 0 : hw_stream_ready(&port->ring, 0);
        if (ready > instance->rest.since && ready < chance)
            chance = ready;
    }
    return chance;
}

uint64_t hw_rest_period(HwInstance *instance, uint64_t cycle, bool changed)
{
    HwRest *rest = &instance->rest;
    if (changed || !hw_rest_holds(instance) || instance->bus_free > rest->since) {
        hw_rest_restart(instance, cycle);
        return 0;
    }
    uint64_t period = cycle - rest->previous;
    bool steady = period == rest->period && instance->timed.ends >= rest->begins + 2;
    rest->previous = cycle;
    rest->period = period;
    return steady ? period : 0;
}

// Once whole firings have run in which nothing moved or changed, the kernel repeats itself with a
// fixed period. Skipping a multiple of it leaves the kernel exactly where real hardware would be.
uint64_t hw_timed_rest(HwTimed *timed, uint64_t cycle, bool changed)
{
    HwInstance *instance = hw_instance_of(timed);
    uint64_t period = hw_rest_period(instance, cycle, changed);
    instance->mark.is_idling = instance->rest.since != cycle;
    timed->wants_mark |= instance->mark.is_idling;
    if (!period)
        return 0;
    hw_timed_sync(timed, cycle);
    uint64_t chance = hw_rest_next_chance(instance);
    bool sleeps = hw_rest_holds(instance) && chance > cycle + 1;
    uint64_t woken = sleeps ? doze(instance, chance) : cycle;
    uint64_t skipped = hw_rest_skipped(cycle, woken, period);
    hw_rest_restart(instance, cycle + skipped);
    return skipped;
}

// ---- Streams ----

static bool can_try(HwTimed *timed, HwStream *stream, uint64_t cycle)
{
    uint64_t ready = hw_stream_ready(stream, cycle);
    if (ready <= cycle)
        return true;
    if (cycle < timed->quiet)
        return false;
    hw_timed_catch_up(timed, cycle);
    return hw_stream_ready(stream, cycle) <= cycle;
}

bool hw_timed_try_read(HwTimed *timed, HwStream *stream, uint64_t cycle, void *word, bool *last)
{
    if (!can_try(timed, stream, cycle))
        return false;
    bool is_last = hw_stream_take(stream, cycle, cycle, word);
    if (last)
        *last = is_last;
    return true;
}

bool hw_timed_try_write(HwTimed *timed, HwStream *stream, uint64_t cycle, const void *word,
                        bool last)
{
    if (!can_try(timed, stream, cycle))
        return false;
    hw_stream_put(stream, cycle, cycle, word, last);
    return true;
}

uint64_t hw_timed_await(HwTimed *timed, HwStream *stream, uint64_t cycle, uint64_t deadline)
{
    HwInstance *instance = hw_instance_of(timed);
    if (!instance->sim) // a plain function's, which waits for nothing but its own cycles
        return hw_later(cycle, deadline);
    if (deadline > cycle) {
        await_unsettled(instance);
        instance->waited_on = hw_port_of(stream);
        uint64_t woken = hw_instance_block(instance, deadline);
        instance->waited_on = NULL;
        cycle = hw_later(cycle, woken < deadline ? woken : deadline);
    }
    hw_timed_sync(timed, cycle);
    return cycle;
}

static void run_timed(HwInstance *instance)
{
    instance->design->timed->run(&instance->timed);
}

const HwLevel hw_timed_level = {.run = run_timed, .checkpoint = &hw_timed_checkpoint};
