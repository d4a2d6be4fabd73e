// Reads and writes a Verilated model's registers in place, which needs no hardware for the purpose.
// A register that Verilator has dropped can make no difference, and is passed over.
#include "cosim/rtl_state.h"

#include "cosim/axi_stream.h"
#include "hw/checkpoint.h"
#include "hw/composite.h"
#include "hw/wire.h"

#include <stdarg.h>
#include <stdlib.h>

enum { LONGEST_NAME = 512 };

typedef struct {
    unsigned char *words; // NULL if there is no such register
    size_t word_bytes, count;
    unsigned bits;
} Signal;

// ---- Finding registers ----

const HwStateMap *hw_rtl_state_map(const RtlInstance *rtl)
{
    const HwRtl *model = rtl->top->model.rtl;
    return model->is_foreign || !model->variable_count ? NULL : rtl->instance->design->state;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const HwRtlVariable *)a)->name, ((const HwRtlVariable *)b)->name);
}

static const HwMemberPins *member_of(const RtlInstance *rtl)
{
    const HwComposite *unit = rtl->instance->unit;
    return unit ? &unit->design->members[rtl->instance->number - unit->first->number] : NULL;
}

// `scope` is an instance in the top module, or NULL for that itself.
static Signal find(RtlTop *top, const char *scope, const char *name)
{
    const HwRtl *model = top->model.rtl;
    size_t size = model->variable_count * sizeof(HwRtlVariable);
    if (!top->variables && (top->variables = sim_alloc(top->first->instance->sim, size)))
        qsort(memcpy(top->variables, model->variables, size), model->variable_count,
              sizeof(HwRtlVariable), by_name);
    char path[LONGEST_NAME];
    snprintf(path, sizeof path, "%s%s%s", scope ? scope : "", scope ? "." : "", name);
    const HwRtlVariable *found = top->variables
                                     ? bsearch(&(HwRtlVariable){.name = path}, top->variables,
                                               model->variable_count, sizeof *found, by_name)
                                     : NULL;
    if (!found)
        return (Signal){0};
    size_t word_bytes = hw_rtl_word_bytes(found->bits);
    return (Signal){(unsigned char *)model->storage(top->model.model) + found->offset, word_bytes,
                    found->size / word_bytes, found->bits};
}

static Signal find_own(const RtlInstance *rtl, const char *name)
{
    return find(rtl->top, rtl->instance->unit ? member_of(rtl)->instance : NULL, name);
}

SIM_PRINTF(2) static Signal find_role(const RtlInstance *rtl, const char *format, ...)
{
    char role[LONGEST_NAME];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(role, sizeof role, format, arguments);
    va_end(arguments);
    for (const HwSignalRole *known = hw_rtl_state_map(rtl)->signals; known->role; known++)
        if (strcmp(known->role, role) == 0)
            return find_own(rtl, known->signal);
    return (Signal){0};
}

static bool top_bit(Signal signal)
{
    return signal.words && signal.words[(signal.bits - 1) / 8] >> (signal.bits - 1) % 8 & 1;
}

static void set_number(Signal signal, uint64_t number)
{
    if (signal.words)
        hw_pin_write(&(HwPin){.value = signal.words, .bits = signal.bits}, &number, sizeof number);
}

bool hw_rtl_has_set(const RtlInstance *rtl, const char *role)
{
    for (const HwSignalRole *known = hw_rtl_state_map(rtl)->signals; known->role; known++)
        if (strcmp(known->role, role) == 0 && top_bit(find_own(rtl, known->signal)) &&
            (!known->condition || top_bit(find_own(rtl, known->condition))))
            return true;
    return false;
}

// The words of a register or a window follow each other as in C's memory.
static void move_bytes(Signal signal, unsigned char *bytes, size_t size, bool gathers)
{
    for (size_t word = 0, done = 0; word < signal.count && done < size; word++) {
        unsigned char *own = signal.words + word * signal.word_bytes;
        size_t part = size - done < signal.bits / 8 ? size - done : signal.bits / 8;
        memcpy(gathers ? bytes + done : own, gathers ? own : bytes + done, part);
        done += part;
    }
}

// ---- Out ----

void hw_rtl_gather(RtlInstance *rtl)
{
    HwInstance *instance = rtl->instance;
    const HwStateMap *map = hw_rtl_state_map(rtl);
    HwRegisterFile *file = &instance->registers;
    for (HwField *field = file->fields; field < file->fields + file->count; field++) {
        const char *name = field->entry->name;
        if (field->is_window || field->map.is_output)
            move_bytes(find_role(rtl, "value %s", name), field->bus_side, field->map.size, true);
        if (field->map.valid_offset)
            field->valid_read_at = file->publications - top_bit(find_role(rtl, "valid %s", name));
    }
    if (hw_rtl_has_set(rtl, "booting")) // the component still has what its RAMs are to get
        return;
    for (const HwStatePiece *piece = map->pieces; piece < map->pieces + map->piece_count; piece++) {
        Signal signal = find_own(rtl, piece->signal);
        if (signal.words)
            hw_piece_gather(piece, instance->component, signal.words, signal.word_bytes);
    }
}

// ---- In ----

static void scatter_control(const RtlInstance *rtl)
{
    HwInstance *instance = rtl->instance;
    const HwControl *control = &instance->control;
    instance->interrupt_pin = hw_control_line(control, instance->cycle - 1);
    set_number(find_role(rtl, "start"), control->start);
    set_number(find_role(rtl, "done"), control->done);
    set_number(find_role(rtl, "ready"), control->ready);
    set_number(find_role(rtl, "idle"), hw_control_is_idle(control, instance->cycle));
    set_number(find_role(rtl, "auto_restart"), control->auto_restart);
    set_number(find_role(rtl, "gie"), control->global_enable);
    set_number(find_role(rtl, "ier"), control->enabled);
    set_number(find_role(rtl, "isr"), control->raised);
    set_number(find_role(rtl, "interrupting"), instance->interrupt_pin);
}

static void scatter_fields(const RtlInstance *rtl)
{
    const HwRegisterFile *file = &rtl->instance->registers;
    for (const HwField *field = file->fields; field < file->fields + file->count; field++) {
        const char *name = field->entry->name;
        move_bytes(find_role(rtl, "value %s", name), field->bus_side, field->map.size, false);
        set_number(find_role(rtl, "valid %s", name), field->valid_read_at != file->publications);
        if (field->written)
            move_bytes(find_role(rtl, "written %s", name), field->written, field->map.size, false);
    }
}

// The level that saved it may have run ahead, and the real FIFO shows its words at once.
static void bring_forward(HwPort *port, uint64_t cycle)
{
    HwStream *ring = &port->ring;
    for (uint64_t slot = 0; slot <= ring->mask && slot < ring->count; slot++)
        if (ring->stamps[slot] >> 1 > cycle)
            ring->stamps[slot] = cycle << 1 | (ring->stamps[slot] & 1);
    ring->next = ring->next < cycle ? ring->next : cycle;
    port->peer->ring.next = port->peer->ring.next < cycle ? port->peer->ring.next : cycle;
}

static void scatter_fifo(const RtlInstance *rtl, const HwInnerFifo *fifo, HwPort *port)
{
    const HwStream *ring = &port->ring;
    uint64_t count = hw_port_backlog(port);
    Signal words = find(rtl->top, fifo->instance, "words");
    bring_forward(port, rtl->instance->cycle);
    for (uint64_t i = 0; i < count && i < words.count; i++) {
        uint64_t slot = (ring->count - count + i) & ring->mask, bit = 0;
        unsigned char *word = words.words + i * words.word_bytes, last = ring->stamps[slot] & 1;
        for (size_t k = 0; fifo->parts[k].bits; bit += fifo->parts[k++].bits) {
            bool is_last = fifo->parts[k].first_bit == 8 * port->size;
            hw_copy_bits(word, bit, is_last ? &last : ring->words + slot * port->size,
                         is_last ? 0 : fifo->parts[k].first_bit, fifo->parts[k].bits);
        }
    }
    set_number(find(rtl->top, fifo->instance, "count"), count);
    set_number(find(rtl->top, fifo->instance, "tail"), count % ring->depth);
    set_number(find(rtl->top, fifo->instance, "copied"), port->polled && count == ring->depth);
}

static void scatter_streams(const RtlInstance *rtl)
{
    const HwInstance *instance = rtl->instance;
    for (HwPort *port = instance->ports; port < instance->ports + instance->port_count; port++) {
        if (!port->is_output)
            continue;
        const char *name = port->design->name;
        for (const HwInnerFifo *fifo = port->is_inner && instance->unit ? member_of(rtl)->fifos
                                                                        : NULL;
             fifo && fifo->instance; fifo++)
            if (strcmp(fifo->port, name) == 0 && fifo->element == port->element)
                scatter_fifo(rtl, fifo, port);
        // The runtime has the word of a polled output, whose register then only has to wait.
        if (port->polled && hw_stream_ready(&port->ring, 0) > instance->cycle)
            set_number(find_role(rtl, "full %s %zu", name, port->element), true);
    }
}

static void scatter_member(const RtlInstance *rtl)
{
    const HwStateMap *map = hw_rtl_state_map(rtl);
    for (const HwStatePiece *piece = map->pieces; piece < map->pieces + map->piece_count; piece++) {
        Signal signal = find_own(rtl, piece->signal);
        if (signal.words)
            hw_piece_scatter(piece, rtl->instance->component, signal.words, signal.word_bytes);
    }
    scatter_control(rtl);
    scatter_fields(rtl);
    scatter_streams(rtl);
}

// Puts it where its boot would leave it. Running that would let other members run too.
static void skip_boot(const RtlInstance *rtl)
{
    for (const HwSignalRole *known = hw_rtl_state_map(rtl)->signals; known->role; known++) {
        if (strcmp(known->role, "booting") == 0 || strcmp(known->role, "cleared") == 0)
            set_number(find_own(rtl, known->signal), false);
        else if (strcmp(known->role, "first") == 0 || strcmp(known->role, "core idle") == 0)
            set_number(find_own(rtl, known->signal), true);
    }
}

void hw_rtl_scatter(RtlTop *top)
{
    for (RtlInstance *rtl = top->first; rtl; rtl = rtl->next) {
        skip_boot(rtl);
        scatter_member(rtl);
    }
    top->model.rtl->settle(top->model.model);
    hw_model_eval(&top->model);
    for (RtlInstance *rtl = top->first; rtl; rtl = rtl->next)
        hw_axi_streams_adopt_offers(rtl);
}
