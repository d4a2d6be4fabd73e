// The extracted C with an entry by which a testbench can run it in place of the model.
#include "emit/glue.h"

#include "emit/glue_intercept.h"

#include <inttypes.h>

static void append_function_entry(GString *out, const Kernel *kernel)
{
    g_string_append_printf(out, "void *const " EXTRACTED_ENTRY " = (void *)%s;\n",
                           kernel->function);
    g_string_append(out, "void " EXTRACTED_EXCHANGE "(int hwkit_inwards)\n{\n");
    unsigned globals = 0;
    FOR_EACH (Port, port, kernel->ports) {
        if (port->kind != PORT_GLOBAL && port->kind != PORT_GLOBAL_POINTER)
            continue;
        g_string_append_printf(out,
                               "    {\n"
                               "        extern void *" GLOBAL_LOCATOR "(void);\n"
                               "        void *hwkit_sides[] = {" GLOBAL_LOCATOR
                               "(), (void *)&%s};\n"
                               "        __builtin_memcpy(hwkit_sides[hwkit_inwards], "
                               "hwkit_sides[!hwkit_inwards], sizeof %s);\n"
                               "    }\n",
                               globals, globals, port->c_name, port->c_name);
        globals++;
    }
    g_string_append(out, "}\n");
}

static void append_component_entry(GString *out, const Kernel *kernel, size_t index)
{
    g_string_append_printf(
        out,
        "#include <hwkit/hw_extracted.h>\n"
        "const HwExtracted hwkit_extracted_%zu = {%s, sizeof(%s), _Alignof(%s),\n"
        "    (void (*)(void *))%s, (const HwExtractedField[]){",
        index, c_string(kernel->type_name), kernel->type_name, kernel->type_name, kernel->function);
    FOR_EACH (Port, port, kernel->ports)
        g_string_append_printf(out, "{%" PRIu64 ", %" PRIu64 "}, ", port->field_offset,
                               port->field_size);
    g_string_append_printf(out, "}, %s%s};\n", kernel->reset_object ? "&" : "0",
                           kernel->reset_object ?: "");
}

char *emit_extracted_glue(const Kernel *kernel, size_t index, size_t count)
{
    GString *out = g_string_new(kernel->c_text);
    g_string_append_c(out, '\n');
    if (kernel->kind == KERNEL_FUNCTION) {
        append_function_entry(out, kernel);
        return g_string_free(out, FALSE);
    }
    append_component_entry(out, kernel, index);
    if (index == 0) {
        for (size_t i = 1; i < count; i++)
            g_string_append_printf(out, "extern const HwExtracted hwkit_extracted_%zu;\n", i);
        g_string_append(out, "const HwExtracted *const hwkit_extracted[] = {");
        for (size_t i = 0; i < count; i++)
            g_string_append_printf(out, "&hwkit_extracted_%zu, ", i);
        g_string_append(out, "0};\n");
    }
    return g_string_free(out, FALSE);
}
