#include "cli/hardware.h"

#include "ir/ir.h"

#include <errno.h>

Hardware *hardware_read(const Options *options, Diags *diags)
{
    Sources *sources = sources_read(&options->source, diags);
    if (!sources)
        return NULL;
    Hardware *hardware = g_new(Hardware, 1);
    *hardware = (Hardware){sources, g_ptr_array_new_with_free_func((GDestroyNotify)design_free)};
    return hardware;
}

bool hardware_compile(Hardware *hardware, const Options *options, Diags *diags)
{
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
