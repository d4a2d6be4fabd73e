// The C++ around a Verilated model. Its pins are read from the class that Verilator wrote, so it
// serves any Verilog, and the runtime can name a port that is missing.
#include "base/texts.h"
#include "emit/glue.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// `stand_ins` has a word for each pin, which the runtime sees in place of an inverted or absent
// one.
static const char model_text[] =
    "#include <hwkit/hw_design.h>\n"
    "namespace {\n"
    "struct Context : VerilatedContext {\n"
    "    explicit Context(int seed) { threads(1); randReset(seed ? 2 : 0); randSeed(seed); }\n"
    "};\n"
    "struct Model {\n"
    "    Context context;\n"
    "    Top top{&context, \"\"};\n"
    "    uint64_t stand_ins[PIN_COUNT + 1] = {};\n"
    "    std::deque<std::string> names;\n"
    "    std::vector<HwPin> signals;\n"
    "    explicit Model(int seed) : context(seed) {}\n"
    "};\n"
    "void *create(int seed) { return new Model(seed); }\n"
    "void power_up(void *model)\n"
    "{\n"
    "    static_cast<Model *>(model)->top.rootp->vlSymsp->__Vm_didInit = false;\n"
    "}\n"
    "void *storage(void *model) { return static_cast<Model *>(model)->top.rootp; }\n"
    // Verilator 5.006 writes the first of these two weak functions, and 5.052 the second.
    "void settle(void *model)\n"
    "{\n"
    "    Root *root = static_cast<Model *>(model)->top.rootp;\n"
    "    void (*whole)(Root *) = SETTLE;\n"
    "    if (whole)\n"
    "        return whole(root);\n"
    "    for (bool first = true; SETTLE_ONCE(root, first);)\n"
    "        first = false;\n"
    "}\n"
    "void destroy(void *model)\n"
    "{\n"
    "    Verilated::threadContextp(&static_cast<Model *>(model)->context);\n"
    "    delete static_cast<Model *>(model);\n"
    "    Verilated::threadContextp(Verilated::defaultContextp()); // for the models that live on\n"
    "}\n";

// A scope's name begins with the top module's, which the instance's is to replace.
static const char list_signals_text[] =
    "const HwPin *list_signals(void *model, size_t *count)\n"
    "{\n"
    "    Model &m = *static_cast<Model *>(model);\n"
    "    for (const auto &[path, scope] : *m.context.scopeNameMap()) {\n"
    "        if (!scope->varsp() || !strcmp(path, \"TOP\")) continue;\n"
    "        const char *dot = strchr(path, '.');\n"
    "        for (const auto &[name, var] : *scope->varsp()) {\n"
    "            if (var.udims() || var.isParam() || var.vltype() < VLVT_UINT8 || var.vltype() > "
    "VLVT_WDATA)\n"
    "                continue;\n"
    "            m.names.push_back((dot ? std::string(dot + 1) + '.' : \"\") + name);\n"
    "            unsigned bits = std::max(var.elements(0), 1);\n"
    "            m.signals.push_back({m.names.back().c_str(), var.datap(), bits});\n"
    "        }\n"
    "    }\n"
    "    *count = m.signals.size();\n"
    "    return m.signals.data();\n"
    "}\n"
    "void write_coverage(void *model, const char *path)\n"
    "{\n"
    "    static_cast<Model *>(model)->context.coveragep()->write(path);\n"
    "}\n";

// Undoes what Verilator does to a C++ keyword and to a double underscore.
static const char *verilog_name(const char *member)
{
    g_autoptr(GString) name = g_string_new(member);
    g_string_replace(name, "__SYM__", "", 1);
    g_string_replace(name, "__05F", "_", 0);
    return intern(name->str);
}

GPtrArray *model_pins(const char *class_header)
{
    GPtrArray *pins = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) declaration = g_regex_new(
        "VL_(IN|OUT|INOUT)(?:8|16|64|W)?\\(\\(?&(\\w+)\\)?,(\\d+),(\\d+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(declaration, class_header, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        ModelPin pin = {.name = verilog_name(parts[2]),
                        .member = intern(parts[2]),
                        .bits = labs(strtol(parts[3], NULL, 10) - strtol(parts[4], NULL, 10)) + 1,
                        .is_output = g_str_equal(parts[1], "OUT")};
        g_ptr_array_add(pins, g_memdup2(&pin, sizeof pin));
    }
    return pins;
}

// Where the runtime reads or writes the pin. The caller frees.
static char *place_of(const ModelPin *pin, unsigned index)
{
    return pin->member && !pin->is_inverted ? g_strdup_printf("m.top.%s", pin->member)
                                            : g_strdup_printf("m.stand_ins[%u]", index);
}

// Until reset has ended, registers hold junk.
static void append_assertion_switch(GString *out, const ModelPin *pin, unsigned index)
{
    bool is_low = g_str_equal(pin->name, "ap_rst_n");
    g_autofree char *place = place_of(pin, index);
    if (is_low || g_str_equal(pin->name, "ap_rst"))
        g_string_append_printf(out, "    m.context.assertOn(%s == %d);\n", place, is_low);
}

// Around its one call, eval_step looks after threads and objects, which our own Verilog has none
// of. That takes a fifth of a small model's time. Verilator 5.052 has no such one call.
static const char direct_step_text[] = "    if (STEP && m.top.rootp->vlSymsp->__Vm_didInit)\n"
                                       "        STEP(m.top.rootp);\n"
                                       "    else\n    ";

static void append_eval(GString *out, const GPtrArray *pins, ModelOrigin origin)
{
    g_autoptr(GString) after = g_string_new(NULL);
    g_string_append(out,
                    "void eval(void *model)\n{\n    Model &m = *static_cast<Model *>(model);\n");
    for (unsigned i = 0; i < pins->len; i++) {
        const ModelPin *pin = pins->pdata[i];
        if (origin.has_assertions)
            append_assertion_switch(out, pin, i);
        if (pin->is_inverted && pin->is_output)
            g_string_append_printf(after, "    m.stand_ins[%u] = !m.top.%s;\n", i, pin->member);
        else if (pin->is_inverted)
            g_string_append_printf(out, "    m.top.%s = !m.stand_ins[%u];\n", pin->member, i);
    }
    g_string_append_printf(out, "%s    m.top.eval_step();\n%s}\n",
                           origin.is_foreign ? "" : direct_step_text, after->str);
}

// Gives how many it lists. Optimising it would take time quadratic in their number.
static unsigned append_list_pins(GString *out, const GPtrArray *pins)
{
    unsigned count = 0;
    g_string_append(out, "__attribute__((optimize(\"O0\")))\nvoid list_pins(void *model, HwPin "
                         "*pins)\n{\n    Model &m = "
                         "*static_cast<Model *>(model);\n");
    for (unsigned i = 0; i < pins->len; i++) {
        const ModelPin *pin = pins->pdata[i];
        g_autofree char *place = place_of(pin, i);
        if (pin->is_tied || !pin->member)
            g_string_append_printf(out, "    %s = %" PRIu64 "U;\n", place, pin->constant);
        if (!pin->is_tied)
            g_string_append_printf(out, "    pins[%u] = {%s, &%s, %u, %d, %d};\n", count++,
                                   c_string(pin->name), place, pin->bits, pin->is_output,
                                   !pin->member);
    }
    g_string_append(out, "}\n");
    return count;
}

// A model with modules that Verilator has kept apart, or with strings or queues, is given none.
static unsigned append_variables(GString *out, const char *root_header)
{
    g_autoptr(GRegex) declaration =
        g_regex_new("^ *(?:VL_(?:IN|OUT|INOUT)\\w*\\((?<name>\\w+),(?<high>-?\\d+),(?<low>-?\\d+)|"
                    "(?:VlUnpacked<)*(?:(?:[CSIQ]Data|VlWide<\\d+>)/"
                    "\\*(?<high>-?\\d+):(?<low>-?\\d+)\\*/|double)"
                    ".* (?<name>\\w+);)",
                    G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_DUPNAMES, 0, NULL);
    bool is_plain =
        !g_regex_match_simple("\\bV\\w+(?<!__Syms)\\* \\w+;|std::|VlQueue|VlAssocArray|VlClassRef",
                              root_header, G_REGEX_RAW, 0);
    unsigned count = 0;
    g_string_append(out, "#define V(member, name, bits) {name, offsetof(Root, member), "
                         "sizeof(Root::member), bits},\nconst HwRtlVariable variables[] = {\n");
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(declaration, root_header, 0, &match);
         is_plain && g_match_info_matches(match); g_match_info_next(match, NULL), count++) {
        g_autofree char *member = g_match_info_fetch_named(match, "name");
        g_autofree char *high = g_match_info_fetch_named(match, "high");
        g_autofree char *low = g_match_info_fetch_named(match, "low");
        g_autoptr(GString) path = g_string_new(member);
        g_string_replace(path, "__DOT__", ".", 0);
        // It begins with the top module's name, unless it is one of Verilator's own.
        const char *dot = g_str_has_prefix(member, "__V") ? NULL : strchr(path->str, '.');
        g_string_append_printf(
            out, "V(%s, %s, %ld)\n", member, c_string(verilog_name(dot ? dot + 1 : path->str)),
            *high ? labs(strtol(high, NULL, 10) - strtol(low, NULL, 10)) + 1 : 64);
    }
    g_string_append(out, "{}};\n");
    return count;
}

char *emit_verilator_glue(const char *module, const GPtrArray *pins, ModelOrigin origin)
{
    GString *out = g_string_new(
        origin.shows_signals ? "#include <verilated_cov.h>\n#include <verilated_syms.h>\n" : "");
    g_string_append_printf(out, "#include \"V%s.h\"\n#include \"V%s__Syms.h\"\n", module, module);
    g_string_append_printf(out,
                           "typedef V%s Top;\ntypedef V%s___024root Root;\n"
                           "#define SETTLE V%s___024root___eval_settle\n"
                           "#define SETTLE_ONCE V%s___024root___eval_stl\n"
                           "#define STEP V%s___024root___eval\n"
                           "__attribute__((weak)) void SETTLE(Root *), STEP(Root *);\n"
                           "__attribute__((weak)) bool SETTLE_ONCE(Root *, CData);\n"
                           "enum { PIN_COUNT = %u };\n%s",
                           module, module, module, module, module, pins->len, model_text);
    append_eval(out, pins, origin);
    unsigned count = append_list_pins(out, pins);
    g_string_append(out,
                    origin.shows_signals
                        ? list_signals_text
                        : "constexpr auto list_signals = nullptr, write_coverage = nullptr;\n");
    unsigned variables = append_variables(out, origin.root_header);
    g_autofree char *source = g_strconcat(origin.root_header, origin.verilog, NULL);
    g_autofree char *fingerprint = g_compute_checksum_for_string(G_CHECKSUM_SHA1, source, -1);
    g_string_append_printf(out,
                           "}\nextern \"C\" const HwRtl hwkit_rtl_%s = {create, eval, power_up, "
                           "destroy, %u, list_pins, list_signals, write_coverage, variables, %u, "
                           "storage, settle, \"%s\", %d};\n",
                           module, count, variables, fingerprint, origin.is_foreign);
    return g_string_free(out, FALSE);
}
