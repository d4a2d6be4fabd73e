#include "ir/kernel.h"

#include "base/each.h"

#include <string.h>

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

Directive *firing_directive(const Kernel *kernel)
{
    FOR_EACH (Directive, directive, kernel->directives)
        if (kernel->kind == KERNEL_FREE_RUNNING && directive->kind == DIRECTIVE_PIPELINE &&
            !directive->loop_line && !strcmp(directive->function, kernel->function))
            return directive;
    return NULL;
}

bool port_is_memory(const Port *port)
{
    return port->kind == PORT_POINTER || port->kind == PORT_GLOBAL ||
           port->kind == PORT_GLOBAL_POINTER || port->kind == PORT_WINDOW_IN ||
           port->kind == PORT_WINDOW_OUT;
}

bool port_is_output_value(const Port *port)
{
    return (port->kind == PORT_RETURN || port->kind == PORT_REGISTER_OUT) && port->type->size;
}

unsigned port_value_bits(const Port *port)
{
    bool is_integer = port->type->kind == TYPE_INT || port->type->kind == TYPE_BOOL;
    bool is_argument = port->kind == PORT_SCALAR || port->kind == PORT_RETURN;
    return is_integer && is_argument ? port->type->bits : 8 * (unsigned)port->type->size;
}

unsigned window_word_bytes(const Port *port)
{
    const Type *element = type_innermost(port->type);
    return element->size <= 2 ? 4 : element->size;
}

uint64_t window_words(const Port *port)
{
    unsigned word_bytes = window_word_bytes(port);
    return (port->type->size + word_bytes - 1) / word_bytes;
}

const Type *type_innermost(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

const char *const channel_names[HWKIT_CHANNELS] = {"load_command", "load_data", "store_command",
                                                   "store_data", "store_done"};

void kernel_add_channels(Kernel *kernel, Port *master)
{
    uint64_t word = master->type->size;
    const uint64_t sizes[HWKIT_CHANNELS] = {sizeof(HwkitLoad), word, sizeof(uint64_t),
                                            word + HWKIT_STROBE_BYTES(word), 1};
    for (unsigned i = 0; i < HWKIT_CHANNELS; i++) {
        char *spelling = g_strdup_printf("unsigned _BitInt(%u)", 8 * (unsigned)sizes[i]);
        Type type = {TYPE_INT, spelling, sizes[i], 1, .bits = 8 * sizes[i]};
        Type *kept = g_memdup2(&type, sizeof type);
        g_ptr_array_add(kernel->types, kept);
        bool is_input = i == HWKIT_LOAD_DATA || i == HWKIT_STORE_DONE;
        Port channel = {.kind = is_input ? PORT_STREAM_IN : PORT_STREAM_OUT,
                        .name = g_strconcat(master->name, "_", channel_names[i], NULL),
                        .pos = master->pos,
                        .type = kept,
                        .master = master};
        master->channels[i] = g_memdup2(&channel, sizeof channel);
        g_ptr_array_add(kernel->ports, master->channels[i]);
    }
}

bool kernel_has_master(const Kernel *kernel)
{
    FOR_EACH (Port, port, kernel->ports)
        if (port->master)
            return true;
    return false;
}

bool port_is_channel(const Port *port, unsigned channel)
{
    return port->master && port->master->channels[channel] == port;
}
