// The model level: the user's kernel, compiled natively. Only ports and hw_delay take time.
#include "hw/checkpoint.h"
#include "hw/world.h"

enum { STATE_BYTES_PER_FIRING = 256 };

// Finds out whether firings that move no word change the state. The larger the state, the more
// firings pass between looks, so that looking costs about as much as they do.
typedef struct {
    unsigned char *snapshot;
    uint64_t words;
    uint64_t idle_firings;
} Watch;

static uint64_t rest_if_idle(HwInstance *instance, Watch *watch, uint64_t cycle)
{
    uint64_t words = hw_instance_words(instance);
    if (words != watch->words) {
        watch->words = words;
        watch->idle_firings = 0;
        return 0;
    }
    const void *state = instance->component + 1;
    size_t size = instance->type->size - sizeof(HwComponent);
    uint64_t stride = 1 + size / STATE_BYTES_PER_FIRING;
    if (++watch->idle_firings % stride != 0)
        return 0;
    if (!watch->snapshot)
        watch->snapshot = instance->level_state = sim_alloc(instance->sim, size);
    if (!watch->snapshot)
        return 0;
    bool changed = watch->idle_firings == stride || memcmp(watch->snapshot, state, size) != 0;
    if (changed)
        memcpy(watch->snapshot, state, size);
    return hw_timed_rest(&instance->timed, cycle, changed);
}

__attribute__((no_sanitize("undefined"))) void hw_model_call(const HwInstance *instance)
{
    if (instance->registers.has_special)
        hw_registers_clear_events(&instance->registers);
    instance->kernel_process->runs_kernel = true;
    instance->kernel(instance->component); // its parameter is really a pointer to the user's type
    if (instance->master_count && !instance->free_running)
        hw_masters_check_finished(instance);
}

void hw_model_exit(Simulation *sim, int status)
{
    HwInstance *instance = hw_world_of(sim)->first;
    while (instance->kernel_process != hw_engine_self(sim))
        instance = instance->next;
    if (instance->replay_exit)
        instance->replay_exit(instance, status);
    else if (instance->level_kind == HW_LEVEL_MODEL)
        hw_timed_exit(&instance->timed, hw_later(instance->cycle, instance->begin_cycle + 1),
                      status);
}

// False if every stream is sure to move a word at once, and no mark is wanted.
static inline bool may_wait(const HwInstance *instance)
{
    for (const HwPort *port = instance->ports; port < instance->ports + instance->port_count;
         port++)
        if (port->ring.count >= (port->ring.readable | port->ring.writable))
            return true;
    return instance->timed.wants_mark || !instance->port_count;
}

static inline void mark_quickly(HwInstance *instance, uint64_t cycle, uint64_t words)
{
    HwMark *mark = &instance->mark;
    mark->cycle = cycle;
    mark->words = words;
    mark->ends = instance->timed.ends;
    mark->awaits_capture = true;
    mark->has_inputs = false;
    // Volatile, so that it stays a plain loop: a call of memcpy would cost more.
    for (size_t i = mark->first_word; i < mark->end_word; i++)
        ((volatile uint64_t *)mark->copy)[i] = ((const uint64_t *)instance->component)[i];
}

static void run_firings(HwInstance *instance)
{
    HwTimed *timed = &instance->timed;
    Watch watch = {.snapshot = instance->level_state, .words = hw_instance_words(instance)};
    hw_mark_watch_waits(instance);
    bool marks_quickly = hw_mark_prepare_quick(instance);
    for (;;) {
        uint64_t begin = instance->cycle;
        if (marks_quickly && !UNLIKELY(timed->wants_mark))
            mark_quickly(instance, begin, watch.words);
        else if (may_wait(instance) && hw_timed_should_mark(timed))
            hw_timed_mark(timed, begin, HW_MARK_FIRING);
        if (UNLIKELY(instance->in_lockstep))
            hw_timed_sync(timed, begin);
        hw_timed_begin(timed, begin);
        instance->must_recapture = timed->has_inputs;
        hw_model_call(instance);
        hw_timed_end(timed, instance->cycle);
        instance->cycle = hw_later(instance->cycle, begin + 1);
        instance->cycle += rest_if_idle(instance, &watch, instance->cycle - 1);
    }
}

static void run_launches(HwInstance *instance)
{
    for (;;) {
        uint64_t begin =
            hw_timed_start(&instance->timed, hw_timed_accept(&instance->timed, instance->cycle));
        instance->cycle = begin;
        hw_model_call(instance);
        uint64_t done = hw_later(instance->cycle, begin + 1);
        hw_timed_done(&instance->timed, done);
        instance->cycle = done + 1;
    }
}

static void attach(HwInstance *instance)
{
    // A firing captures its inputs again at its first read, which must not go unnoticed.
    for (HwPort *port = instance->ports; port < instance->ports + instance->port_count; port++)
        port->checked |= instance->free_running && instance->timed.has_inputs && !port->is_output;
}

static void run(HwInstance *instance)
{
    if (instance->free_running)
        run_firings(instance);
    else
        run_launches(instance);
}

const HwLevel hw_model_level = {.attach = attach, .run = run, .checkpoint = &hw_model_checkpoint};

// ---- What the kernel calls ----

void hw_component_delay(HwComponent *component, uint64_t cycles)
{
    HwInstance *instance = component->instance;
    if (instance->level_kind != HW_LEVEL_MODEL)
        return;
    int64_t span;
    if (__builtin_mul_overflow(cycles, sim_clock_period(instance->clock), &span)) {
        sim_fail(instance->sim, "%s: hw_delay of %td cycles is out of range", instance->name,
                 (ptrdiff_t)cycles);
        hw_instance_block(instance, HW_NEVER);
        return;
    }
    instance->cycle += cycles;
    hw_instance_arrive(instance, instance->cycle);
}

SimTime hw_component_now(const HwComponent *component)
{
    const HwInstance *instance = component->instance;
    SimTime edge = hw_instance_edge(instance, instance->cycle);
    return hw_later(edge == SIM_NEVER ? 0 : edge, sim_now(instance->sim));
}

static bool misused(const HwPort *port, bool writing, const char *where)
{
    HwInstance *instance = port->instance;
    Simulation *sim = instance->sim;
    const SimProcess *self = hw_engine_self(sim);
    if (self != instance->kernel_process)
        sim_fail_at(sim, HW_STATUS_FAILED, where,
                    "only the kernel of %s may %s %s; a testbench uses host_send and host_recv",
                    instance->name, writing ? "write" : "read", port->name);
    else if (port->is_output != writing)
        sim_fail_at(sim, HW_STATUS_REFUSED, where, "cannot %s %s: the table lists it as an %s",
                    writing ? "write" : "read", port->name, writing ? "input" : "output");
    else
        return false;
    if (self)
        sim_block(sim, hw_instance_describe, instance, where); // a failed run resumes nothing
    return true;
}

bool hw_stream_read_slowly(HwStream *stream, void *word, const char *where)
{
    HwPort *port = hw_port_of(stream);
    HwInstance *instance = port->instance;
    bool last = true;
    if (misused(port, false, where))
        return last;
    if (instance->replay) {
        instance->replay(port, word, &last, false, where);
        return last;
    }
    uint64_t wanted = hw_later(instance->cycle, stream->next);
    instance->cycle = hw_stream_wait(stream, wanted, where);
    last = hw_stream_take(stream, wanted, instance->cycle, word);
    if (instance->must_recapture) {
        instance->must_recapture = false;
        hw_timed_recapture(&instance->timed, instance->cycle);
    }
    return last;
}

void hw_stream_write_slowly(HwStream *stream, const void *word, bool last, const char *where)
{
    HwPort *port = hw_port_of(stream);
    HwInstance *instance = port->instance;
    if (misused(port, true, where))
        return;
    if (instance->replay) {
        instance->replay(port, (void *)word, &last, false, where);
        return;
    }
    uint64_t wanted = hw_later(instance->cycle, stream->next);
    instance->cycle = hw_stream_wait(stream, wanted, where);
    hw_stream_put(stream, wanted, instance->cycle, word, last);
}

// Without glue, an output is known to have its register only once the kernel has tried to write.
static void become_polled(HwPort *port)
{
    if (!port->peer)
        hw_dma_drain(port);
    port->polled = true;
    port->ring.writable = 0;
}

static bool try(HwPort *port, bool writing, void *word, bool *last, const char *where)
{
    HwInstance *instance = port->instance;
    if (misused(port, writing, where))
        return false;
    if (instance->replay)
        return instance->replay(port, word, last, true, where);
    if (writing && !port->polled)
        become_polled(port);
    HwTimed *timed = &instance->timed;
    uint64_t cycle = hw_later(instance->cycle, port->ring.next);
    instance->where = where;
    bool moved = writing ? hw_timed_try_write(timed, &port->ring, cycle, word, *last)
                         : hw_timed_try_read(timed, &port->ring, cycle, word, last);
    instance->cycle = cycle + !moved;
    return moved;
}

bool hw_stream_try_read(HwStream *stream, void *word, bool *last, const char *where)
{
    bool ignored;
    return try(hw_port_of(stream), false, word, last ? last : &ignored, where);
}

bool hw_stream_try_write(HwStream *stream, const void *word, size_t size, bool last,
                         const char *where)
{
    (void)size;
    return try(hw_port_of(stream), true, (void *)word, &last, where);
}
