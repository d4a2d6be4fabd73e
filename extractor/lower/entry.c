// Wraps the extracted C in one function, which is a launch or a firing, and compiles it.
// Clang then deals with how the user's types are passed.
//
//     void hwkit_entry(void *restrict hwkit_port0) {
//         int hwkit_port1; hwkit_input(1, &hwkit_port1);
//         int hwkit_result = kernel(hwkit_port0, hwkit_port1);
//         hwkit_done(0, 0, &hwkit_result);
//     }
#include "base/dialect.h"
#include "base/files.h"
#include "base/support.h"
#include "base/tool.h"
#include "lower/steps.h"
#include "source/source.h"

#include <llvm-c/BitReader.h>
#include <string.h>

static void append_item(GString *list, const char *prefix, unsigned port)
{
    g_string_append_printf(list, "%s%shwkit_port%u", list->len ? ", " : "", prefix, port);
}

static void write_function_entry(GString *out, const Kernel *kernel)
{
    g_autoptr(GString) parameters = g_string_new("");
    g_autoptr(GString) arguments = g_string_new("");
    g_autoptr(GString) body = g_string_new("");
    const Port *result = NULL;
    for (unsigned i = 0; i < kernel->ports->len; i++) {
        const Port *port = kernel->ports->pdata[i];
        if (port->kind == PORT_POINTER || port->kind == PORT_GLOBAL_POINTER)
            append_item(parameters, "void *restrict ", i);
        if (port->kind == PORT_POINTER || port->kind == PORT_SCALAR)
            append_item(arguments, "", i);
        if (port->kind == PORT_GLOBAL_POINTER)
            g_string_append_printf(body, "%s = hwkit_port%u;\n", port->c_name, i);
        if (port->kind == PORT_SCALAR)
            g_string_append_printf(body, "__typeof__(%s) hwkit_port%u;\n", port->type->spelling, i);
        if (port->kind == PORT_SCALAR && port->type->size)
            g_string_append_printf(body, "hwkit_input(%u, (void *)&hwkit_port%u);\n", i, i);
        if (port->kind == PORT_RETURN)
            result = port;
    }
    g_string_append_printf(out, "void " ENTRY_FUNCTION "(%s) {\n%s%s%s(%s);\n", parameters->str,
                           body->str, result ? "__auto_type hwkit_result = " : "", kernel->function,
                           arguments->str);
    g_string_append_printf(out, "hwkit_done(0, 0, %s);\n}\n", result ? "&hwkit_result" : "0");
}

static char *entry_source(const Kernel *kernel)
{
    GString *out = g_string_new("#include \"hwkit_kernel.c\"\n");
    if (kernel->kind == KERNEL_FUNCTION)
        write_function_entry(out, kernel);
    else
        g_string_append_printf(out,
                               "%s hwkit_self;\nvoid " ENTRY_FUNCTION "(void) {\n"
                               "hwkit_begin_firing();\nhwkit_capture(%d);\n%s(&hwkit_self);\n"
                               "hwkit_done(0, 0, 0);\n}\n",
                               kernel->type_name, CAPTURE_BEGIN, kernel->function);
    if (kernel->reset_object) // clang drops a static that nothing uses
        g_string_append_printf(out, "const void *hwkit_reset = &%s;\n", kernel->reset_object);
    return g_string_free(out, false);
}

void read_module(Program *program, const char *path)
{
    LLVMMemoryBufferRef buffer;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        fatal("cannot read %s: %s", path, message);
    if (LLVMParseBitcodeInContext2(program->context, buffer, &program->module))
        fatal("%s is not LLVM bitcode", path);
    LLVMDisposeMemoryBuffer(buffer);
    // Without native 64-bit integers, LLVM leaves loop counters as narrow as they were written.
    g_autoptr(GString) layout = g_string_new(LLVMGetDataLayoutStr(program->module));
    g_string_replace(layout, "n8:16:32:64", "n8:16:32", 1);
    g_string_replace(layout, "n32:64", "n32", 1);
    LLVMSetDataLayout(program->module, layout->str);
}

bool compile_with_entry(Program *program)
{
    const Kernel *kernel = program->kernel;
    g_autoptr(TempDir) directory = temp_dir_new();
    g_autofree char *entry = entry_source(kernel);
    // Clang pastes the path of -include into an #include line, which cannot hold every path.
    g_autofree char *share = support_path("share/hwkit");
    file_put(directory, "hwkit_entry.c", entry);
    file_put(directory, "hwkit_kernel.c", kernel->c_text);
    FOR_EACH (KernelFile, header, kernel->headers)
        file_put(directory, header->name, header->text);

    g_autoptr(Tool) clang = tool_new(HWKIT_CLANG, "clang-" HWKIT_LLVM_VERSION);
    tool_set_directory(clang, directory);
    for (const char *const *flag = dialect_flags; *flag; flag++)
        tool_add(clang, *flag, NULL);
    tool_add(clang, "-w", "-O2", "-Xclang", "-disable-llvm-passes", "-Xclang",
             "-disable-lifetime-markers", "-Xclang", "-no-enable-noundef-analysis",
             "-fno-finite-loops", "-fno-math-errno", "-fno-pic", "-fno-common",
             "-fno-discard-value-names", "-gline-tables-only", "-U__OPTIMIZE__", "-iquote", share,
             "-include", "library.c", "-emit-llvm", "-c", "hwkit_entry.c", "-o", "kernel.bc", NULL);
    if (!tool_run(clang)) {
        if (!g_regex_match_simple(":\\d+:\\d+: (fatal )?error: ", clang->err, G_REGEX_RAW, 0))
            fatal("clang failed:\n%s", clang->err);
        Diag *diag = diag_error(program->diags, "extracted-c", kernel->pos,
                                "the C extracted for `%s` does not compile", kernel->name);
        diag_hint(diag, "clang says:\n%s", clang->err);
        return false;
    }
    g_autofree char *bitcode = g_build_filename(directory, "kernel.bc", NULL);
    read_module(program, bitcode);
    return true;
}
