// Small pieces of Verilog: declarations, conditions and multiplexers.
#include "emit/verilog_core.h"

#include <string.h>

enum { LONG_LINE = 60 };

const char *text(Core *core, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *made = g_strdup_vprintf(format, args);
    va_end(args);
    return g_string_chunk_insert(core->strings, made);
}

const char *reading(Core *core, const char *name)
{
    g_hash_table_add(core->read, (void *)name);
    return name;
}

const char *declare(Core *core, const char *kind, unsigned width, const char *name)
{
    g_string_append_printf(core->declarations, "    %s %s%s;\n", kind, verilog_range(width), name);
    g_ptr_array_add(core->readable, (void *)name);
    return name;
}

const char *position_comment(Core *core, SourcePos pos)
{
    if (!pos.file)
        return "";
    const char *slash = strrchr(pos.file, '/');
    return text(core, " // %s", verilog_comment("%s:%u", slash ? slash + 1 : pos.file, pos.line));
}

const char *define_wire(Core *core, const char *wanted, unsigned width, const char *value,
                        SourcePos pos)
{
    const char *name = declare(core, "wire", width, namer_take(core->namer, "%s", wanted));
    g_string_append_printf(core->logic, "    assign %s = %s;%s\n", name, value,
                           position_comment(core, pos));
    return name;
}

void assign(Core *core, const char *name, const char *value)
{
    g_string_append_printf(core->logic, "    assign %s = %s;\n", name, value);
}

const char *literal(Core *core, unsigned width, const mpz_t value)
{
    bool is_small = mpz_cmp_ui(value, 4096) < 0;
    g_autofree char *digits = g_malloc(mpz_sizeinbase(value, 8) + 2);
    return text(core, "%u'%c%s", width,
                width == 1 ? 'b'
                : is_small ? 'd'
                           : 'h',
                mpz_get_str(digits, is_small ? 10 : 16, value));
}

const char *zeros(Core *core, unsigned width)
{
    return text(core, "%u'%c0", width, width == 1 ? 'b' : 'd');
}

static const char *grouped(Core *core, const char *condition, const char *loose_operators)
{
    return strpbrk(condition, loose_operators) ? text(core, "(%s)", condition) : condition;
}

const char *and_of(Core *core, const char *a, const char *b)
{
    if (!a || !b)
        return a ? a : b;
    return text(core, "%s & %s", grouped(core, a, "|"), grouped(core, b, "|"));
}

const char *or_of(Core *core, const char *a, const char *b)
{
    if (!a || !b)
        return a ? a : b;
    return text(core, "%s | %s", a, b);
}

const char *not_of(Core *core, const char *a)
{
    return a ? text(core, "!%s", grouped(core, a, " !")) : NULL;
}

void add_source(Core *core, const char *signal, const char *condition, const char *value)
{
    GArray *sources = g_hash_table_lookup(core->sources, signal);
    if (!sources) {
        sources = g_array_new(false, false, sizeof(Source));
        g_hash_table_insert(core->sources, (void *)signal, sources);
    }
    g_array_append_val(sources, ((Source){condition, value}));
}

static const char *any_among(Core *core, const Source *sources, unsigned count)
{
    g_autoptr(GString) any = g_string_new("");
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(any, "%s%s",
                               !i      ? ""
                               : i % 4 ? " | "
                                       : "\n        | ",
                               sources[i].condition);
    return g_string_chunk_insert(core->strings, any->str);
}

// A balanced tree, in which earlier sources win.
static const char *choose_among(Core *core, const Source *sources, unsigned count)
{
    unsigned same = 1, half = count / 2;
    while (same < count && !strcmp(sources[same].value, sources[0].value))
        same++;
    if (same == count)
        return sources[0].value;
    const char *first = grouped(core, choose_among(core, sources, half), "?");
    const char *rest = choose_among(core, sources + half, count - half);
    return text(core, "%s ? %s%s: %s", grouped(core, any_among(core, sources, half), " "), first,
                strlen(first) + strlen(rest) > LONG_LINE ? "\n        " : " ", rest);
}

const char *chosen_source(Core *core, const char *signal)
{
    const GArray *sources = g_hash_table_lookup(core->sources, signal);
    return sources ? choose_among(core, (Source *)sources->data, sources->len) : NULL;
}

const char *any_source(Core *core, const char *signal)
{
    const GArray *sources = g_hash_table_lookup(core->sources, signal);
    return sources ? any_among(core, (Source *)sources->data, sources->len) : NULL;
}

// Until the first edge of reset the stage bits are unknown, and nothing may happen because of them.
void assign_any(Core *core, const char *signal)
{
    const char *any = any_source(core, signal);
    assign(core, signal, any ? and_of(core, "!ap_rst", any) : "1'b0");
}

void assign_chosen(Core *core, const char *signal, unsigned width)
{
    const char *chosen = chosen_source(core, signal);
    assign(core, signal, chosen ? chosen : zeros(core, width));
}
