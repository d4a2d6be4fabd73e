#include "cli/native.h"

#include "base/files.h"
#include "base/support.h"

Tool *compiler_start(const Compiler *compiler)
{
    return compiler->is_clang ? tool_new(HWKIT_CLANG, "clang-" HWKIT_LLVM_VERSION)
                              : tool_new("gcc", "gcc");
}

static Tool *start_with_flags(const Compiler *compiler)
{
    Tool *tool = compiler_start(compiler);
    tool_add_list(tool, "", source_dialect_flags);
    tool_add(tool, compiler->optimisation, "-pipe", "-fno-pie", "-fstack-clash-protection", NULL);
    return tool;
}

// Fortified calls would hide a kernel's memcpy from co-simulation.
static Tool *start_on_source(const Compiler *compiler, const SourceRequest *request)
{
    Tool *tool = start_with_flags(compiler);
    g_autofree char *include = support_path("include");
    tool_add(tool, "-U_FORTIFY_SOURCE", NULL);
    tool_add_list(tool, "-I", (const char *const *)request->include_dirs);
    tool_add_list(tool, "-D", (const char *const *)request->defines);
    tool_add(tool, "-I", include, "-x", "c", NULL);
    return tool;
}

GString *compiler_preprocess(const Compiler *compiler, const SourceRequest *request,
                             const char *file)
{
    g_autoptr(Tool) tool = start_on_source(compiler, request);
    tool_add(tool, "-w", "-E", file, NULL);
    if (tool_run(tool))
        return g_string_new(tool->out);
    fputs(tool->err, stderr);
    return NULL;
}

void compiler_add_to_key(const Compiler *compiler, CacheKey *key)
{
    g_autoptr(Tool) tool = start_with_flags(compiler);
    cache_key_add_stamp(key, tool->argv->pdata[0]);
    cache_key_add_all(key, (const char *const *)tool->argv->pdata);
    cache_key_add_all(key, compiler->instrumentation);
}

typedef struct {
    const Compiler *compiler;
    const char *text;
    char *messages;
} Job;

static bool build_object(const char *directory, void *data)
{
    Job *job = data;
    g_autofree char *input = file_write(directory, "unit.i", job->text);
    g_autofree char *output = g_build_filename(directory, "unit.o", NULL);
    g_autoptr(Tool) tool = start_with_flags(job->compiler);
    tool_add_list(tool, "", job->compiler->instrumentation);
    tool_add(tool, "-w", "-c", input, "-o", output, NULL);
    bool compiled = tool_run(tool);
    job->messages = g_steal_pointer(&tool->err);
    file_remove_tree(input);
    return compiled;
}

static char *cached_object(Job *job)
{
    g_autoptr(CacheKey) key = cache_key_new();
    compiler_add_to_key(job->compiler, key);
    cache_key_add(key, job->text);
    return cache_get(key, "unit.o", build_object, job);
}

char *compiler_compile(const Compiler *compiler, const SourceRequest *request, const char *file,
                       const GString *text)
{
    Job job = {compiler, text->str, NULL};
    char *object = cached_object(&job);
    g_autofree char *messages = job.messages;
    if (object)
        return object;
    // Again from the file itself, for messages that know its macros and columns.
    g_autoptr(Tool) again = start_on_source(compiler, request);
    tool_add(again, "-c", file, "-o", "/dev/null", NULL);
    if (tool_run(again))
        fatal("cannot compile '%s' with the code that joins it to the hardware:\n%s", file,
              messages);
    fputs(again->err, stderr);
    return NULL;
}

char *compiler_compile_generated(const Compiler *compiler, const char *text, const char *directory)
{
    g_autoptr(TempDir) work = temp_dir_new();
    file_put(work, "generated.c", text);
    SourceRequest request = {.include_dirs = (char *[]){(char *)directory, NULL}};
    g_autoptr(Tool) preprocessor = start_on_source(compiler, &request);
    tool_set_directory(preprocessor, work);
    tool_add(preprocessor, "-w", "-E", "-P", "generated.c", NULL);
    tool_run_or_die(preprocessor);

    Job job = {compiler, preprocessor->out, NULL};
    char *object = cached_object(&job);
    g_autofree char *messages = job.messages;
    if (!object)
        fatal("cannot compile generated C:\n%s", messages);
    return object;
}
