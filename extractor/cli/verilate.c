#include "cli/verilate.h"

#include "base/each.h"
#include "base/files.h"
#include "base/preprocessor.h"
#include "base/support.h"
#include "base/tool.h"
#include "cli/verilated_cpp.h"
#include "emit/glue.h"
#include "emit/verilog_pins.h"
#include "foreign/match_pins.h"

#include <string.h>

static const char *const verilator_flags[] = {
    "--cc", "-O3", "--x-assign", "unique", "--x-initial", "unique", "--no-timing", "-Wno-fatal",
    "-Wno-lint", "-Wno-style", "--no-decoration",
    // Verilator and g++ are both quadratic in the depth of an expression.
    "-fno-const-bit-op-tree", "--comp-limit-parens", "32", "--output-split", "8000", NULL};

// A function that is split keeps its temporaries in memory, but a long one is slow to compile.
static const char *statements_per_function(const Verilog *verilog)
{
    enum { SMALL_VERILOG_BYTES = 40 * 1000 };
    return strlen(verilog->text) <= SMALL_VERILOG_BYTES ? "4000" : "1000";
}

// ---- Reading Verilog ----

static Tool *preprocessor_new(bool keeps_places)
{
    Tool *verilator = verilator_new();
    tool_add(verilator, "-E", "-DHWKIT_TAPS", "--relative-includes", keeps_places ? NULL : "-P",
             NULL);
    return verilator;
}

static Verilog *take_verilog(Tool *preprocessor, bool is_generated)
{
    Verilog *verilog = g_new(Verilog, 1);
    *verilog = (Verilog){g_steal_pointer(&preprocessor->out), is_generated};
    return verilog;
}

static bool put_named_text(const char *directory, void *data)
{
    const char **name_and_text = data;
    file_put(directory, name_and_text[0], name_and_text[1]);
    return true;
}

// The file is kept in the cache, where a report can read the lines that coverage names.
Verilog *verilog_from_text(const char *module, const char *generated, bool keeps_places)
{
    g_autofree char *name = g_strconcat(module, ".v", NULL);
    g_autoptr(CacheKey) key = cache_key_new();
    cache_key_add(key, generated);
    g_autofree char *path = cache_get(key, name, put_named_text, (const char *[]){name, generated});
    g_autoptr(Tool) verilator = preprocessor_new(keeps_places);
    tool_add(verilator, path, NULL);
    tool_run_or_die(verilator);
    return take_verilog(verilator, true);
}

// With assertions on, Verilator would stop at these, which the junk on an idle bus may well break.
static void drop_case_checks(Verilog *verilog)
{
    g_autoptr(GRegex) qualifier =
        g_regex_new("\\b(unique0?|priority)(?=\\s+(case[xz]?|if)\\b)", G_REGEX_RAW, 0, NULL);
    g_autofree char *before = verilog->text;
    verilog->text = g_regex_replace_literal(qualifier, before, -1, 0, "", 0, NULL);
}

static bool has_assertions(const Verilog *verilog)
{
    return !verilog->is_generated &&
           g_regex_match_simple("\\bassert\\s*(\\(|property\\b)", verilog->text, G_REGEX_RAW, 0);
}

Verilog *verilog_from_files(char **files, char **include_dirs, Diags *diags)
{
    g_autoptr(Tool) verilator = preprocessor_new(true);
    tool_add_list(verilator, "-I", (const char *const *)include_dirs);
    tool_add_list(verilator, "", (const char *const *)files);
    Preprocessing outcome = preprocessor_run(verilator, files[1] ? "--rtl" : files[0], diags);
    if (outcome == PREPROCESSOR_FAILED) {
        fputs(verilator->err, stderr);
        diag_error(diags, "bad-rtl", nowhere, "Verilator cannot read the Verilog given by --rtl");
    }
    if (outcome != PREPROCESSED)
        return NULL;
    Verilog *verilog = take_verilog(verilator, false);
    drop_case_checks(verilog);
    return verilog;
}

void verilog_free(Verilog *verilog)
{
    g_free(verilog->text);
    g_free(verilog);
}

bool verilog_has_module(const Verilog *verilog, const char *module)
{
    g_autofree char *pattern = g_strdup_printf("\\bmodule\\s+\\\\?%s\\b", module);
    return g_regex_match_simple(pattern, verilog->text, G_REGEX_RAW, 0);
}

// ---- One model ----

static Tool *translator_new(const ModelRequest *model)
{
    Tool *verilator = verilator_new();
    tool_add_list(verilator, "", verilator_flags);
    tool_add(verilator, "--output-split-cfuncs", statements_per_function(model->verilog), NULL);
    const RtlMap *map = model->map;
    tool_add(verilator, "--top-module", map && map->module ? map->module : model->module, NULL);
    for (unsigned i = 0; map && i < map->rules->len; i++) {
        const MapRule *rule = map->rules->pdata[i];
        if (rule->kind == RULE_PARAMETER)
            tool_add_printf(verilator, "-G%s=%s", rule->key, rule->value);
    }
    if (has_assertions(model->verilog))
        tool_add(verilator, "--assert", NULL);
    if (model->shows_signals)
        tool_add(verilator, "--public-flat-rw", "--coverage-line", NULL);
    tool_add(verilator, "--Mdir", ".", NULL);
    tool_add(verilator, "--prefix", NULL);
    tool_add_printf(verilator, "V%s", model->module);
    return verilator;
}

static bool translate(const ModelRequest *model, const char *directory)
{
    g_autofree char *name = g_strconcat(model->module, ".v", NULL);
    file_put(directory, name, model->verilog->text);
    g_autoptr(Tool) verilator = translator_new(model);
    tool_set_directory(verilator, directory);
    tool_add(verilator, name, NULL);
    if (model->verilog->is_generated) {
        tool_run_or_die(verilator);
        return true;
    }
    if (tool_run(verilator))
        return true;
    fputs(verilator->err, stderr);
    return false;
}

static ModelOrigin origin_of(const ModelRequest *model, const char *root_header)
{
    return (ModelOrigin){model->verilog->text, root_header, !model->verilog->is_generated,
                         model->shows_signals, has_assertions(model->verilog)};
}

// Verilator can give the temporaries that it cuts from a deep expression a type narrower than
// the width in their comments, and they then lose bits.
static void widen_temporaries(const char *directory)
{
    static const char *const mends[][2] = {{"CData/*31:0*/", "IData"},
                                           {"SData/*31:0*/", "IData"},
                                           {"CData/*63:0*/", "QData"},
                                           {"SData/*63:0*/", "QData"},
                                           {"IData/*63:0*/", "QData"}};
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        g_ptr_array_add(names, g_strdup(name));
    FOR_EACH (char, name, names) {
        g_autofree char *original = file_read(directory, name);
        g_autoptr(GString) text = g_string_new(original);
        unsigned mended = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(mends); i++) {
            g_autofree char *narrow = g_strconcat(mends[i][0], " __Vdeeptemp", NULL);
            g_autofree char *wide = g_strconcat(mends[i][1], " __Vdeeptemp", NULL);
            mended += g_string_replace(text, narrow, wide, 0);
        }
        if (mended)
            file_put(directory, name, text->str);
    }
}

static bool build_model(const char *directory, void *data)
{
    const ModelRequest *model = data;
    g_autoptr(TempDir) work = temp_dir_new();
    if (!translate(model, work))
        return false;

    g_autofree char *header_name = g_strdup_printf("V%s.h", model->module);
    g_autofree char *header = file_read(work, header_name);
    g_autoptr(GPtrArray) pins = model_pins(header);
    g_autoptr(Diags) diags = diags_new(); // the build's are not for this thread
    if (model->map)
        match_pins(pins, model->wanted, model->map, diags);
    diags_print(diags, stderr);
    if (diags->error_count)
        return false;
    g_autofree char *root_name = g_strdup_printf("V%s___024root.h", model->module);
    g_autofree char *root = file_read(work, root_name);
    g_autofree char *glue = emit_verilator_glue(model->module, pins, origin_of(model, root));
    widen_temporaries(work);
    g_autofree char *object = g_build_filename(directory, "model.o", NULL);
    verilated_compile(work, glue, object);
    return true;
}

static void add_map_to_key(CacheKey *key, const ModelRequest *model)
{
    g_autoptr(GString) text = g_string_new(model->map->module);
    FOR_EACH (MapRule, rule, model->map->rules)
        g_string_append_printf(text, "\n%d %s %s %" G_GUINT64_FORMAT " %d", rule->kind, rule->key,
                               rule->value ? rule->value : "", rule->number, rule->inverts);
    for (unsigned i = 0; i < model->wanted->len; i++) {
        const Pin *pin = &g_array_index(model->wanted, Pin, i);
        g_string_append_printf(text, "\n%s %u %d", pin->name, pin->width, pin->is_output);
    }
    cache_key_add(key, text->str);
}

char *verilate_model(const ModelRequest *model)
{
    g_autofree char *abi = support_path("include/hwkit/hw_design.h");
    g_autoptr(GPtrArray) no_pins = model_pins("");
    g_autofree char *glue = emit_verilator_glue(model->module, no_pins, origin_of(model, ""));
    g_autoptr(CacheKey) key = cache_key_new();
    verilated_add_tools(key);
    cache_key_add_all(key, verilator_flags);
    cache_key_add(key, statements_per_function(model->verilog));
    cache_key_add(key, HWKIT_VERSION);
    cache_key_add_file(key, abi);
    cache_key_add(key, glue);
    cache_key_add(key, model->verilog->text);
    if (model->map)
        add_map_to_key(key, model);
    return cache_get(key, "model.o", build_model, (void *)model);
}
