#include "hw/checkpoint.h"
#include "hw/world.h"

// Unless a checkpoint is expected, a large state is copied no more than these allow.
enum { BYTES_PER_FIRING = 256, MOST_DEBT = 16 << 20 };

size_t hw_instance_state_size(const HwInstance *instance)
{
    return instance->level_kind == HW_LEVEL_TIMED ? instance->design->timed->state_size
                                                  : instance->type->size;
}

// A component's base is no state.
static size_t first_byte(const HwInstance *instance)
{
    return instance->level_kind == HW_LEVEL_TIMED ? 0 : sizeof(HwComponent);
}

// ---- Marking ----

static bool can_afford(HwInstance *instance)
{
    HwMark *mark = &instance->mark;
    int64_t size = (int64_t)(hw_instance_state_size(instance) - first_byte(instance));
    if (size <= BYTES_PER_FIRING || instance->sim->checkpoints.expected)
        return true;
    bool affords = mark->debt < MOST_DEBT;
    mark->debt += (affords ? size : 0) - BYTES_PER_FIRING;
    return affords;
}

bool hw_timed_should_mark(HwTimed *timed)
{
    HwInstance *instance = hw_instance_of(timed);
    if (timed->wants_mark || (!instance->port_count && instance->sim->checkpoints.expected))
        return true;
    for (HwPort *port = instance->ports; port < instance->ports + instance->port_count; port++)
        if (!hw_port_settled(port))
            return can_afford(instance);
    return false;
}

static void note_mark(HwInstance *instance, uint64_t cycle, HwMarkKind kind)
{
    HwMark *mark = &instance->mark;
    mark->kind = kind;
    mark->cycle = cycle;
    mark->words = hw_instance_words(instance);
    mark->ends = instance->timed.ends;
    mark->accesses = instance->accesses;
    mark->has_copy = mark->has_inputs = mark->awaits_capture = false;
    mark->since = (HwSinceMark){.ends = mark->ends};
}

static void copy_state(HwInstance *instance)
{
    HwMark *mark = &instance->mark;
    size_t first = first_byte(instance), size = hw_instance_state_size(instance);
    if (UNLIKELY(!mark->copy) && !(mark->copy = sim_alloc(instance->sim, size)))
        return;
    memcpy(mark->copy + first, (const char *)instance->timed.state + first, size - first);
    mark->has_copy = mark->awaits_capture = true;
}

void hw_mark_reset(HwInstance *instance, uint64_t cycle)
{
    instance->mark.kind = HW_MARK_RESET;
    instance->mark.cycle = cycle;
    instance->mark.has_copy = instance->mark.has_inputs = instance->mark.replays_inputs = false;
    instance->mark.words = instance->ports ? hw_instance_words(instance) : 0;
    instance->mark.seen_begins = instance->timed.begins;
    instance->timed.resumes = false;
    instance->timed.light_mark = HW_MARK_NONE;
}

void hw_timed_mark_with_copy(HwTimed *timed, uint64_t cycle, HwMarkKind kind)
{
    HwInstance *instance = hw_instance_of(timed);
    note_mark(instance, cycle, kind);
    timed->light_mark = HW_MARK_NONE;
    copy_state(instance);
    if (!UNLIKELY(timed->wants_mark))
        return;
    bool is_draining = sim_draining(instance->sim);
    timed->wants_mark = is_draining || (kind != HW_MARK_FIRING && instance->mark.is_idling);
    if (is_draining) // so that it is seen here
        hw_timed_catch_up(timed, cycle);
}

bool hw_mark_shadow(HwInstance *instance)
{
    note_mark(instance, 0, HW_MARK_FIRING);
    if (can_afford(instance))
        copy_state(instance);
    return instance->mark.has_copy;
}

// The handles at either end of the struct never change.
bool hw_mark_prepare_quick(HwInstance *instance)
{
    enum { MOST_BYTES = 96 };
    const HwType *type = instance->type;
    size_t first = sizeof(HwComponent), end = type->size;
    for (size_t before = 0; before != end - first;) {
        before = end - first;
        for (const HwEntry *entry = type->entries; entry < type->entries + type->entry_count;
             entry++) {
            if (entry->kind >= HW_ENTRY_STREAM_IN && entry->offset == first && first < end)
                first += entry->size;
            else if (entry->kind >= HW_ENTRY_STREAM_IN && entry->offset + entry->size == end &&
                     first < end)
                end = entry->offset;
        }
    }
    HwMark *mark = &instance->mark;
    if (end - first > MOST_BYTES)
        return false;
    mark->first_word = first / sizeof(uint64_t);
    mark->end_word = end / sizeof(uint64_t);
    note_mark(instance, instance->cycle, HW_MARK_FIRING);
    copy_state(instance);
    return mark->has_copy;
}

static unsigned char *room_for_inputs(HwInstance *instance)
{
    HwMark *mark = &instance->mark;
    if (!mark->inputs)
        mark->inputs = sim_alloc(instance->sim, instance->registers.inputs.size);
    return mark->inputs;
}

void hw_mark_keep_inputs(HwInstance *instance, const unsigned char *packed)
{
    HwMark *mark = &instance->mark;
    mark->awaits_capture = false;
    mark->has_inputs = room_for_inputs(instance);
    if (mark->has_inputs)
        memmove(mark->inputs, packed, instance->registers.inputs.size);
}

// ---- Since the mark ----

// The host may have written a window since.
static void refresh_windows(const HwInstance *instance, unsigned char *copy)
{
    const HwRegisterFile *file = &instance->registers;
    const unsigned char *live = instance->timed.state;
    for (const HwField *field = file->fields; field < file->fields + file->count; field++)
        if (field->is_window && instance->mark.accesses != instance->accesses)
            memcpy(copy + (field->kernel_side - live), field->kernel_side, field->map.size);
}

// A quick mark leaves this to be cleared when it is needed.
static HwSinceMark *since_mark(HwMark *mark)
{
    if (mark->since.ends != mark->ends)
        mark->since = (HwSinceMark){.ends = mark->ends};
    return &mark->since;
}

bool hw_mark_is_overwritten(HwInstance *instance)
{
    HwMark *mark = &instance->mark;
    if (!mark->has_copy)
        return false;
    if (since_mark(mark)->is_written || !mark->has_left)
        return mark->since.is_written;
    size_t first = sizeof(HwComponent);
    refresh_windows(instance, mark->as_left);
    return memcmp(mark->as_left + first, instance->component + 1, instance->type->size - first) !=
           0;
}

// Only with the struct as the kernel left it can others' writes be told from its own.
static void on_switch(void *arg, bool is_leaving)
{
    HwInstance *instance = arg;
    HwMark *mark = &instance->mark;
    if (!is_leaving) {
        since_mark(mark)->is_written = hw_mark_is_overwritten(instance);
        mark->has_left = false;
        return;
    }
    bool is_spent =
        instance->level_kind == HW_LEVEL_MODEL && mark->words != hw_instance_words(instance);
    if (!mark->as_left && mark->has_copy)
        mark->as_left = sim_alloc(instance->sim, instance->type->size);
    mark->has_left = mark->as_left && mark->has_copy && !is_spent;
    if (mark->has_left)
        memcpy(mark->as_left, instance->component, instance->type->size);
}

static bool is_repeat(void *arg)
{
    HwMark *mark = &((HwInstance *)arg)->mark;
    since_mark(mark)->counted++;
    if (!mark->repeats)
        return false;
    mark->repeats--;
    return true;
}

void hw_mark_watch_waits(HwInstance *instance)
{
    static const Rewind rewind = {on_switch, is_repeat};
    instance->mark.has_left = false;
    sim__may_be_rewound(instance->sim, &rewind, instance);
}

// ---- Going back ----

bool hw_firings_hold_no_words(HwInstance *instance)
{
    HwMark *mark = &instance->mark;
    uint64_t words = hw_instance_words(instance) + 1; // 0 stands for "not seen"
    if (words != mark->seen_words) {
        mark->seen_words = words;
        mark->seen_begins = instance->timed.begins;
    }
    return instance->timed.ends >= mark->seen_begins + 2;
}

const char *hw_mark_obstacle(HwInstance *instance)
{
    const HwMark *mark = &instance->mark;
    HwTimed *timed = &instance->timed;
    if (!instance->free_running)
        return mark->kind == HW_MARK_NONE ? HW_IN_LAUNCH : NULL;
    if (timed->light_mark)
        note_mark(instance, timed->light_cycle, timed->light_mark);
    bool has_moved = mark->words != hw_instance_words(instance);
    if (mark->kind == HW_MARK_RESET && !has_moved && timed->begins == mark->seen_begins)
        return NULL;
    bool is_recent = (mark->has_copy || timed->light_mark) && !has_moved &&
                     (timed->ends == mark->ends || instance->dozing);
    if (mark->kind > HW_MARK_RESET && is_recent &&
        (mark->kind != HW_MARK_IN_FLIGHT || instance->dozing ||
         hw_firings_hold_no_words(instance))) {
        bool is_lost = instance->level_kind == HW_LEVEL_MODEL && hw_mark_is_overwritten(instance);
        timed->wants_mark |= is_lost;
        return is_lost ? HW_WRITTEN_IN_FIRING : NULL;
    }
    timed->wants_mark = true;
    return mark->debt < MOST_DEBT ? HW_IN_FIRING
                                  : HW_IN_FIRING ", or began to wait before a checkpoint was "
                                                 "expected (see sim_expect_checkpoints)";
}

void hw_mark_recall(const HwInstance *instance, unsigned char *to)
{
    const HwMark *mark = &instance->mark;
    const unsigned char *live = instance->timed.state;
    size_t first = first_byte(instance);
    if (mark->has_copy)
        refresh_windows(instance, mark->copy);
    memmove(to + first, (mark->has_copy ? mark->copy : live) + first,
            hw_instance_state_size(instance) - first);
}

uint64_t hw_instance_wake_cycle(const HwInstance *instance)
{
    const QueueEntry *entry = &instance->process->entry;
    bool is_due = queue_holds(entry) && entry->time == sim_now(instance->sim);
    return is_due ? sim_clock_cycle_from(instance->clock, entry->time)
                  : sim_clock_cycle(instance->clock) + 1;
}

void hw_mark_checkpoint(HwInstance *instance, SimArchive *archive)
{
    HwMark *mark = &instance->mark;
    bool is_reset = mark->kind == HW_MARK_RESET;
    uint64_t cycle = mark->cycle;
    if (instance->dozing) // it only repeats itself, so it may as well go on from about now
        cycle += hw_rest_skipped(instance->rest.previous, hw_instance_wake_cycle(instance),
                                 instance->rest.period);
    SIM_ARCHIVE_AS(archive, "is_reset", is_reset);
    hw_archive_cycle(archive, "cycle", &cycle);
    bool has_inputs = sim_archive_enter(archive, "captured", mark->has_inputs);
    if (has_inputs) {
        if (room_for_inputs(instance))
            sim_archive_bytes(archive, "inputs", mark->inputs, instance->registers.inputs.size);
        sim_archive_leave(archive);
    }
    if (!sim_archive_loading(archive))
        return;
    instance->cycle = instance->timed.first_cycle = mark->cycle = cycle;
    instance->timed.resumes = !is_reset;
    mark->kind = is_reset ? HW_MARK_RESET : HW_MARK_NONE;
    mark->words = hw_instance_words(instance);
    mark->replays_inputs = has_inputs && mark->inputs;
}

void hw_mark_checkpoint_repeats(HwInstance *instance, SimArchive *archive)
{
    HwMark *mark = &instance->mark;
    uint64_t repeats = mark->repeats + (mark->has_copy ? since_mark(mark)->counted : 0);
    SIM_ARCHIVE_AS(archive, "repeats", repeats);
    bool runs_c = instance->level_kind == HW_LEVEL_MODEL ||
                  (instance->level_kind == HW_LEVEL_RTL && instance->world->settings.cosim);
    if (sim_archive_loading(archive) && runs_c)
        mark->repeats = repeats;
}
