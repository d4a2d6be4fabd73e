// Long operators at the speed of the host's own instructions. Where C leaves a result open, as for
// NaNs and division by zero, the unit's logic is run instead, so the RTL's bits are still matched.
#include "emit/timed_parts.h"

#include <string.h>

// `X` and `Y` stand for the operands as numbers.
static const struct {
    const char *verb, *native;
} NUMBERS[] =
    {
        {"add", "X + Y"},
        {"mul", "X * Y"},
        {"div", "X / Y"},
        {"sqrt", "__builtin_elementwise_sqrt(X)"},
        {"floor", "__builtin_elementwise_floor(X)"},
        {"ceil", "__builtin_elementwise_ceil(X)"},
        {"trunc", "__builtin_elementwise_trunc(X)"},
        {"round", "__builtin_elementwise_round(X)"},
        {"rint", "__builtin_elementwise_rint(X)"},
        {"to_f32", "(float)X"},
        {"to_f64", "(double)X"},
},
  TESTS[] = {
      {"less", "X < Y"},
      {"equal", "X == Y"},
      {"unordered", "__builtin_isunordered(X, Y)"},
};

static const char *with_operands(TimedWriter *w, const char *pattern, const Op *op)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *pattern; pattern++) {
        const Op *operand = *pattern == 'X' || *pattern == 'Y' ? op->args[*pattern - 'X'] : NULL;
        if (operand)
            g_string_append_printf(text, "F%u(%s)", operand->width, timed_value(w, operand));
        else
            g_string_append_c(text, *pattern);
    }
    return timed_text(w, "%s", text->str);
}

static const char *float_result(TimedWriter *w, const Op *op, const char *logic)
{
    const char *verb = op->unit->name + strlen("f32_");
    const Op *operand = op->args[0];
    for (size_t i = 0; i < G_N_ELEMENTS(NUMBERS); i++)
        if (g_str_equal(verb, NUMBERS[i].verb))
            return timed_text(w, "NUMBER_OR(%u, %s, %s)", op->width,
                              with_operands(w, NUMBERS[i].native, op), logic);
    for (size_t i = 0; i < G_N_ELEMENTS(TESTS); i++)
        if (g_str_equal(verb, TESTS[i].verb))
            return with_operands(w, TESTS[i].native, op);
    if (g_str_has_prefix(verb, "from_"))
        return timed_text(w, "BITS%u((%c(%u))%s)", op->width,
                          g_str_has_prefix(verb, "from_i") ? 'S' : 'U', operand->width,
                          timed_value(w, operand));
    if (g_str_has_prefix(verb, "to_i"))
        return timed_text(w, "%s ? (U(%u))%s : %s",
                          with_operands(w, "LIKELY(__builtin_fabs(X) < 0x1p63)", op), op->width,
                          with_operands(w, "(int64_t)X", op), logic);
    return logic;
}

static const char *division(TimedWriter *w, const Op *op)
{
    const char *dividend = timed_value(w, op->args[0]);
    const char *divisor = timed_value(w, op->args[1]);
    unsigned width = op->args[0]->width, divisor_width = op->args[1]->width;
    const char *excess = divisor_width < width && !op->unit->rounds
                             ? timed_text(w, "%s >> %u", dividend, divisor_width)
                             : "0";
    return timed_text(
        w, "LIKELY(%s) ? (U(%u))(%s %% %s) << %u | %s / %s : (U(%u))%s << %u | (U(%u))~(U(%u))(%s)",
        divisor, op->width, dividend, divisor, width, dividend, divisor, op->width, dividend, width,
        width, width, excess);
}

const char *timed_unit_result(TimedWriter *w, const Op *op)
{
    const char *a = timed_value(w, op->args[0]);
    const char *b = op->arg_count > 1 ? timed_value(w, op->args[1]) : "0";
    const char *logic = timed_text(w, "u%u(%s, %s)", op->unit->id, a, b);
    return op->unit->kind == UNIT_DIVIDE ? division(w, op) : float_result(w, op, logic);
}
