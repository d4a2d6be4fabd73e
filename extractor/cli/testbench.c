// A program is cached under all that it was made from, so an unchanged run costs only the
// preprocessor. Which files the extractor opens is known only once it has run, so that list is kept
// as a note, and the program's key adds the contents of those files to the note's.
#include "cli/testbench.h"

#include "base/support.h"
#include "cli/testbench_parts.h"
#include "cli/verilated_cpp.h"
#include "emit/glue.h"
#include "emit/glue_intercept.h"
#include "ir/ir.h"

#include <string.h>
#include <sys/stat.h>

static void free_text(void *text)
{
    g_string_free(text, TRUE);
}

static void build_clear(Build *build)
{
    g_ptr_array_unref(build->units);
    g_ptr_array_unref(build->objects);
    g_clear_pointer(&build->maps, g_ptr_array_unref);
    g_clear_pointer(&build->foreign, verilog_free);
    g_clear_pointer(&build->hardware, hardware_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Build, build_clear)

// ---- The user's units ----

static bool preprocess(Build *build)
{
    const SourceRequest *request = &build->options->source;
    g_ptr_array_set_size(build->units, 0);
    for (char **file = request->files; *file; file++) {
        GString *text = compiler_preprocess(&build->compiler, request, *file, build->diags);
        if (!text)
            return false;
        g_ptr_array_add(build->units, text);
    }
    return true;
}

static bool switch_to_clang(Build *build)
{
    if (build->compiler.is_clang)
        return true;
    build->compiler.is_clang = true;
    return preprocess(build);
}

static bool any_unit_matches(const Build *build, const char *pattern, GRegexCompileFlags flags)
{
    FOR_EACH (GString, unit, build->units)
        if (g_regex_match_simple(pattern, unit->str, G_REGEX_RAW | flags, 0))
            return true;
    return false;
}

// HW_COMPONENT defines hw_type_<Type>, and --top may give the type or its name in snake case.
static bool top_is_component(const Build *build)
{
    g_autoptr(GString) pattern = g_string_new("\\bhw_type_");
    for (const char *c = build->options->source.top; *c; c++)
        if (*c != '_')
            g_string_append_printf(pattern, "_*\\x%02x", (unsigned char)*c);
    g_string_append(pattern, "_*\\b");
    return any_unit_matches(build, pattern->str, G_REGEX_CASELESS);
}

// The model level needs no extraction, so the function need not be fit for hardware yet.
static bool count_calls(Build *build)
{
    const char *top = build->options->source.top;
    if (!top || top_is_component(build))
        return true;
    bool found = false;
    FOR_EACH (GString, unit, build->units)
        found |= intercept_function(unit, top, INTERCEPT_COUNT, NULL);
    if (!found)
        diag_error(build->diags, "no-top", nowhere, "no component or function is named '%s'", top);
    return found;
}

static Interception interception_for(const Build *build)
{
    if (build->plan.variant == VARIANT_EXTRACTED)
        return INTERCEPT_COMPARE_EXTRACTED;
    if (build->plan.compares)
        return INTERCEPT_COMPARE;
    const char *level = options_level_of(build->options, build->options->source.top);
    return g_str_equal(level, "model") ? INTERCEPT_COUNT : INTERCEPT_REPLACE;
}

static void intercept_calls(Build *build, const Kernel *kernel)
{
    const Sources *sources = build->hardware->sources;
    for (unsigned i = 0; i < build->units->len; i++) {
        GString *unit = build->units->pdata[i];
        const char *file = build->options->source.files[i];
        if (g_str_equal(file, sources->top.unit) &&
            !intercept_function(unit, sources->top.name, interception_for(build), kernel))
            fatal("cannot find the definition of '%s' in '%s'", sources->top.name, file);
        for (unsigned k = 0; sources->globals && k < sources->globals->len; k++) {
            const Definition *global = &g_array_index(sources->globals, Definition, k);
            if (g_str_equal(file, global->unit))
                intercept_global(unit, global->name, global->function, k);
        }
    }
}

static bool compile_units(Build *build)
{
    const SourceRequest *request = &build->options->source;
    for (unsigned i = 0; i < build->units->len; i++) {
        char *object =
            compiler_compile(&build->compiler, request, request->files[i], build->units->pdata[i]);
        if (object)
            g_ptr_array_add(build->objects, object);
        else
            diag_error(build->diags, "compile", nowhere, "cannot compile '%s'", request->files[i]);
    }
    return build->diags->error_count == 0;
}

// ---- The program ----

static Instrumentation instrumentation_for(const Build *build)
{
    if (build->plan.variant == VARIANT_SANITIZED)
        return INSTRUMENT_UNDEFINED;
    if (build->plan.variant == VARIANT_UNINITIALIZED)
        return INSTRUMENT_UNINITIALIZED;
    return build->plan.compares && build_function(build) ? INSTRUMENT_ACCESSES : INSTRUMENT_NOTHING;
}

// Only the RISC-V host needs libelf. The preprocessor's line markers name each header.
static bool uses_system(const Build *build)
{
    return any_unit_matches(build, "hwkit/hw_(system|workload|hart|elf)\\.h\"", 0);
}

static bool link_program(const Build *build, const char *directory)
{
    g_autofree char *program = g_build_filename(directory, "testbench", NULL);
    g_autofree char *library = support_path("lib/libhwkit.a");
    g_autofree char *system_library = support_path("lib/libhwkit_system.a");
    g_autoptr(Tool) linker = compiler_start_link(&build->compiler);
    tool_add(linker, "-o", program, NULL);
    tool_add_all(linker, build->objects);
    if (uses_system(build))
        tool_add(linker, system_library, "-lelf", NULL);
    tool_add(linker, library, "-lm", NULL);
    if (build->plan.has_rtl)
        tool_add(linker, "-lstdc++", "-pthread", NULL);
    if (build->plan.variant == VARIANT_EXTRACTED && !build_function(build))
        tool_add(linker, "-Wl,--wrap=hw_component_new,--wrap=hw_component_init", NULL);
    if (tool_run(linker))
        return true;
    if (build->plan.variant != VARIANT_NONE) // a diagnosis does without it
        return false;
    if (!strstr(linker->err, "undefined reference") && !strstr(linker->err, "multiple definition"))
        fatal("cannot link the testbench:\n%s", linker->err);
    fputs(linker->err, stderr);
    diag_hint(diag_error(build->diags, "link", nowhere, "cannot link the testbench"),
              "name each of its source files once, the one with main among them");
    return false;
}

static bool build_program(const char *directory, void *data)
{
    Build *build = data;
    if (build->hardware && !hardware_compile(build->hardware, build->options, build->diags))
        return false;
    if (build_function(build))
        intercept_calls(build, build_function(build));
    else if (!build->hardware && !count_calls(build))
        return false;

    build->compiler.instrumentation = instrumentation_for(build);
    LevelJobs *jobs = build->hardware ? level_jobs_start(build) : NULL;
    bool compiled = compile_units(build);
    if (jobs)
        level_jobs_finish(jobs);
    return compiled && build->diags->error_count == 0 && link_program(build, directory);
}

static CacheKey *request_key(const Build *build)
{
    const Options *options = build->options;
    const BuildPlan *plan = &build->plan;
    const char *top = options->source.top;
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *library = support_path("lib/libhwkit.a");
    g_autofree char *system_library = support_path("lib/libhwkit_system.a");
    g_autofree char *front_end = support_path(FRONT_END_MODULE);
    g_autofree char *operators = support_path("share/hwkit/operators.bc");
    g_autofree char *settings =
        g_strdup_printf("%d %d %d %d %d %a %s %s", plan->has_rtl, plan->has_timed, plan->compares,
                        plan->observes, plan->variant, options->compile.clock_ns,
                        options->compile.device, top ? options_level_of(options, top) : "");

    CacheKey *key = cache_key_new();
    cache_key_add_stamp(key, self);
    cache_key_add_stamp(key, front_end);
    cache_key_add_stamp(key, library);
    if (uses_system(build))
        cache_key_add_stamp(key, system_library);
    cache_key_add_stamp(key, operators);
    cache_key_add_stamp(key, HWKIT_CLANG);
    compiler_add_to_key(&build->compiler, key);
    if (plan->has_rtl)
        verilated_add_tools(key);
    cache_key_add(key, settings);
    cache_key_add(key, top);
    cache_key_add(key, plan->shows_signals ? "signals" : NULL);
    cache_key_add(key, options_name_instances(options) ? "members apart" : NULL);
    cache_key_add_all(key, (const char *const *)options->source.include_dirs);
    cache_key_add_all(key, (const char *const *)options->source.defines);
    cache_key_add(key, build->foreign ? build->foreign->text : NULL);
    for (char **path = options->rtl_maps; path && *path; path++)
        cache_key_add_file(key, *path);
    for (char **path = options->rtl_headers; path && *path; path++)
        cache_key_add_file(key, *path);
    FOR_EACH (GString, unit, build->units)
        cache_key_add(key, unit->str);
    return key;
}

static CacheKey *program_key(const CacheKey *request, const char *file_list)
{
    CacheKey *key = g_checksum_copy(request);
    g_auto(GStrv) paths = g_strsplit(file_list, "\n", -1);
    for (char **path = paths; *path; path++)
        cache_key_add_file(key, *path);
    return key;
}

static char *list_files(const GPtrArray *paths)
{
    GString *list = g_string_new(NULL);
    FOR_EACH (const char, path, paths)
        g_string_append_printf(list, "%s%s", list->len ? "\n" : "", path);
    return g_string_free(list, FALSE);
}

static bool any_changed_since(const GPtrArray *paths, gint64 microseconds)
{
    FOR_EACH (const char, path, paths) {
        struct stat status;
        if (stat(path, &status) == 0 &&
            status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 >= microseconds)
            return true;
    }
    return false;
}

static char *build_with_hardware(Build *build, const CacheKey *request, gint64 began)
{
    bool wants_dumps = build->options->compile.dump_directory;
    g_autofree char *noted = wants_dumps ? NULL : cache_read_note(request);
    g_autoptr(CacheKey) noted_key = noted ? program_key(request, noted) : NULL;
    char *program = noted_key ? cache_find(noted_key, "testbench") : NULL;
    if (program)
        return program;

    build->hardware =
        build->foreign ? foreign_read_hardware(build) : hardware_read(build->options, build->diags);
    if (!build->hardware || (build->hardware->sources->needs_clang && !switch_to_clang(build)))
        return NULL;
    const GPtrArray *files = build->hardware->sources->files_read;
    g_autofree char *file_list = list_files(files);
    g_autoptr(CacheKey) key = program_key(request, file_list);
    // After an edit under our feet, the key may not describe what was read: keep it from matching.
    if (wants_dumps || any_changed_since(files, began)) {
        g_autofree char *unique = g_uuid_string_random();
        cache_key_add(key, unique);
    }
    cache_write_note(request, file_list);
    return cache_get(key, "testbench", build_program, build);
}

char *testbench_build(const Options *options, BuildPlan plan, Diags *diags)
{
    gint64 began = g_get_real_time();
    g_auto(Build) build = {
        .options = options,
        .plan = plan,
        .diags = diags,
        .compiler.optimisation = plan.compares ? "-O1" : "-O2",
        .units = g_ptr_array_new_with_free_func(free_text),
        .objects = g_ptr_array_new_with_free_func(g_free),
    };
    if (plan.variant == VARIANT_SANITIZED || plan.variant == VARIANT_UNINITIALIZED)
        build.compiler.optimisation = "-O0";
    build.compiler.is_clang = plan.variant == VARIANT_UNINITIALIZED;
    if (!preprocess(&build) ||
        (any_unit_matches(&build, "\\b_(Bit|Ext)Int\\b", 0) && !switch_to_clang(&build)))
        return NULL;
    build.compiler.is_movable = any_unit_matches(&build, "\\bsim_new\\s*\\(\\s*\\)", 0);
    if (!build.compiler.is_movable && engine_options_use_checkpoints(&options->engine)) {
        diag_error(diags, "usage", nowhere,
                   "--checkpoint and --restore need a testbench that calls sim_new");
        return NULL;
    }
    build.compiler.describes_types =
        engine_options_use_checkpoints(&options->engine) || g_getenv("HWKIT_CHECKPOINT") ||
        g_getenv("HWKIT_RESTORE") ||
        any_unit_matches(&build, "\\bsim_(checkpoint(_at)?|restore)\\s*\\((?!Simulation\\b)", 0);
    // The memory sanitizer would take whatever the runtime writes for uninitialized.
    if (plan.variant == VARIANT_UNINITIALIZED && any_unit_matches(&build, "\\bsim_new\\b", 0))
        return NULL;
    if (plan.has_rtl && options->rtl_files && !foreign_read(&build))
        return NULL;
    g_autoptr(CacheKey) request = request_key(&build);
    if (plan.has_rtl || plan.has_timed)
        return build_with_hardware(&build, request, began);
    return cache_get(request, "testbench", build_program, &build);
}
