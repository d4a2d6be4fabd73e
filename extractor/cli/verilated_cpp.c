#include "cli/verilated_cpp.h"

#include "base/each.h"
#include "base/files.h"
#include "base/support.h"
#include "cli/native.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    LARGE_MODEL_BYTES = 400 * 1000, // past this much C++, -O2 takes far longer than it gives back
    HUGE_MODEL_BYTES = 1200 * 1000, // and past this much, -O1 needs a million cycles to pay
    LARGE_CLASS_BYTES = 30 * 1000,
    LEAST_UNIT_BYTES = 100 * 1000, // less does not pay for starting another compiler
};

static const char GLUE_FILE[] = "glue.cpp";

static const char *const cxx_flags[] = {
    "-std=gnu++17", "-w", "-pipe", "-fpie", "-fcf-protection=none", "-DVL_TIME_CONTEXT", NULL};

// These passes compare each store of a function with many others. They take a third of a large
// model's compilation, and find next to nothing.
static const char *const large_model_flags[] = {"-fno-tree-dse", "-fno-dse", "-fno-ipa-modref",
                                                NULL};

// The program behind the `verilator` script, which would spend 50 ms on starting Perl.
Tool *verilator_new(void)
{
    return tool_new("verilator_bin", "verilator");
}

static const char *optimisation_for(size_t model_bytes)
{
    return hardware_optimisation(model_bytes > HUGE_MODEL_BYTES    ? "-O0"
                                 : model_bytes > LARGE_MODEL_BYTES ? "-O1"
                                                                   : "-O2");
}

void verilated_add_tools(CacheKey *key)
{
    g_autofree char *verilator = tool_find("verilator_bin", "verilator");
    g_autofree char *compiler = tool_find("g++", "g++");
    cache_key_add_stamp(key, verilator);
    cache_key_add_stamp(key, compiler);
    cache_key_add_stamp(key, HWKIT_CLANG);
    cache_key_add(key, g_getenv("VERILATOR_ROOT"));
    cache_key_add(key, hardware_optimisation(""));
    cache_key_add_all(key, cxx_flags);
    cache_key_add_all(key, large_model_flags);
}

// ---- What all models share ----

static Tool *with_cxx_flags(Tool *compiler, const char *directory)
{
    g_autoptr(Tool) verilator = verilator_new();
    tool_add(verilator, "--getenv", "VERILATOR_ROOT", NULL);
    tool_run_or_die(verilator);
    const char *root = g_strstrip(verilator->out);

    tool_set_directory(compiler, directory);
    tool_add_list(compiler, "", cxx_flags);
    tool_add_printf(compiler, "-I%s/include", root);
    tool_add_printf(compiler, "-I%s/include/vltstd", root);
    return compiler;
}

static Tool *compiler_new(const char *directory)
{
    return with_cxx_flags(tool_new("g++", "g++"), directory);
}

// Verilator's own $finish lets the run go on, and the second time exits with 0.
static const char runtime_text[] = "#define VL_USER_FINISH\n"
                                   "#include <verilated.cpp>\n"
                                   "#include <verilated_threads.cpp>\n"
                                   "void vl_finish(const char *, int, const char *)\n"
                                   "{\n"
                                   "    fputs(\"hwkit: error: the RTL called $finish before the "
                                   "testbench had ended\\n\", stderr);\n"
                                   "    exit(1);\n"
                                   "}\n";

static bool build_runtime(const char *directory, void *text)
{
    file_put(directory, "runtime.cpp", text);
    g_autoptr(Tool) compiler = compiler_new(directory);
    tool_add(compiler, "-O1", "-c", "runtime.cpp", "-o", "verilated.o", NULL);
    tool_run_or_die(compiler);
    return true;
}

static bool build_header(const char *directory, void *text)
{
    file_put(directory, "prelude.h", text);
    g_autoptr(Tool) compiler = compiler_new(directory);
    tool_add(compiler, optimisation_for(0), "-x", "c++-header", "prelude.h", "-o", "prelude.h.gch",
             NULL);
    tool_run_or_die(compiler);
    return true;
}

static char *shared_product(const char *product, CacheBuildFn build, const char *text)
{
    g_autoptr(CacheKey) key = cache_key_new();
    verilated_add_tools(key);
    cache_key_add(key, text);
    return cache_get(key, product, build, (void *)text);
}

char *verilated_runtime(void)
{
    return shared_product("verilated.o", build_runtime, runtime_text);
}

char *verilated_coverage_runtime(void)
{
    return shared_product("verilated.o", build_runtime, "#include <verilated_cov.cpp>\n");
}

// ---- One model ----

typedef struct {
    char *name;
    size_t size;
    bool runs_once;
} Source;

static void source_clear(void *data)
{
    g_free(((Source *)data)->name);
}

// Those that run once come last, since the pragma before them holds to the unit's end.
static int in_unit_order(const void *left, const void *right)
{
    const Source *a = left, *b = right;
    return a->runs_once != b->runs_once ? a->runs_once - b->runs_once : strcmp(a->name, b->name);
}

static GArray *list_sources(const char *directory)
{
    GArray *sources = g_array_new(false, false, sizeof(Source));
    g_array_set_clear_func(sources, source_clear);
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(name, ".cpp"))
            continue;
        g_autofree char *path = g_build_filename(directory, name, NULL);
        struct stat status;
        if (stat(path, &status) != 0 || !status.st_size) // it ignores a failed write
            fatal("Verilator could not write '%s'; the disk may be full", path);
        Source source = {g_strdup(name), (size_t)status.st_size,
                         g_str_has_suffix(name, "__Slow.cpp")};
        // The model's own class, when large, is nearly all its constructor, with a store for each
        // pin.
        source.runs_once |= *name == 'V' && !strstr(name, "__") && source.size > LARGE_CLASS_BYTES;
        g_array_append_val(sources, source);
    }
    g_array_sort(sources, in_unit_order);
    return sources;
}

typedef struct {
    GString *text;
    size_t size;
} Unit;

// Each source goes to the unit that has least so far, among the first `count` or among the `count`
// from `apart`. Those take the sources that choose their own optimisation, since g++ then drops the
// command line's flags for the whole unit.
static void share_out(const GArray *sources, Unit *units, Unit *apart, unsigned count)
{
    for (unsigned i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        Unit *among = source->runs_once || g_str_equal(source->name, GLUE_FILE) ? apart : units;
        Unit *least = among;
        for (unsigned k = 1; k < count; k++)
            least = among[k].size < least->size ? &among[k] : least;
        if (source->runs_once)
            g_string_append(least->text, "#pragma GCC optimize(\"O0\")\n");
        g_string_append_printf(least->text, "#include \"%s\"\n", source->name);
        least->size += source->size;
    }
}

static void run_compiler(void *compiler, G_GNUC_UNUSED void *unused)
{
    tool_run_or_die(compiler);
    tool_free(compiler);
}

static Tool *model_compiler_new(const char *directory, size_t model_bytes)
{
    const char *optimisation = optimisation_for(model_bytes);
    // Unoptimised, clang is the quicker by far, once a model outweighs Verilator's headers.
    if (model_bytes > HUGE_MODEL_BYTES && g_str_equal(optimisation, "-O0")) {
        Tool *clang = with_cxx_flags(tool_new(HWKIT_CLANG, "clang-" HWKIT_LLVM_VERSION), directory);
        tool_add(clang, optimisation, "-fbracket-depth=4096", NULL);
        return clang;
    }
    g_autofree char *prelude =
        shared_product("prelude.h", build_header, "#include <verilated.h>\n");
    Tool *compiler = compiler_new(directory);
    tool_add(compiler, optimisation, "-include", prelude, NULL);
    if (model_bytes > LARGE_MODEL_BYTES)
        tool_add_list(compiler, "", large_model_flags);
    return compiler;
}

void verilated_compile(const char *directory, const char *glue, const char *object)
{
    file_put(directory, GLUE_FILE, glue);
    g_autoptr(GArray) sources = list_sources(directory);
    size_t size = 0;
    for (unsigned i = 0; i < sources->len; i++)
        if (!g_array_index(sources, Source, i).runs_once)
            size += g_array_index(sources, Source, i).size;
    unsigned jobs = CLAMP(size / LEAST_UNIT_BYTES, 1, g_get_num_processors());
    unsigned count = size > LARGE_MODEL_BYTES ? 2 * jobs : jobs;
    g_autofree Unit *units = g_new(Unit, count);
    for (unsigned k = 0; k < count; k++)
        units[k] = (Unit){g_string_new(NULL), 0};
    share_out(sources, units, units + count - jobs, jobs);

    g_autofree char *include = support_path("include");
    g_autoptr(Tool) linker = tool_new("ld", "binutils");
    tool_set_directory(linker, directory);
    tool_add(linker, "-r", "-o", object, NULL);
    GThreadPool *pool = g_thread_pool_new(run_compiler, NULL, (int)jobs, FALSE, NULL);
    for (unsigned k = 0; k < count; k++) {
        g_autofree char *name = g_strdup_printf("unit%u.cpp", k);
        g_autofree char *part = count > 1 ? g_strdup_printf("unit%u.o", k) : g_strdup(object);
        file_put(directory, name, units[k].text->str);
        g_string_free(units[k].text, TRUE);
        Tool *compiler = model_compiler_new(directory, size);
        tool_add(compiler, "-I", include, "-c", name, "-o", part, NULL);
        g_thread_pool_push(pool, compiler, NULL);
        tool_add(linker, part, NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    if (count > 1)
        tool_run_or_die(linker);
}
