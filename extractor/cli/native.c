#include "cli/native.h"

#include "base/dialect.h"
#include "base/files.h"
#include "base/preprocessor.h"
#include "base/support.h"

// Without inlining, the model's own stack stays apart from its caller's.
#define WATCH_FLAGS "-fno-inline", "-fsanitize=kernel-address", "-fsanitize-coverage=trace-pc"
static const char *const gcc_watch_flags[] = {
    WATCH_FLAGS, "--param=asan-instrumentation-with-call-threshold=0", "--param=asan-stack=0",
    "--param=asan-globals=0", NULL};
static const char *const clang_watch_flags[] = {
    WATCH_FLAGS,
    "-mllvm=-asan-instrumentation-with-call-threshold=0",
    "-mllvm=-asan-stack=0",
    "-mllvm=-asan-globals=0",
    "-mllvm=-asan-opt-globals=0",
    NULL};
static const char watch_link_flag[] =
    "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=strcpy,--wrap=stpcpy,"
    "--wrap=strncpy,--wrap=strlen";

// What wraps at every level is not undefined here.
static const char *const undefined_flags[] = {
    "-g", "-fsanitize=address,undefined,float-cast-overflow", "-fsanitize-recover=address",
    "-fno-sanitize=signed-integer-overflow,shift-base,alignment,pointer-overflow", NULL};
static const char *const uninitialized_flags[] = {"-g", "-fsanitize=memory",
                                                  "-fsanitize-memory-track-origins=1", NULL};

static const char *const *instrumentation_flags(const Compiler *compiler)
{
    switch (compiler->instrumentation) {
    case INSTRUMENT_ACCESSES: return compiler->is_clang ? clang_watch_flags : gcc_watch_flags;
    case INSTRUMENT_UNDEFINED: return undefined_flags;
    case INSTRUMENT_UNINITIALIZED: return uninitialized_flags;
    case INSTRUMENT_NOTHING: break;
    }
    return NULL;
}

const char *hardware_optimisation(const char *usual)
{
    static const char *const flags[] = {"-O0", "-O1", "-O2"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (g_strcmp0(g_getenv("HWKIT_OPT"), flags[i] + strlen("-O")) == 0)
            return flags[i];
    return usual;
}

static Tool *compiler_start(const Compiler *compiler)
{
    return compiler->is_clang ? tool_new(HWKIT_CLANG, "clang-" HWKIT_LLVM_VERSION)
                              : tool_new("gcc", "gcc");
}

Tool *compiler_start_link(const Compiler *compiler)
{
    Tool *tool = compiler_start(compiler);
    tool_add(tool, compiler->is_movable ? "-pie" : "-no-pie", "-Wl,--build-id",
             "-Wl,--wrap=main,--wrap=exit,--wrap=abort", NULL);
    if (compiler->instrumentation == INSTRUMENT_ACCESSES)
        tool_add(tool, watch_link_flag, NULL);
    else
        tool_add_list(tool, "", instrumentation_flags(compiler));
    return tool;
}

static Tool *start_with_flags(const Compiler *compiler)
{
    Tool *tool = compiler_start(compiler);
    tool_add_list(tool, "", dialect_flags);
    tool_add(tool, compiler->optimisation, "-pipe", compiler->is_movable ? "-fpie" : "-fno-pie",
             "-fstack-clash-protection", NULL);
    if (compiler->describes_types)
        tool_add(tool, "-g", NULL);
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
                             const char *file, Diags *diags)
{
    g_autoptr(Tool) tool = start_on_source(compiler, request);
    tool_add(tool, "-w", "-E", file, NULL);
    Preprocessing outcome = preprocessor_run(tool, file, diags);
    if (outcome == PREPROCESSOR_FAILED) {
        fputs(tool->err, stderr);
        diag_error(diags, "compile", (SourcePos){0}, "cannot compile '%s'", file);
    }
    return outcome == PREPROCESSED ? g_string_new(tool->out) : NULL;
}

void compiler_add_to_key(const Compiler *compiler, CacheKey *key)
{
    g_autoptr(Tool) tool = start_with_flags(compiler);
    cache_key_add_stamp(key, tool->argv->pdata[0]);
    cache_key_add_all(key, (const char *const *)tool->argv->pdata);
    cache_key_add_all(key, instrumentation_flags(compiler));
}

typedef struct {
    const Compiler *compiler;
    const char *text;
    bool is_generated;
    char *messages;
} Job;

static bool build_object(const char *directory, void *data)
{
    Job *job = data;
    g_autofree char *input = file_write(directory, "unit.i", job->text);
    g_autofree char *output = g_build_filename(directory, "unit.o", NULL);
    g_autoptr(Tool) tool = start_with_flags(job->compiler);
    tool_add_list(tool, "", instrumentation_flags(job->compiler));
    if (job->is_generated)
        tool_add(tool, "-fno-common", "-fno-math-errno", NULL);
    // A checkpoint knows its program by its contents, which must not depend on where it was built.
    g_autofree char *here = g_get_current_dir();
    g_autofree char *anywhere = g_strdup_printf("-fdebug-prefix-map=%s=.", here);
    if (job->compiler->describes_types)
        tool_add(tool, anywhere, NULL);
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
    Job job = {compiler, text->str, false, NULL};
    char *object = cached_object(&job);
    g_autofree char *messages = job.messages;
    if (object)
        return object;
    // Again from the file itself, for messages that know its columns. A mistake inside one of our
    // macros would otherwise give pages of errors, at lines of our headers.
    g_autoptr(Tool) again = start_on_source(compiler, request);
    if (compiler->is_clang)
        tool_add(again, "-ferror-limit=3", "-fmacro-backtrace-limit=1", NULL);
    else
        tool_add(again, "-fmax-errors=3", "-ftrack-macro-expansion=0", NULL);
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

    Job job = {compiler, preprocessor->out, true, NULL};
    char *object = cached_object(&job);
    g_autofree char *messages = job.messages;
    if (!object)
        fatal("cannot compile generated C:\n%s", messages);
    return object;
}
