#include "ir/kernel.h"

static void type_free(void *data)
{
    Type *type = data;
    if (type->members) {
        for (unsigned i = 0; i < type->members->len; i++)
            g_free(g_array_index(type->members, TypeMember, i).name);
        g_array_unref(type->members);
    }
    g_free(type->spelling);
    g_free(type);
}

static void port_free(void *data)
{
    Port *port = data;
    g_free(port->name);
    g_free(port->c_name);
    g_free(port->pin);
    g_free(port);
}

static void directive_free(void *data)
{
    Directive *directive = data;
    g_free(directive->function);
    g_free(directive->variable);
    g_free(directive);
}

static void file_free(void *data)
{
    KernelFile *file = data;
    g_free(file->name);
    g_free(file->text);
    g_free(file);
}

Kernel *kernel_new(void)
{
    Kernel *kernel = g_new0(Kernel, 1);
    kernel->ports = g_ptr_array_new_with_free_func(port_free);
    kernel->directives = g_ptr_array_new_with_free_func(directive_free);
    kernel->types = g_ptr_array_new_with_free_func(type_free);
    kernel->headers = g_ptr_array_new_with_free_func(file_free);
    kernel->line_origins = g_array_new(false, true, sizeof(SourcePos));
    return kernel;
}

void kernel_free(Kernel *kernel)
{
    g_free(kernel->name);
    g_free(kernel->function);
    g_free(kernel->type_name);
    g_free(kernel->c_text);
    g_ptr_array_unref(kernel->ports);
    g_ptr_array_unref(kernel->directives);
    g_ptr_array_unref(kernel->types);
    g_ptr_array_unref(kernel->headers);
    g_array_unref(kernel->line_origins);
    g_free(kernel);
}

SourcePos kernel_origin(const Kernel *kernel, unsigned line, unsigned column)
{
    if (line == 0 || line > kernel->line_origins->len)
        return kernel->pos;
    SourcePos origin = g_array_index(kernel->line_origins, SourcePos, line - 1);
    if (!origin.file)
        return kernel->pos;
    origin.column = column;
    return origin;
}
