// The program's way into source/ and lower/. They are a module that is opened on first use, since
// loading libclang and LLVM takes longer than all the rest of a cached run.
#include "base/support.h"
#include "base/tool.h"
#include "lower/lower.h"
#include "source/source.h"

#include <dlfcn.h>

static void *find_function(const char *name)
{
    g_autofree char *path = support_path(FRONT_END_MODULE);
    void *module = dlopen(path, RTLD_LAZY);
    void *function = module ? dlsym(module, name) : NULL;
    if (!function)
        fatal("cannot load the compiler, which needs the packages libclang1-" HWKIT_LLVM_VERSION
              " and libllvm" HWKIT_LLVM_VERSION ": %s",
              dlerror());
    return function;
}

#define IN_MODULE(function) ((__typeof__(function) *)find_function(#function))

Sources *sources_read(const SourceRequest *request, Diags *diags)
{
    return IN_MODULE(sources_read)(request, diags);
}

Sources *sources_describe(const SourceRequest *request, Diags *diags)
{
    return IN_MODULE(sources_describe)(request, diags);
}

void sources_free(Sources *sources)
{
    IN_MODULE(sources_free)(sources);
}

bool lower_kernel(Design *design, const char *dump_path, Diags *diags)
{
    return IN_MODULE(lower_kernel)(design, dump_path, diags);
}
