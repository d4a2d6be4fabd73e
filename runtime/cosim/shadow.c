#include "cosim/shadow.h"

#include "cosim/axi_stream.h"
#include "cosim/shadow_state.h"
#include "hw/layout.h"

#include <inttypes.h>

// How far around a word read by the host the model's value is copied, to complete its scalars.
enum { SCALAR_REACH = 128 };

// ---- What the RTL does ----

void hw_shadow_wake(Shadow *shadow)
{
    HwInstance *instance = shadow->instance;
    sim_wake_at(instance->kernel_process,
                hw_later(hw_instance_edge(instance, instance->cycle), sim_now(instance->sim)));
    instance->timed.quiet = 0;
}

static LogEntry *add(Shadow *shadow, Log *log, const void *value, size_t size)
{
    LogEntry *entry = hw_log_add(log, shadow->instance->cycle);
    if (entry && size)
        hw_copy(entry->value, value, size);
    hw_shadow_wake(shadow);
    return entry;
}

void hw_shadow_log_begin(Shadow *shadow)
{
    const HwBank *inputs = &shadow->instance->registers.inputs;
    add(shadow, &shadow->begins, inputs->bytes, inputs->size);
}

void hw_shadow_log_recapture(Shadow *shadow)
{
    const HwBank *inputs = &shadow->instance->registers.inputs;
    if (shadow->instance->free_running && inputs->size)
        add(shadow, &shadow->recaptures, inputs->bytes, inputs->size);
}

void hw_shadow_log_exit(Shadow *shadow, int status)
{
    if (shadow->exit_run)
        return;
    shadow->exit_run = shadow->ends.added + 1;
    shadow->exit_status = status;
}

void hw_shadow_log_end(Shadow *shadow)
{
    const HwBank *outputs = &shadow->instance->registers.outputs;
    add(shadow, &shadow->ends, outputs->bytes, outputs->size);
}

static Replay *replay_of(const Shadow *shadow, const HwPort *port)
{
    return &shadow->ports[port - shadow->instance->ports];
}

void hw_shadow_log_word(Shadow *shadow, const HwPort *port, const void *word, bool last)
{
    LogEntry *entry = add(shadow, &replay_of(shadow, port)->log, word, port->size);
    if (entry)
        entry->last = last;
}

void hw_shadow_log_miss(Shadow *shadow, const HwPort *port)
{
    LogEntry *entry = add(shadow, &replay_of(shadow, port)->log, NULL, 0);
    if (entry)
        entry->missed = true;
}

// ---- Mismatches ----

static const char *run_noun(const Shadow *shadow)
{
    return shadow->instance->free_running ? "firing" : "launch";
}

static void note_mismatch(const Shadow *shadow)
{
    if (!shadow->rtl->top->failed)
        sim_result_add("mismatches", 1);
}

// `what` completes "mismatch on fir.out, launch 1, index 17".
static void stream_mismatch(Shadow *shadow, const HwPort *port, uint64_t cycle, const char *what)
{
    note_mismatch(shadow);
    hw_rtl_fail(shadow->rtl, cycle, "mismatch on", "%s, %s %" PRIu64 ", index %" PRIu64 "%s",
                port->name, run_noun(shadow), shadow->run, replay_of(shadow, port)->index, what);
}

static void register_mismatch(Shadow *shadow, const HwField *field, uint64_t cycle, const char *how,
                              const HwDifference *difference)
{
    note_mismatch(shadow);
    hw_rtl_fail(shadow->rtl, cycle, "mismatch on", "%s.%s%s%s, %s %" PRIu64 ": model %s, RTL %s",
                shadow->instance->name, field->entry->name, difference->path, how, run_noun(shadow),
                shadow->run, difference->expected, difference->actual);
}

static void compare_word(Shadow *shadow, const HwPort *port, const LogEntry *entry,
                         const void *word, bool last)
{
    Simulation *sim = shadow->instance->sim;
    HwDifference difference;
    shadow->instance->world->compared++;
    if (hw_layout_differs(port->design->layout, word, entry->value, &difference))
        stream_mismatch(shadow, port, entry->cycle,
                        sim_format(sim, "%s%s: model %s, RTL %s",
                                   *difference.path ? ", field " : "",
                                   difference.path + (*difference.path == '.'), difference.expected,
                                   difference.actual));
    else if (last != entry->last && !port->lacks_last)
        stream_mismatch(shadow, port, entry->cycle,
                        last ? ", TLAST: model 1, RTL 0" : ", TLAST: model 0, RTL 1");
}

static void compare_outputs(Shadow *shadow, const LogEntry *end)
{
    const HwRegisterFile *file = &shadow->instance->registers;
    for (const HwField *field = file->fields; field < file->fields + file->count; field++) {
        if (!field->map.is_output || field->is_window)
            continue;
        HwDifference difference;
        shadow->instance->world->compared++;
        if (hw_layout_differs(field->design->layout, field->kernel_side,
                              end->value + field->packed_offset, &difference))
            register_mismatch(shadow, field, end->cycle, "", &difference);
    }
}

// Fails if the RTL has made a transfer up to `cycle` that the model has not.
static void check_no_extra_transfers(Shadow *shadow, uint64_t cycle)
{
    const HwInstance *instance = shadow->instance;
    hw_shadow_masters_check_even(shadow->masters, instance->master_count, cycle);
    for (const HwPort *port = instance->ports; port < instance->ports + instance->port_count;
         port++) {
        const Log *log = &replay_of(shadow, port)->log;
        const LogEntry *entry = hw_log_is_empty(log) ? NULL : hw_log_entry(log, log->removed);
        if (entry && entry->cycle <= cycle)
            stream_mismatch(shadow, port, entry->cycle,
                            port->is_output ? ": the RTL writes a word that the model does not"
                                            : ": the RTL reads a word that the model does not");
    }
}

static void check_field_read(Shadow *shadow, const HwAccess *access, uint32_t expected,
                             uint32_t actual, uint64_t byte, unsigned lanes)
{
    HwField *field = access->field;
    Simulation *sim = shadow->instance->sim;
    unsigned char *rtl_value = hw_field_scratch(sim, field);
    unsigned char *model_value = sim_alloc(sim, field->map.size);
    if (!rtl_value || !model_value)
        return;
    uint64_t first = byte > SCALAR_REACH ? byte - SCALAR_REACH : 0;
    uint64_t end = byte + SCALAR_REACH < field->map.size ? byte + SCALAR_REACH : field->map.size;
    memcpy(model_value + first, field->bus_side + first, end - first);
    memcpy(rtl_value + first, field->bus_side + first, end - first);
    memcpy(model_value + byte, &expected, lanes);
    memcpy(rtl_value + byte, &actual, lanes);
    HwDifference difference;
    if (hw_layout_part_differs(field->design->layout, model_value, rtl_value, byte, lanes,
                               &difference))
        register_mismatch(shadow, field, shadow->instance->cycle, " as the host reads it",
                          &difference);
    sim_dealloc(model_value);
}

// Names the lowest of these bits of a word that holds no register.
static const char *bit_name(const HwAccess *access, uint32_t bits)
{
    static const char *const status[32] = {
        "ap_start", "ap_done", "ap_idle", "ap_ready", [7] = "auto_restart", [9] = "interrupt"};
    int bit = __builtin_ctz(bits);
    if (access->offset == HW_CONTROL && status[bit])
        return status[bit];
    if (access->offset > HW_CONTROL && access->offset <= HW_ISR)
        return (const char *const[]){"GIE", "IER", "ISR"}[access->offset / 4 - 1];
    return access->field && access->offset == access->field->map.valid_offset ? "ap_vld"
                                                                              : "unused bits";
}

void hw_shadow_check_read(Shadow *shadow, const HwAccess *access, uint32_t expected,
                          uint32_t actual)
{
    HwInstance *instance = shadow->instance;
    uint64_t byte = 0;
    unsigned lanes =
        access->field ? hw_register_word(&access->field->map, access->offset, &byte) : 0;
    // When foreign RTL publishes is known only between launches.
    if (instance->opaque && (!lanes || instance->free_running || instance->control.start))
        return;
    instance->world->compared += lanes && access->field->map.is_output;
    if (expected == actual)
        return;
    if (lanes) {
        check_field_read(shadow, access, expected, actual, byte, lanes);
        return;
    }
    note_mismatch(shadow);
    hw_rtl_fail(shadow->rtl, instance->cycle, "mismatch on",
                "%s of %s at offset 0x%02" PRIx32 ", %s %" PRIu64 ": model 0x%" PRIx32
                ", RTL 0x%" PRIx32,
                bit_name(access, expected ^ actual), instance->name, access->offset,
                run_noun(shadow), shadow->run, expected, actual);
}

// ---- The model ----

static void describe(const void *subject, FILE *out)
{
    const Shadow *shadow = subject;
    if (shadow->waits_on)
        fprintf(out, "for the RTL to %s %s", shadow->waits_on->is_output ? "write" : "read",
                shadow->waits_on->name);
    else if (shadow->waits_on_master)
        fprintf(out, "for the RTL to use %s", shadow->waits_on_master->link.obj.name);
    else
        fprintf(out, "for the RTL to %s a %s", shadow->running ? "end" : "begin", run_noun(shadow));
}

static void pause_model(Shadow *shadow, const char *where)
{
    sim_block(shadow->instance->sim, describe, shadow, where);
}

// The next entry of a log that the model needs in mid-run, or NULL if the RTL has ended without it.
static const LogEntry *next_entry(Shadow *shadow, Log *log, const char *where)
{
    while (hw_log_is_empty(log) && hw_log_is_empty(&shadow->ends))
        pause_model(shadow, where);
    return hw_log_is_empty(log) ? NULL : hw_log_take(log);
}

bool hw_shadow_await_master(Shadow *shadow, const HwMaster *master, const char *where,
                            uint64_t *end)
{
    if (!hw_log_is_empty(&shadow->ends)) {
        *end = hw_log_entry(&shadow->ends, shadow->ends.removed)->cycle;
        return false;
    }
    shadow->waits_on_master = master;
    pause_model(shadow, where);
    shadow->waits_on_master = NULL;
    return true;
}

void hw_shadow_mismatch(Shadow *shadow, const char *port, uint64_t cycle, const char *what)
{
    note_mismatch(shadow);
    hw_rtl_fail(shadow->rtl, cycle, "mismatch on", "%s, %s %" PRIu64 ": %s", port, run_noun(shadow),
                shadow->run, what);
    for (;;)
        pause_model(shadow, NULL);
}

void hw_shadow_count_comparison(Shadow *shadow)
{
    shadow->instance->world->compared++;
}

static void recapture(Shadow *shadow, const char *where)
{
    const HwRegisterFile *file = &shadow->instance->registers;
    shadow->must_recapture = false;
    const LogEntry *entry =
        shadow->instance->opaque ? NULL : next_entry(shadow, &shadow->recaptures, where);
    hw_registers_recapture(file, entry ? entry->value : file->inputs.bytes);
}

static bool replay(HwPort *port, void *word, bool *last, bool is_try, const char *where)
{
    Shadow *shadow = ((RtlInstance *)port->instance->level_state)->shadow;
    if (is_try && shadow->instance->opaque)
        hw_rtl_refuse_polling(port);
    shadow->waits_on = port;
    const LogEntry *entry = next_entry(shadow, &replay_of(shadow, port)->log, where);
    shadow->waits_on = NULL;
    if (entry && entry->missed && is_try) {
        replay_of(shadow, port)->misses++;
        return false;
    }
    shadow->is_marked = false;
    if (!entry || entry->missed)
        stream_mismatch(shadow, port, (entry ? entry : hw_log_take(&shadow->ends))->cycle,
                        port->is_output ? ": the model writes a word that the RTL does not"
                                        : ": the model reads a word that the RTL does not");
    else if (port->is_output)
        compare_word(shadow, port, entry, word, *last);
    while (!entry || shadow->rtl->top->failed)
        pause_model(shadow, where);

    replay_of(shadow, port)->index++;
    if (!port->is_output) {
        hw_copy(word, entry->value, port->size);
        *last = entry->last;
        if (shadow->must_recapture && !is_try)
            recapture(shadow, where);
    }
    return true;
}

static void begin_run(Shadow *shadow, const unsigned char *inputs)
{
    HwInstance *instance = shadow->instance;
    shadow->is_marked =
        instance->free_running && !instance->master_count && hw_mark_shadow(instance);
    if (shadow->is_marked)
        hw_mark_keep_inputs(instance, inputs);
    hw_registers_capture(&instance->registers, inputs);
    shadow->run++;
    shadow->running = true;
    shadow->must_recapture = instance->free_running && instance->timed.has_inputs;
    for (Replay *port = shadow->ports; port < shadow->ports + instance->port_count; port++) {
        port->misses = 0;
        if (!instance->free_running)
            port->index = 0;
    }
}

static const char *describe_ending(Simulation *sim, bool exits, int status)
{
    return exits ? sim_format(sim, "exits with status %d", status) : "returns";
}

// Waits for the RTL to end this launch or firing, which it must do in the model's way.
static const LogEntry *await_end(Shadow *shadow, bool exits, int status)
{
    HwInstance *instance = shadow->instance;
    while (hw_log_is_empty(&shadow->ends)) {
        if (!instance->free_running)
            check_no_extra_transfers(shadow, HW_NEVER);
        pause_model(shadow, NULL);
    }
    const LogEntry *end = hw_log_take(&shadow->ends);
    if (!instance->free_running)
        check_no_extra_transfers(shadow, end->cycle);
    bool rtl_exits = shadow->exit_run == shadow->ends.removed;
    if (exits != rtl_exits || (exits && status != shadow->exit_status)) {
        Simulation *sim = instance->sim;
        hw_shadow_mismatch(shadow, instance->name, end->cycle,
                           sim_format(sim, "the model %s, and the RTL %s",
                                      describe_ending(sim, exits, status),
                                      describe_ending(sim, rtl_exits, shadow->exit_status)));
    }
    return end;
}

static void replay_exit(HwInstance *instance, int status)
{
    Shadow *shadow = ((RtlInstance *)instance->level_state)->shadow;
    await_end(shadow, true, status);
    instance->world->compared++;
    shadow->running = false;
    hw_instance_end_run(instance, status);
    for (;;)
        pause_model(shadow, NULL);
}

static void end_run(Shadow *shadow)
{
    HwInstance *instance = shadow->instance;
    const LogEntry *end = await_end(shadow, false, 0);
    if (instance->opaque)
        hw_registers_publish(&instance->registers, end->cycle);
    else
        compare_outputs(shadow, end);
    shadow->running = instance->mark.has_copy = false;
}

static uint64_t words_replayed(const Shadow *shadow)
{
    uint64_t words = 0;
    for (size_t i = 0; i < shadow->instance->port_count; i++)
        words += shadow->ports[i].index;
    return words;
}

// Foreign RTL does not show its firings, so the words alone pace the model.
static void follow_words(Shadow *shadow)
{
    for (;;) {
        uint64_t words = words_replayed(shadow);
        begin_run(shadow, shadow->instance->registers.inputs.bytes);
        hw_model_call(shadow->instance);
        if (words_replayed(shadow) == words)
            pause_model(shadow, NULL);
    }
}

static void follow(Simulation *sim, void *arg)
{
    (void)sim;
    Shadow *shadow = arg;
    if (shadow->instance->free_running)
        hw_mark_watch_waits(shadow->instance);
    if (shadow->instance->opaque && shadow->instance->free_running)
        follow_words(shadow);
    for (;;) {
        while (hw_log_is_empty(&shadow->begins) || shadow->rtl->top->failed)
            pause_model(shadow, NULL);
        begin_run(shadow, hw_log_take(&shadow->begins)->value);
        hw_model_call(shadow->instance);
        end_run(shadow);
    }
}

void hw_shadow_conclude(Shadow *shadow)
{
    const HwInstance *instance = shadow->instance;
    const HwPort *port = shadow->waits_on;
    if (!instance->dozing && !sim_failed(instance->sim)) // cut short at the end of a clean run
        return;
    if (shadow->waits_on_master) {
        hw_rtl_fail(shadow->rtl, sim_clock_cycle(instance->clock), "hang in",
                    "%s, %s %" PRIu64 ": the model uses %s, and the RTL never does", instance->name,
                    run_noun(shadow), shadow->run, shadow->waits_on_master->link.obj.name);
        return;
    }
    if (!port) {
        if (shadow->running && !instance->free_running)
            hw_rtl_fail(shadow->rtl, sim_clock_cycle(instance->clock), "hang in",
                        "%s: the model has finished launch %" PRIu64
                        ", and the RTL never raises ap_done",
                        instance->name, shadow->run);
        return;
    }
    // A younger iteration may rightly be ahead of the model, but no port may be left behind.
    const AxiStream *stream = &shadow->rtl->streams[port - instance->ports];
    bool able = port->is_output ? !stream->offered : stream->offered;
    if (able && !port->polled && !hw_axi_streams_blocked(shadow->rtl))
        hw_rtl_fail(
            shadow->rtl, sim_clock_cycle(instance->clock), "hang in",
            "%s, %s %" PRIu64 ": the model %s index %" PRIu64 " of %s, and the RTL never does",
            instance->name, run_noun(shadow), shadow->run, port->is_output ? "writes" : "reads",
            replay_of(shadow, port)->index, port->name);
}

Shadow *hw_shadow_new(RtlInstance *rtl)
{
    HwInstance *instance = rtl->instance;
    Simulation *sim = instance->sim;
    Shadow *shadow = sim_alloc(sim, sizeof *shadow);
    Replay *ports = sim_alloc(sim, instance->port_count * sizeof *ports);
    if (!shadow || !ports)
        return NULL;
    *shadow = (Shadow){
        .rtl = rtl,
        .instance = instance,
        .begins = hw_log_new(sim, instance->registers.inputs.size),
        .recaptures = hw_log_new(sim, instance->registers.inputs.size),
        .ends = hw_log_new(sim, instance->registers.outputs.size),
        .ports = ports,
        .masters = hw_shadow_masters_new(shadow, rtl),
    };
    for (size_t i = 0; i < instance->port_count; i++) {
        ports[i].log = hw_log_new(sim, instance->ports[i].size);
        instance->ports[i].checked = true;
    }
    instance->replay = replay;
    return shadow;
}

void hw_shadow_start(Shadow *shadow)
{
    HwInstance *instance = shadow->instance;
    Simulation *sim = instance->sim;
    char *name = sim_format(sim, "model of %s", instance->name);
    SimProcessOptions options = {.daemon = true, .priority = HW_PRIORITY_SHADOW};
    shadow->process = name ? sim_spawn_with(sim, name, follow, shadow, options) : NULL;
    sim_dealloc(name);
    if (shadow->process) {
        instance->kernel_process = shadow->process;
        shadow->process->resumable.needs_no_point = true;
    }
    if (shadow->rtl->exit_status)
        instance->replay_exit = replay_exit;
}

void hw_shadow_stop(Shadow *shadow)
{
    const HwInstance *instance = shadow->instance;
    if (shadow->process)
        sim__process_kill(shadow->process);
    shadow->process = NULL;
    shadow->running = false;
    shadow->waits_on = NULL;
    shadow->waits_on_master = NULL;
    hw_log_clear(&shadow->begins);
    hw_log_clear(&shadow->recaptures);
    hw_log_clear(&shadow->ends);
    for (Replay *port = shadow->ports; port < shadow->ports + instance->port_count; port++) {
        hw_log_clear(&port->log);
        port->index = 0;
    }
    hw_shadow_masters_clear(shadow->masters, instance->master_count);
}
