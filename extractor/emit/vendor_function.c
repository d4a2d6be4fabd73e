// The Vitis HLS top for a plain function. It is C, since its parameters have the user's types.
// Vitis makes no ports of globals, so each shared global becomes one more parameter.
#include "emit/vendor_parts.h"

#include "base/each.h"

#include <inttypes.h>

typedef struct {
    GString *parameters, *pragmas, *before, *arguments, *after;
} Wrapper;

static void add_item(GString *list, const char *separator)
{
    if (list->len > 0)
        g_string_append(list, separator);
}

static void add_pragma(Wrapper *wrapper, const char *mode, const char *name)
{
    g_string_append_printf(wrapper->pragmas, "#pragma HLS interface mode=%s port=%s\n", mode, name);
}

// Vitis needs the length of an ap_memory, and reaches what has none through an AXI master.
static void add_pointer(Wrapper *wrapper, const Port *port, const char *name)
{
    if (port->count)
        g_string_append_printf(wrapper->parameters, "__typeof__(%s) %s[%" PRIu64 "]",
                               port->type->spelling, name, port->count);
    else
        g_string_append_printf(wrapper->parameters, "__typeof__(%s) *%s", port->type->spelling,
                               name);
    if (port->bus && port->bus->kind == PORT_MASTER) {
        const char *offset = !port->base ? "off" : port->base->is_mapped ? "slave" : "direct";
        g_autofree char *mode =
            g_strdup_printf("m_axi offset=%s bundle=%s", offset, port->bus->pin);
        add_pragma(wrapper, mode, name);
    } else if (port->bus) {
        add_pragma(wrapper, "axis", name);
    } else if (!port->is_mapped) {
        add_pragma(wrapper, port->count ? "ap_memory" : "m_axi offset=direct", name);
    }
}

static void add_global(Wrapper *wrapper, const Port *port, const char *name)
{
    const char *global = port->c_name;
    bool is_array = port->type->kind == TYPE_ARRAY;
    g_string_append_printf(wrapper->parameters, "__typeof__(%s) %s%s", global, is_array ? "" : "*",
                           name);
    if (is_array)
        add_pragma(wrapper, "ap_memory", name);
    g_string_append_printf(wrapper->before,
                           "    __builtin_memcpy((void *)&%s, (void *)%s, sizeof %s);\n", global,
                           name, global);
    if (port->sides[0].writes || port->sides[1].writes)
        g_string_append_printf(wrapper->after,
                               "    __builtin_memcpy((void *)%s, (void *)&%s, sizeof %s);\n", name,
                               global, global);
}

static void add_parameter(Wrapper *wrapper, const Port *port, const char *name)
{
    add_item(wrapper->parameters, ",\n    ");
    if (port->kind == PORT_SCALAR)
        g_string_append_printf(wrapper->parameters, "__typeof__(%s) %s", port->type->spelling,
                               name);
    else if (port->kind == PORT_GLOBAL)
        add_global(wrapper, port, name);
    else
        add_pointer(wrapper, port, name);

    if (port->is_mapped || (port->base && port->base->is_mapped))
        add_pragma(wrapper, "s_axilite bundle=control", name);
    if (port->kind == PORT_GLOBAL_POINTER)
        g_string_append_printf(wrapper->before, "    %s = %s;\n", port->c_name, name);
    if (port->kind == PORT_SCALAR || port->kind == PORT_POINTER) {
        add_item(wrapper->arguments, ", ");
        g_string_append(wrapper->arguments, name);
    }
}

const char *emit_vitis_function(GPtrArray *files, const Kernel *kernel)
{
    g_autoptr(GString) parameters = g_string_new(""), pragmas = g_string_new(""),
                       before = g_string_new(""), arguments = g_string_new(""),
                       after = g_string_new("");
    Wrapper wrapper = {parameters, pragmas, before, arguments, after};
    g_autoptr(Namer) namer = namer_new();
    namer_reserve(namer, kernel->function);
    FOR_EACH (Port, port, kernel->ports)
        if (port->c_name)
            namer_reserve(namer, port->c_name);

    const Type *result = NULL;
    FOR_EACH (Port, port, kernel->ports) {
        bool is_global = port->kind == PORT_GLOBAL || port->kind == PORT_GLOBAL_POINTER;
        if (port->kind == PORT_RETURN)
            result = port->type;
        else if (!port->is_helper)
            add_parameter(&wrapper, port,
                          namer_take(namer, "%s%s", port->pin, is_global ? "_port" : ""));
    }

    const char *top = verilog_identifier("%s_top", kernel->name);
    g_autofree char *type =
        result ? g_strdup_printf("__typeof__(%s)", result->spelling) : g_strdup("void");
    GString *text = vendor_text_new(kernel, "//");
    if (g_str_equal(kernel->function, "main"))
        g_string_append(text, "#define main hwkit_main // leaves the name to a testbench\n");
    g_string_append_printf(text, "#include \"../%s.c\"\n\n%s %s(\n    %s)\n{\n", kernel->name, type,
                           top, parameters->len ? parameters->str : "void");
    add_pragma(&wrapper, kernel->control_is_mapped ? "s_axilite bundle=control" : "ap_ctrl_hs",
               "return");
    g_string_append_printf(text, "%s%s    %s%s%s(%s);\n%s%s}\n", pragmas->str, before->str,
                           result ? type : "", result ? " ap_return = " : "", kernel->function,
                           arguments->str, after->str, result ? "    return ap_return;\n" : "");
    vendor_add_file(files, text, "vitis/%s.c", top);
    return top;
}
