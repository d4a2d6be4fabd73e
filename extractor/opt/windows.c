// Sliding windows. Loads a constant apart that move at one stride read the same words in different
// iterations. One load at the leading address feeds a delay line, and the others become its taps. A
// long gap between taps, as between the rows of a stencil, is a RAM.
//
// The line follows its own position. While that is short of the leading address, as at the start or
// after the end of a row, the iteration does nothing but move the line on, and is then repeated. So
// the result is right however the addresses really move, and the stride only decides whether it
// pays.
//
//     y[i] = x[i] + x[i + 1] + x[i + 2]   ->   w = x[at++]; if (ready) y[i++] = w2 + w1 + w; w2 =
//     w1; w1 = w
#include "opt/loops.h"

typedef struct {
    const Op *op; // old
    int64_t back; // iterations behind the lead
} Member;

typedef struct {
    Memory *memory;
    GArray *members; // the lead first
    int64_t stride;
    unsigned span;
    bool is_written;
    // While the loop is rebuilt.
    Op **taps; // by `back`; NULL inside a RAM
    Op *ready;
    Variable *position, *primed, **registers;
    Variable *clock; // counts shifts, to address the RAMs
    GArray *lines;
} Window;

typedef struct {
    Memory *ram;
    unsigned from; // the tap that feeds it
} Line;

typedef struct {
    const Window **window_of; // by old id
    int64_t *back_of;
    Op *active;
} Rebuild;

static void window_free(void *data)
{
    Window *window = data;
    g_array_unref(window->members);
    g_array_unref(window->lines);
    g_free(window->taps);
    g_free(window->registers);
    g_free(window);
}

// After a jump, a line that takes stores starts this much early, so that those on their way to the
// RAM have arrived before it loads a word that it needs.
enum { SETTLING = 8 };

// The iterations that it takes to fill.
static unsigned run_up(const Region *loop, const Window *window)
{
    return window->span + (window->is_written && loop->loop.flattened ? SETTLING : 0);
}

static Member *member(const GArray *members, unsigned index)
{
    return &g_array_index(members, Member, index);
}

static int by_back(const void *left, const void *right)
{
    int64_t a = ((const Member *)left)->back, b = ((const Member *)right)->back;
    return (a > b) - (a < b);
}

static void add_window(GPtrArray *found, const Member *members, unsigned count, int64_t stride)
{
    int64_t span = members[count - 1].back - members[0].back;
    Memory *memory = members[0].op->memory;
    bool reloads = false;
    for (unsigned i = 0; i < count; i++)
        reloads |= members[i].op->kind == OP_LOAD && members[i].back > members[0].back;
    if (!reloads || (uint64_t)((span + SETTLING) * ABS(stride)) >> memory->address_bits)
        return;
    Window *window = g_new(Window, 1);
    *window = (Window){memory, g_array_new(false, false, sizeof(Member)), stride, (unsigned)span,
                       .lines = g_array_new(false, false, sizeof(Line))};
    for (unsigned i = 0; i < count; i++) {
        g_array_append_val(window->members,
                           ((Member){members[i].op, members[i].back - members[0].back}));
        window->is_written |= members[i].op->kind == OP_STORE;
    }
    g_ptr_array_add(found, window);
}

// Moves the accesses that keep step with the first out of `accesses`.
static GArray *take_family(GPtrArray *accesses, const Windows *windows, bool must_be_exact,
                           int64_t *stride)
{
    GArray *family = g_array_new(false, false, sizeof(Member));
    const Op *first = g_ptr_array_steal_index(accesses, 0);
    Affine form = affine_of(first->args[0]);
    unsigned bits = first->memory->address_bits,
             exact_bits = affine_stride(windows->steps, &form, stride);
    if (!exact_bits || !*stride || form.bits < bits || (must_be_exact && exact_bits < bits))
        return family;
    g_array_append_val(family, ((Member){first, 0}));
    for (unsigned i = 0; i < accesses->len;) {
        const Op *op = accesses->pdata[i];
        Affine other = affine_of(op->args[0]);
        int64_t offset;
        if (!affine_offset(&form, &other, bits, &offset) || offset % *stride) {
            i++;
            continue;
        }
        g_array_append_val(family, ((Member){op, offset / *stride}));
        g_ptr_array_remove_index(accesses, i);
    }
    g_array_sort(family, by_back);
    return family;
}

// A store updates its tap, which is enough only if the line sees every access of the RAM.
static void find_windows(const Region *loop, const Memory *memory, const Windows *windows,
                         GPtrArray *found)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    bool is_written = false;
    FOR_EACH (Op, op, loop->ops) {
        if (!op_is_access(op) || op->memory != memory)
            continue;
        if (op->kind == OP_STORE && op->args[2]->width > 1)
            return;
        is_written |= op->kind == OP_STORE;
        g_ptr_array_add(accesses, op);
    }
    unsigned total = accesses->len;
    while (accesses->len > 1) {
        int64_t stride;
        g_autoptr(GArray) family = take_family(accesses, windows, !loop->loop.flattened, &stride);
        for (unsigned start = 0, end = 1; end <= family->len; end++) {
            if (end < family->len &&
                member(family, end)->back - member(family, end - 1)->back <= windows->max_gap)
                continue;
            if (!is_written || end - start == total)
                add_window(found, member(family, start), end - start, stride);
            start = end;
        }
    }
}

// Repeated iterations hide the strides from later analysis, but only ever put accesses further
// apart.
static void keep_distances(Region *loop, const GPtrArray *windows)
{
    g_autoptr(Steps) steps = steps_new(loop);
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    FOR_EACH (Op, op, loop->ops)
        if (op_is_access(op))
            g_ptr_array_add(accesses, op);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    // But a window's load has moved.
    FOR_EACH (Window, window, windows)
        g_hash_table_add(done, window->memory);
    FOR_EACH (Op, first, accesses) {
        if (first->kind != OP_STORE || !g_hash_table_add(done, first->memory))
            continue;
        unsigned least[HAZARD_WAW + 1] = {FAR_APART, FAR_APART, FAR_APART, FAR_APART, FAR_APART};
        FOR_EACH (Op, older, accesses) {
            Affine from = affine_of(older->args[0]);
            FOR_EACH (Op, younger, accesses) {
                if (older->memory != first->memory || younger->memory != first->memory ||
                    older == younger)
                    continue;
                Affine to = affine_of(younger->args[0]);
                unsigned *known = &least[hazard_between(older, younger)];
                *known = MIN(*known, affine_distance(steps, &from, &to));
            }
        }
        for (unsigned hazard = HAZARD_RAW; hazard <= HAZARD_WAW; hazard *= 2)
            g_array_append_val(loop->independences,
                               ((Independence){first->memory, hazard, least[hazard] - 1, false}));
    }
}

static Variable *window_variable(Builder *b, const Window *window, const char *part, unsigned width)
{
    g_autofree char *name = g_strdup_printf("%s_%s", window->memory->name, part);
    return variable_new(b->design, name, width);
}

// Any address has only pure operands, since its stride is known.
static Op *copy_early(Rewriter *rewriter, const Op *old)
{
    for (unsigned i = 0; i < old->arg_count && !rewritten(rewriter, old); i++)
        copy_early(rewriter, old->args[i]);
    if (!rewritten(rewriter, old))
        rewriter->new_of[old->id] = rewriter_copy(rewriter, old);
    return rewritten(rewriter, old);
}

// A circular buffer, read `gap` shifts behind where it is written.
static Op *read_line(Builder *b, Window *window, unsigned from, unsigned gap, Op *clock)
{
    enum { SLACK = 8 }; // iterations between a read and the write that replaces its word
    g_autofree char *name = g_strdup_printf("%s_line", window->memory->name);
    Memory *ram = memory_new(b->design, name, window->memory->word_bytes,
                             UINT64_C(1) << index_bits(gap + SLACK));
    g_array_append_val(window->lines, ((Line){ram, from}));
    g_array_append_val(b->region->independences, ((Independence){ram, HAZARD_RAW, gap - 1, true}));
    g_array_append_val(b->region->independences,
                       ((Independence){ram, HAZARD_WAR, (unsigned)ram->words - gap - 1, true}));
    Op *address = build_with_int(b, OP_SUB, build_resize(b, clock, ram->address_bits, false), gap);
    return build_load(b, ram, address, NULL);
}

static void open_window(Rewriter *rewriter, Window *window, GPtrArray *cleared)
{
    Builder *b = &rewriter->builder;
    const Op *lead = member(window->members, 0)->op;
    b->pos = lead->pos;
    window->position = window_variable(b, window, "position", window->memory->address_bits);
    window->primed = window_variable(b, window, "primed", 1);
    g_ptr_array_add(cleared, window->primed);
    Op *position = build_get(b, window->position);
    Op *arrived = build_binary(b, OP_EQ, position, copy_early(rewriter, lead->args[0]));
    window->ready = build_both(b, arrived, build_get(b, window->primed));
    window->taps = g_new0(Op *, window->span + 1);
    window->registers = g_new0(Variable *, window->span + 1);
    window->taps[0] = build_load(b, window->memory, position, NULL);
    for (unsigned i = 1; i < window->members->len; i++) {
        unsigned from = (unsigned)member(window->members, i - 1)->back,
                 to = (unsigned)member(window->members, i)->back;
        if (to - from > MAX_REGISTER_GAP) {
            if (!window->clock) {
                window->clock = window_variable(b, window, "shifts",
                                                index_bits(2 * (uint64_t)window->span + 16));
                g_ptr_array_add(cleared, window->clock);
            }
            window->taps[to] = read_line(b, window, from, to - from, build_get(b, window->clock));
            continue;
        }
        for (unsigned back = from + 1; back <= to; back++) {
            window->registers[back] =
                window_variable(b, window, "window", memory_width(window->memory));
            window->taps[back] = build_get(b, window->registers[back]);
        }
    }
}

static void shift_window(Rewriter *rewriter, const Window *window, Op *active)
{
    Builder *b = &rewriter->builder;
    b->pos = member(window->members, 0)->op->pos;
    // A window that is ready waits for the others.
    Op *moves = build_either(b, active, build_not(b, window->ready));
    for (unsigned back = 1; back <= window->span; back++)
        if (window->registers[back])
            build_set(b, window->registers[back], window->taps[back - 1], moves);
    if (window->clock)
        build_set(b, window->clock, build_with_int(b, OP_ADD, build_get(b, window->clock), 1),
                  moves);
    for (unsigned i = 0; i < window->lines->len; i++) {
        const Line *line = &g_array_index(window->lines, Line, i);
        build_store(b, line->ram,
                    build_resize(b, build_get(b, window->clock), line->ram->address_bits, false),
                    window->taps[line->from], NULL, moves);
    }
    Op *lead = rewritten(rewriter, member(window->members, 0)->op->args[0]);
    Op *position = build_get(b, window->position), *primed = build_get(b, window->primed);
    Op *next = build_with_int(b, OP_ADD, position, window->stride);
    int64_t reach = run_up(b->region, window) * window->stride;
    Op *start = build_with_int(b, OP_SUB, lead, reach);
    build_set(b, window->position, build_select(b, primed, next, start), moves);
    // Only a flattened loop can jump; if the lead is out of reach, the line starts again.
    Op *lost = build_int(b, 1, 0);
    if (b->region->loop.flattened) {
        Op *ahead = window->stride > 0 ? build_binary(b, OP_SUB, lead, position)
                                       : build_binary(b, OP_SUB, position, lead);
        lost = build_both(b, primed,
                          build_binary(b, OP_ULT, build_int(b, lead->width, ABS(reach)), ahead));
    }
    build_set(b, window->primed, build_not(b, lost), NULL);
}

static Op *use_taps(Rewriter *rewriter, const Op *old, void *context)
{
    const Rebuild *rebuild = context;
    Builder *b = &rewriter->builder;
    const Window *window = rebuild->window_of[old->id];
    Op **tap = window ? &window->taps[rebuild->back_of[old->id]] : NULL;
    if (tap && old->kind == OP_LOAD)
        return *tap;
    if (tap)
        *tap = build_select(b, build_both(b, rebuild->active, rewritten(rewriter, old->guard)),
                            rewritten(rewriter, old->args[1]), *tap);
    return op_has(old, TRAIT_EFFECT) ? rewriter_copy_under(rewriter, old, rebuild->active)
                                     : rewriter_copy(rewriter, old);
}

static void count_bubbles(const Region *loop, const Window *window, Windows *windows)
{
    unsigned per_row = run_up(loop, window) + 2;
    // With line buffers, only the end of each row is skipped.
    for (unsigned i = window->members->len; i-- > 1;)
        if (member(window->members, i)->back - member(window->members, i - 1)->back >
            MAX_REGISTER_GAP)
            per_row =
                (unsigned)MAX(member(window->members, i)->back - (int64_t)windows->row_length, 0);
    windows->bubbles_on_entry = MAX(windows->bubbles_on_entry, run_up(loop, window) + 1);
    windows->bubbles_per_row = MAX(windows->bubbles_per_row, loop->loop.flattened ? per_row : 0);
}

bool add_windows(Design *design, Region *loop, Windows *windows, GPtrArray *cleared)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(window_free);
    FOR_EACH (Memory, memory, design->memories)
        find_windows(loop, memory, windows, found);
    if (!found->len)
        return false;
    keep_distances(loop, found);
    g_autofree const Window **window_of = g_new0(const Window *, loop->ops->len);
    g_autofree int64_t *back_of = g_new0(int64_t, loop->ops->len);
    Rebuild rebuild = {window_of, back_of, NULL};
    Rewriter rewriter;
    rewriter_start(&rewriter, design, loop);
    Builder *b = &rewriter.builder;
    FOR_EACH (Window, window, found) {
        count_bubbles(loop, window, windows);
        open_window(&rewriter, window, cleared);
        rebuild.active = build_both(b, rebuild.active, window->ready);
        for (unsigned i = 0; i < window->members->len; i++) {
            window_of[member(window->members, i)->op->id] = window;
            back_of[member(window->members, i)->op->id] = member(window->members, i)->back;
        }
        // The one load is ahead of every store, until addresses wrap round or jump.
        uint64_t lap =
            (UINT64_C(1) << window->memory->address_bits) / (uint64_t)ABS(window->stride) -
            window->span;
        g_array_append_val(
            loop->independences,
            ((Independence){window->memory, HAZARD_RAW,
                            (unsigned)MIN(lap - 1, loop->loop.flattened ? SETTLING : FAR_APART),
                            false}));
    }
    rewriter_run(&rewriter, use_taps, &rebuild);
    FOR_EACH (Window, window, found)
        shift_window(&rewriter, window, rebuild.active);
    build_goto(b, design->regions->pdata[loop->id], build_not(b, rebuild.active));
    rewriter_finish(&rewriter);
    return true;
}
