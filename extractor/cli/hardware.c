#include "cli/hardware.h"

#include "emit/verilog_pins.h"
#include "ir/device.h"
#include "ir/ir.h"

#include <errno.h>
#include <math.h>

static Hardware *hardware_new(Sources *sources)
{
    if (!sources)
        return NULL;
    Hardware *hardware = g_new(Hardware, 1);
    *hardware = (Hardware){sources, g_ptr_array_new_with_free_func((GDestroyNotify)design_free)};
    return hardware;
}

Hardware *hardware_read(const Options *options, Diags *diags)
{
    return hardware_new(sources_read(&options->source, diags));
}

// A word for each element, as in Vitis, and whichever sides the Verilog turns out to have.
static void shape_memory(Port *port)
{
    port->word_bytes = type_innermost(port->type)->size;
    port->address_bits = port->count ? index_bits(port_bytes(port) / port->word_bytes)
                                     : 32 - index_bits(port->word_bytes);
    port->sides[0] = port->sides[1] = (MemorySide){.reads = true, .writes = true};
}

Hardware *hardware_describe(const Options *options, Diags *diags)
{
    Hardware *hardware = hardware_new(sources_describe(&options->source, diags));
    if (!hardware)
        return NULL;
    FOR_EACH (Kernel, kernel, hardware->sources->kernels) {
        kernel_name_pins(kernel);
        FOR_EACH (Port, port, kernel->ports)
            if (port->kind == PORT_POINTER)
                shape_memory(port);
        g_ptr_array_add(hardware->designs,
                        design_new(kernel, device_find(options->compile.device),
                                   (unsigned)lround(options->compile.clock_ns * 1000)));
    }
    return hardware;
}

bool hardware_compile(Hardware *hardware, const Options *options, Diags *diags)
{
    if (hardware->designs->len)
        return true;
    const char *dumps = options->compile.dump_directory;
    if (dumps && g_mkdir_with_parents(dumps, 0777) != 0) {
        diag_error(diags, "unwritable-output", (SourcePos){0}, "cannot make '%s': %s", dumps,
                   g_strerror(errno));
        return false;
    }
    FOR_EACH (Kernel, kernel, hardware->sources->kernels) {
        Design *design = compile_kernel(kernel, &options->compile, diags);
        if (design)
            g_ptr_array_add(hardware->designs, design);
    }
    return hardware->designs->len == hardware->sources->kernels->len;
}

void hardware_free(Hardware *hardware)
{
    g_ptr_array_unref(hardware->designs);
    sources_free(hardware->sources);
    g_free(hardware);
}
