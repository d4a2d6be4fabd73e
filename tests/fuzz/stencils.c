// Long, regular sweeps in one or two dimensions. Sliding windows, line buffers and flattening pay
// only in loops like these, so the irregular ones of statements.c seldom reach those passes.
#include "generator.h"

enum { MARGIN = 2 }; // taps reach this far, and the loops keep this far from the edges

typedef struct {
    unsigned rows, pitch, stride; // one row for a sweep in one dimension
    unsigned far;                 // a distant tap in one dimension, or 0
} Sweep;

static const Array *large_array(Generator *g, bool writable)
{
    for (unsigned tries = 0; tries < 8; tries++) {
        const Array *array = gen_array(g, writable);
        if (array && array->size == SWEEP_ELEMENTS)
            return array;
    }
    return &g->arrays[0];
}

static const char *tap(Generator *g, const Sweep *sweep, const Array *array)
{
    int across = (int)gen_below(g, 2 * MARGIN + 1) - MARGIN;
    int down = sweep->rows > 1 && gen_chance(g, 60) ? (int)gen_below(g, 3) - 1 : 0;
    across += gen_chance(g, 30) ? (int)sweep->far : 0;
    if (sweep->rows == 1)
        return gen_element_at(g, array, gen_text(g, "%u * col + %d", sweep->stride, across));
    if (array->columns == sweep->pitch)
        return gen_text(g, "%s[row + %d][col + %d]", array->name, down, across);
    return gen_element_at(g, array,
                          gen_text(g, "(row + %d) * %u + col + %d", down, sweep->pitch, across));
}

static const char *taps(Generator *g, const Sweep *sweep, const Array *array)
{
    const char *sum = tap(g, sweep, array);
    for (unsigned k = 1 + gen_below(g, 5); k > 0; k--) {
        const char *term = tap(g, sweep, gen_chance(g, 12) ? large_array(g, false) : array);
        if (gen_chance(g, 10))
            term = gen_text(g, "(col & 1 ? %s : %s)", term, gen_variable(g));
        sum = gen_text(g, "(%s %s %s)", sum, gen_operator(g), term);
    }
    return sum;
}

static void sweep_statement(Generator *g, const Sweep *sweep)
{
    const Array *target = large_array(g, true);
    const Array *source = gen_chance(g, 30) ? target : large_array(g, false);
    const char *value = taps(g, sweep, source);
    unsigned form = gen_below(g, 100);
    if (gen_chance(g, 20))
        gen_line(g, "if (%s & 1)", tap(g, sweep, source));
    if (form < 20)
        gen_line(g, "%s += %s;", gen_variable(g), value);
    else if (form < 30)
        gen_line(g, "%s += col;", gen_element_at(g, target, gen_text(g, "%s & 7", value)));
    else
        gen_line(g, "%s %s= %s;", tap(g, sweep, target), form < 45 ? "^" : "", value);
}

// Opens a loop of `name` over [first, end) or a part of that.
static void open_range(Generator *g, const char *name, unsigned first, unsigned end, bool in_rows)
{
    const char *low = gen_text(g, "%u", first), *high = gen_text(g, "%u", end);
    unsigned form = gen_below(g, 100);
    if (form < 20)
        high = gen_text(g, "%u - (int)(y %% %u)", end, MIN(end - first + 1, 16));
    else if (form < 28 && in_rows)
        high = gen_text(g, "%u - (%s & 15)", end, gen_element_at(g, large_array(g, false), "row"));
    else if (form < 36 && in_rows)
        low = gen_text(g, "%u + row", first);
    unsigned step = gen_chance(g, 12) ? 2 : 1;
    if (gen_chance(g, 20))
        gen_line(g, "for (int %s = %s - 1; %s >= %s; %s -= %u) {", name, high, name, low, name,
                 step);
    else
        gen_line(g, "for (int %s = %s; %s < %s; %s += %u) {", name, low, name, high, name, step);
}

static void row_statement(Generator *g)
{
    const char *element = gen_element_at(g, large_array(g, true), "row");
    if (gen_chance(g, 50))
        gen_line(g, "%s = %s;", gen_variable(g), element);
    else
        gen_line(g, "%s = %s;", element, gen_variable(g));
}

static void sweep_row(Generator *g, const Sweep *sweep)
{
    unsigned end = (sweep->pitch - MARGIN - sweep->far) / sweep->stride;
    open_range(g, "col", MARGIN, end, sweep->rows > 1);
    sweep_statement(g, sweep);
    if (gen_chance(g, 12)) {
        const char *word = tap(g, sweep, large_array(g, false));
        gen_line(g, "if ((%s & 31) == 3) %s", word, gen_chance(g, 70) ? "break;" : "continue;");
    }
    if (gen_chance(g, 30))
        sweep_statement(g, sweep);
    if (gen_chance(g, 15))
        gen_statement(g);
    gen_line(g, "}");
}

void gen_sweep(Generator *g)
{
    Sweep sweep = {.rows = 1, .pitch = 100 + gen_below(g, 150), .stride = 1};
    if (gen_chance(g, 45)) {
        sweep.stride += gen_chance(g, 25) ? 1 + gen_below(g, 2) : 0;
        sweep.far = gen_chance(g, 25) ? 4 + gen_below(g, 30) : 0;
        sweep_row(g, &sweep);
        return;
    }
    sweep.pitch = gen_chance(g, 40) ? 16 : 7 + gen_below(g, 30);
    sweep.rows = SWEEP_ELEMENTS / sweep.pitch;
    bool repeats = gen_chance(g, 15);
    if (repeats)
        gen_line(g, "for (int pass = 0; pass < (x & 3); pass++) {");
    open_range(g, "row", 1, sweep.rows - 1, false);
    if (gen_chance(g, 25))
        row_statement(g);
    sweep_row(g, &sweep);
    if (gen_chance(g, 25))
        row_statement(g);
    gen_line(g, "}");
    if (repeats)
        gen_line(g, "}");
}
