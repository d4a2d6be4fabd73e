// The generator's statements: the loop shapes and memory idioms that an HLS compiler works on.
#include "generator.h"

#include <string.h>

enum { MAX_ITERATIONS = 256 };

static void block(Generator *g, unsigned most)
{
    for (unsigned k = 1 + gen_below(g, most); k > 0; k--)
        gen_statement(g);
}

static void assign(Generator *g, const char *target)
{
    const char *operator= gen_chance(g, 50) ? gen_operator(g) : "";
    gen_line(g, "%s %s= %s;", target, operator, gen_expression(g, 1 + gen_below(g, 2)));
}

static void branch(Generator *g)
{
    gen_line(g, "if (%s) {", gen_condition(g));
    block(g, 2);
    if (gen_chance(g, 40)) {
        gen_line(g, "} else {");
        block(g, 1);
    }
    gen_line(g, "}");
}

static void choice(Generator *g)
{
    gen_line(g, "switch (%s & 3) {", gen_expression(g, 0));
    for (unsigned value = 0; value < 3; value++) {
        gen_line(g, "case %u:", value);
        assign(g, gen_variable(g));
        if (gen_chance(g, 70))
            gen_line(g, "break;");
    }
    gen_line(g, "}");
}

static void leave(Generator *g)
{
    const char *jumps[] = {"break;", "break;", "continue;", g->early_return ?: "continue;"};
    const char *jump = GEN_PICK(g, jumps);
    const char *value = gen_expression(g, 0);
    gen_line(g, "if ((%s & 7) == %u) %s", value, gen_below(g, 8), jump);
}

// The element `offset` after the innermost counter.
static const char *neighbour(Generator *g, const Array *array, unsigned offset)
{
    const Counter *counter = &g->counters[g->depth - 1];
    const char *index = gen_text(g, "%s + %u", counter->name, offset);
    if (counter->max + offset >= array->size)
        index = gen_text(g, "(%s) & %u", index, array->size - 1);
    return gen_element_at(g, array, index);
}

static void recurrence(Generator *g, const Array *array)
{
    const char *target = neighbour(g, array, gen_below(g, 5));
    const char *source = neighbour(g, array, gen_below(g, 3));
    const char *operator= gen_operator(g);
    gen_line(g, "%s = %s %s %s;", target, source, operator, gen_expression(g, 1));
}

static void sliding_window(Generator *g, const Array *target)
{
    const Array *source = gen_array(g, false);
    g_autoptr(GString) sum = g_string_new(neighbour(g, source, 0));
    for (unsigned k = 1, taps = 2 + gen_below(g, 3); k < taps; k++)
        g_string_append_printf(sum, " + %u * %s", 1 + gen_below(g, 3), neighbour(g, source, k));
    gen_line(g, "%s = %s;", neighbour(g, target, gen_below(g, 2)), sum->str);
}

// Few bins, so that neighbouring iterations often meet in one.
static void histogram(Generator *g, const Array *array)
{
    unsigned mask = ((2U << gen_below(g, 3)) - 1) & (array->size - 1);
    const char *key = gen_element(g, gen_array(g, false));
    assign(g, gen_element_at(g, array, gen_text(g, "%s & %u", key, mask)));
}

static void swap(Generator *g, const Array *array)
{
    const char *first = gen_element(g, array);
    const char *second = gen_element(g, array);
    gen_line(g, "if (%s > %s) {", first, second);
    gen_line(g, "%s *first = &%s, *second = &%s, held = *first;", array->type, first, second);
    gen_line(g, "*first = *second, *second = held;");
    gen_line(g, "}");
}

static void compact(Generator *g, const Array *array)
{
    const char *cursor = gen_variable(g);
    gen_line(g, "if (%s) {", gen_condition(g));
    const char *slot = gen_element_at(g, array, gen_text(g, "%s & %u", cursor, array->size - 1));
    gen_line(g, "%s = %s;", slot, gen_expression(g, 1));
    gen_line(g, "%s++;", cursor);
    gen_line(g, "}");
}

static void shift_register(Generator *g, const Array *array)
{
    unsigned last = 1 + gen_below(g, MIN(array->size - 1, 5));
    gen_line(g, "for (int k = %u; k > 0; k--) %s = %s;", last, gen_element_at(g, array, "k"),
             gen_element_at(g, array, "k - 1"));
    gen_line(g, "%s = %s;", gen_element_at(g, array, "0"), gen_expression(g, 1));
}

// Every array has at least four elements, and so four bytes.
static void bytes(Generator *g, const Array *array)
{
    const Array *other = gen_array(g, true);
    const char *value = gen_expression(g, 0);
    switch (gen_below(g, 5)) {
    case 0:
        assign(g, gen_text(g, "((uint8_t *)%s)[%s & %u]", array->name, value, array->size - 1));
        break;
    case 1:
        gen_line(g, "memset(%s, (uint8_t)%s, %u);", array->name, value,
                 1 + gen_below(g, array->size));
        break;
    case 2:
        gen_line(g, "memmove((char *)%s + %u, %s, %s & %u);", array->name, gen_below(g, 2),
                 other->name, value, MIN(array->size, other->size) - 1);
        break;
    case 3:
        gen_line(g, "memcpy(&%s, (char *)%s + (%s & 3), 1);", gen_variable(g), array->name, value);
        break;
    default: {
        const char *condition = gen_condition(g);
        const char *type = strcmp(array->type, other->type) == 0 ? array->type : "uint8_t";
        assign(g, gen_text(g, "((%s) ? (%s *)%s : (%s *)%s)[%s & 3]", condition, type, array->name,
                           type, other->name, value));
    }
    }
}

static void array_statement(Generator *g, const Array *array)
{
    unsigned form = gen_below(g, 100);
    if (form < 14 && g->depth)
        recurrence(g, array);
    else if (form < 26 && g->depth)
        sliding_window(g, array);
    else if (form < 40)
        histogram(g, array);
    else if (form < 46)
        swap(g, array);
    else if (form < 54)
        compact(g, array);
    else if (form < 60)
        shift_register(g, array);
    else if (form < 68)
        bytes(g, array);
    else
        assign(g, gen_element(g, array));
}

// A count from 0 to `trips`.
static const char *bound(Generator *g, unsigned trips)
{
    unsigned form = gen_below(g, 100);
    if (form < 45)
        return gen_text(g, "%u", trips);
    if (form < 55 && g->depth && g->counters[g->depth - 1].max <= trips)
        return g->counters[g->depth - 1].name;
    const char *value = gen_expression(g, 0);
    const char *count =
        gen_text(g, "(int)(%s & %u)", value, (1U << (g_bit_storage(trips + 1) - 1)) - 1);
    if (form < 70)
        return count; // which the body may change
    const char *name = gen_name(g, "n");
    gen_line(g, "int %s = %s;", name, count);
    return name;
}

// Opens a loop whose counter `i` stays below `trips`, and returns the line that closes it.
static const char *open_loop(Generator *g, const char *i, unsigned trips)
{
    static const char *const TYPES[] = {"int", "int", "int", "unsigned", "uint8_t", "long"};
    const char *count = bound(g, trips);
    const Array *array = gen_array(g, false);
    unsigned form = gen_below(g, 100);
    if (form < 12) {
        gen_line(g, "for (int %s = %s - 1; %s >= 0; %s--) {", i, count, i, i);
    } else if (form < 20) {
        gen_line(g, "for (int %s = %u; %s < %s; %s += 2) {", i, gen_below(g, 2), i, count, i);
    } else if (form < 28) {
        gen_line(g, "for (int %s = 0; %s < %s && (%s & 15); %s++) {", i, i, count,
                 gen_expression(g, 0), i);
    } else if (form < 35) {
        gen_line(g, "int %s = 0;", i);
        gen_line(g, "do {");
        return gen_text(g, "} while (++%s < %s);", i, count);
    } else if (form < 45 && array && !array->columns && trips <= array->size) {
        gen_line(g, "for (const %s *at_%s = %s; at_%s < %s + %s; at_%s++) {", array->type, i,
                 array->name, i, array->name, count, i);
        gen_line(g, "int %s = at_%s - %s;", i, i, array->name);
        gen_line(g, "%s += *at_%s;", gen_variable(g), i);
    } else {
        gen_line(g, "for (%s %s = 0; %s < %s; %s++) {", GEN_PICK(g, TYPES), i, i, count, i);
    }
    return "}";
}

// An outermost loop always has real work: an inner loop, or a statement on an array.
static void loop_body(Generator *g)
{
    const Array *array = gen_array(g, true);
    if (g->depth > 1 || !array) {
        block(g, 2);
        return;
    }
    if (gen_chance(g, 40))
        gen_statement(g);
    if (gen_chance(g, 30))
        gen_loop(g);
    else
        array_statement(g, array);
    if (gen_chance(g, 50))
        block(g, 2);
}

void gen_loop(Generator *g)
{
    static const char *const PRAGMAS[] = {"pipeline II=2", "pipeline off", "unroll factor=2",
                                          "pipeline II=3", "loop_flatten off"};
    unsigned outer_iterations = g->iterations;
    unsigned trips = 2 + gen_below(g, MIN(g->max_trips, MAX_ITERATIONS / outer_iterations) - 1);
    const char *counter = gen_name(g, "i");
    const char *close = open_loop(g, counter, trips);
    if (gen_chance(g, 6))
        gen_line(g, "#pragma HLS %s", GEN_PICK(g, PRAGMAS));
    g->counters[g->depth++] = (Counter){counter, trips - 1};
    g->iterations *= trips;
    loop_body(g);
    g->iterations = outer_iterations;
    g->depth--;
    gen_line(g, "%s", close);
}

void gen_statement(Generator *g)
{
    const Array *array = gen_array(g, true);
    unsigned form = gen_below(g, 100);
    bool may_nest = g->indent < 5;
    if (form < 10 && may_nest && g->depth < MAX_NEST && 2 * g->iterations <= MAX_ITERATIONS)
        gen_loop(g);
    else if (form < 22 && may_nest)
        branch(g);
    else if (form < 24)
        choice(g);
    else if (form < 32 && g->depth)
        leave(g);
    else if (form < 72 && array)
        array_statement(g, array);
    else
        assign(g, gen_variable(g));
}

void gen_define_helper(Generator *g, const char *name)
{
    const char *result = gen_type(g);
    const char *first = gen_type(g);
    gen_line(g, "static %s %s(%s a, %s b) {", result, name, first, gen_type(g));
    if (gen_chance(g, 30))
        gen_line(g, "#pragma HLS inline off");
    g->helper = NULL;
    g->variables[g->variable_count++] = "a";
    g->variables[g->variable_count++] = "b";
    gen_statement(g);
    gen_line(g, "return %s;", gen_expression(g, 2));
    gen_line(g, "}");
    generator_leave_scope(g);
    g->helper = name;
}
