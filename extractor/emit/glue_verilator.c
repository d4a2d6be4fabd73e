// The C++ around a Verilated model. Its pins are read from the class that Verilator wrote, so it
// serves any Verilog, and the runtime can name a port that is missing.
#include "emit/glue.h"

#include <stdlib.h>
#include <string.h>

static const char model_functions[] =
    "#include <hwkit/hw_design.h>\n"
    "namespace {\n"
    "struct Context : VerilatedContext {\n"
    "    explicit Context(int seed) { threads(1); randReset(seed ? 2 : 0); randSeed(seed); }\n"
    "};\n"
    "struct Model {\n"
    "    Context context;\n"
    "    Top top{&context, \"\"};\n"
    "    explicit Model(int seed) : context(seed) {}\n"
    "};\n"
    "void *create(int seed) { return new Model(seed); }\n"
    "void eval(void *model) { static_cast<Model *>(model)->top.eval_step(); }\n"
    "void destroy(void *model)\n"
    "{\n"
    "    Verilated::threadContextp(&static_cast<Model *>(model)->context);\n"
    "    delete static_cast<Model *>(model);\n"
    "}\n"
    "void list_pins(void *model, HwPin *pins)\n"
    "{\n"
    "    Top &top = static_cast<Model *>(model)->top;\n";

// Undoes what Verilator does to a C++ keyword and to a double underscore.
static char *verilog_name(const char *member)
{
    GString *name = g_string_new(member);
    g_string_replace(name, "__SYM__", "", 1);
    g_string_replace(name, "__05F", "_", 0);
    return g_string_free(name, FALSE);
}

char *emit_verilator_glue(const char *module, const char *class_header)
{
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "typedef V%s Top;\n%s", module, model_functions);

    g_autoptr(GRegex) declaration = g_regex_new(
        "VL_(IN|OUT|INOUT)(?:8|16|64|W)?\\(\\(?&(\\w+)\\)?,(\\d+),(\\d+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned count = 0;
    for (g_regex_match(declaration, class_header, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *name = verilog_name(parts[2]);
        long bits = labs(strtol(parts[3], NULL, 10) - strtol(parts[4], NULL, 10)) + 1;
        g_string_append_printf(out, "    pins[%u] = {%s, &top.%s, %ld, %s};\n", count++,
                               c_string(name), parts[2], bits,
                               g_str_equal(parts[1], "OUT") ? "true" : "false");
    }
    g_string_append_printf(
        out,
        "}\n}\nextern \"C\" const HwRtl hwkit_rtl_%s = {create, eval, destroy, %u, list_pins};\n",
        module, count);
    return g_string_free(out, FALSE);
}
