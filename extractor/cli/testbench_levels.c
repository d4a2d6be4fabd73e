// The objects that give a testbench its hardware: Verilated models, timed code and their glue.
#include "cli/testbench_parts.h"
#include "cli/verilated_cpp.h"

#include "base/files.h"
#include "emit/composite.h"
#include "emit/glue.h"
#include "emit/timed.h"
#include "emit/verilog.h"
#include "emit/verilog_pins.h"

#include <string.h>

typedef struct Job {
    char *(*make)(const struct Job *job); // gives an object's path, or NULL
    const Build *build;
    char *text;
    const char *module;
    const Kernel *kernel;
    char *object;
} Job;

struct LevelJobs {
    Build *build;
    GThreadPool *pool;
    GPtrArray *all; // of Job
};

static char *make_runtime(G_GNUC_UNUSED const Job *job)
{
    return verilated_runtime();
}

static char *make_coverage_runtime(G_GNUC_UNUSED const Job *job)
{
    return verilated_coverage_runtime();
}

static char *make_model(const Job *job)
{
    g_autoptr(Verilog) generated =
        job->text ? verilog_from_text(job->module, job->text, job->build->plan.shows_signals)
                  : NULL;
    g_autoptr(GArray) wanted = !generated && job->kernel ? top_pins(job->kernel) : NULL;
    return verilate_model(&(ModelRequest){generated ? generated : job->build->foreign, job->module,
                                          wanted ? foreign_map(job->build, job->module) : NULL,
                                          wanted, job->build->plan.shows_signals});
}

static char *make_glue(const Job *job)
{
    return compiler_compile_generated(
        &(Compiler){.optimisation = "-O0", .is_movable = job->build->compiler.is_movable},
        job->text, NULL);
}

// Timed code is one function, and clang's optimiser is quadratic in the size of that.
static char *make_timed(const Job *job)
{
    enum { LARGE_BYTES = 600 * 1000, HUGE_BYTES = 1000 * 1000 };
    size_t size = strlen(job->text);
    const char *usual = size > HUGE_BYTES                                 ? "-O0"
                        : size > LARGE_BYTES || job->build->plan.compares ? "-O1"
                                                                          : "-O2";
    Compiler clang = {.is_clang = true,
                      .optimisation = hardware_optimisation(usual),
                      .is_movable = job->build->compiler.is_movable};
    return compiler_compile_generated(&clang, job->text, NULL);
}

// The extracted C defines the same names as the sources that it came from.
static bool hide_symbols(const char *directory, void *object)
{
    g_autofree char *hidden = g_build_filename(directory, "extracted.o", NULL);
    g_autoptr(Tool) objcopy = tool_new("objcopy", "binutils");
    tool_add(objcopy, "--wildcard", "--keep-global-symbol=hwkit_extracted*", object, hidden, NULL);
    tool_run_or_die(objcopy);
    return true;
}

static char *make_extracted(const Job *job)
{
    g_autoptr(TempDir) headers = temp_dir_new();
    FOR_EACH (KernelFile, header, job->kernel->headers)
        file_put(headers, header->name, header->text);
    Compiler clang = {.is_clang = true,
                      .optimisation = "-O1",
                      .instrumentation = job->build->compiler.instrumentation,
                      .is_movable = job->build->compiler.is_movable};
    g_autofree char *object = compiler_compile_generated(&clang, job->text, headers);
    g_autoptr(CacheKey) key = cache_key_new();
    cache_key_add(key, object);
    return cache_get(key, "extracted.o", hide_symbols, object);
}

static void run_job(void *data, G_GNUC_UNUSED void *unused)
{
    Job *job = data;
    job->object = job->make(job);
}

// Takes the job's text.
static void add_job(LevelJobs *jobs, Job job)
{
    job.build = jobs->build;
    Job *copy = g_memdup2(&job, sizeof job);
    g_ptr_array_add(jobs->all, copy);
    g_thread_pool_push(jobs->pool, copy, NULL);
}

// A composite's model holds its members, which need their own only if they may run apart from it.
static bool needs_own_rtl(const Build *build, const char *type_name)
{
    if (!build->plan.has_rtl)
        return false;
    if (!composites_hold(build->hardware->sources->composites, type_name) ||
        options_name_instances(build->options))
        return true;
    g_autofree char *call = g_strdup_printf("hw_component_new(hw_type_%s()", type_name);
    FOR_EACH (GString, unit, build->units)
        if (strstr(unit->str, call))
            return true;
    return false;
}

static void add_composite(LevelJobs *jobs, const Composite *composite)
{
    const Build *build = jobs->build;
    g_autoptr(CompositePins) top = composite_pins_new(composite);
    bool is_foreign = foreign_replaces(build, top->module);
    add_job(jobs,
            (Job){.make = make_model,
                  .text = is_foreign ? NULL : emit_composite_verilog(top, build->hardware->designs),
                  .module = top->module});
}

static GlueEntry add_design(LevelJobs *jobs, unsigned index)
{
    const Build *build = jobs->build;
    const GPtrArray *designs = build->hardware->designs;
    const Design *design = designs->pdata[index];
    const char *module = top_module_name(design->kernel);
    GlueEntry entry = {design, needs_own_rtl(build, design->kernel->type_name),
                       foreign_replaces(build, module), build->plan.has_timed, build->plan.has_rtl};
    if (entry.has_rtl)
        add_job(jobs, (Job){.make = make_model,
                            .text = entry.rtl_is_foreign ? NULL : emit_verilog(design),
                            .module = module,
                            .kernel = design->kernel});
    if (entry.has_timed) {
        char *text = emit_timed(design, build->plan.observes);
        g_autofree char *name = g_strconcat(design->kernel->name, ".timed.c", NULL);
        if (build->options->compile.dump_directory)
            file_put(build->options->compile.dump_directory, name, text);
        add_job(jobs, (Job){.make = make_timed, .text = text});
    }
    if (build->plan.variant == VARIANT_EXTRACTED)
        add_job(jobs, (Job){.make = make_extracted,
                            .text = emit_extracted_glue(design->kernel, index, designs->len),
                            .kernel = design->kernel});
    return entry;
}

static bool foreign_rtl_is_used(const Build *build)
{
    g_autoptr(GString) wanted = g_string_new(NULL);
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    FOR_EACH (Design, design, build->hardware->designs)
        if (needs_own_rtl(build, design->kernel->type_name))
            g_ptr_array_add(modules, (char *)top_module_name(design->kernel));
    FOR_EACH (Composite, composite, build->hardware->sources->composites)
        if (needs_own_rtl(build, composite->type_name))
            g_ptr_array_add(modules, (char *)verilog_identifier("%s", composite->name));
    FOR_EACH (char, module, modules) {
        if (foreign_replaces(build, module))
            return true;
        g_string_append_printf(wanted, "%s'%s'", wanted->len ? " or " : "", module);
    }
    diag_hint(diag_error(build->diags, "bad-rtl", (SourcePos){0},
                         "the Verilog given by --rtl has no module %s", wanted->str),
              "name its top module like the block that it replaces, or give `module NAME` in an "
              "--rtl-map");
    return false;
}

LevelJobs *level_jobs_start(Build *build)
{
    if (build->foreign && !foreign_rtl_is_used(build))
        return NULL;
    LevelJobs *jobs = g_new(LevelJobs, 1);
    *jobs = (LevelJobs){build,
                        g_thread_pool_new(run_job, NULL, (int)g_get_num_processors(), FALSE, NULL),
                        g_ptr_array_new_with_free_func(g_free)};
    if (build->plan.has_rtl)
        add_job(jobs, (Job){.make = make_runtime});
    if (build->plan.has_rtl && build->plan.shows_signals)
        add_job(jobs, (Job){.make = make_coverage_runtime});
    const GPtrArray *designs = build->hardware->designs;
    g_autofree GlueEntry *entries = g_new(GlueEntry, designs->len);
    for (unsigned i = 0; i < designs->len; i++)
        entries[i] = add_design(jobs, i);
    g_autoptr(GPtrArray) composites = g_ptr_array_new();
    FOR_EACH (Composite, composite, build->hardware->sources->composites) {
        if (!needs_own_rtl(build, composite->type_name))
            continue;
        g_ptr_array_add(composites, composite);
        add_composite(jobs, composite);
    }
    add_job(jobs, (Job){.make = make_glue, .text = emit_glue(entries, designs->len, composites)});
    return jobs;
}

void level_jobs_finish(LevelJobs *jobs)
{
    g_thread_pool_free(jobs->pool, FALSE, TRUE);
    FOR_EACH (Job, job, jobs->all) {
        if (job->object)
            g_ptr_array_add(jobs->build->objects, job->object);
        else
            diag_hint(diag_error(jobs->build->diags, "bad-rtl", (SourcePos){0},
                                 "cannot build '%s' from the Verilog given by --rtl", job->module),
                      "each file that it needs, or their folder, must be given with --rtl");
        g_free(job->text);
    }
    g_ptr_array_unref(jobs->all);
    g_free(jobs);
}
