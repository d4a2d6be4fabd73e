// The stage as a list of steps: load the program, find the tops, and for each one slice, check,
// merge, write and describe.
#include "source/source.h"

#include "source/composite.h"
#include "source/describe.h"
#include "source/writer.h"

#include <string.h>

static Symbol *find_function(const Program *program, const char *name)
{
    g_autoptr(GPtrArray) found = program_functions_named(program, name);
    if (!found->len) {
        diag_hint(diag_error(program->diags, "no-top", (SourcePos){0},
                             "these sources define no component or function named '%s'", name),
                  "check the name, and that its file is on the command line");
        return NULL;
    }
    // A static namesake is another file's own affair.
    Symbol *top = found->pdata[0];
    FOR_EACH (Symbol, function, found)
        if (function->is_external && !top->is_external)
            top = function;
    FOR_EACH (Symbol, function, found) {
        if (function == top || function->is_external != top->is_external)
            continue;
        Diag *diag = diag_error(program->diags, "no-top", symbol_pos(function),
                                "more than one function is named '%s'", name);
        diag_note(diag, symbol_pos(top), "another is here");
        diag_hint(diag, "rename one, or leave its file off the command line");
        return NULL;
    }
    return top;
}

static Slice *checked_slice(const Program *program, Symbol *top, const Component *component)
{
    Slice *slice = slice_new(program, top, component);
    if (!check_nesting(slice))
        return slice;
    check_calls(slice);
    check_ports(slice);
    check_storage(slice);
    check_subset(slice);
    check_layout(slice);
    check_isolation(slice);
    check_order(slice);
    return slice;
}

static void slice_program(const Program *program, const GPtrArray *components, const char *top,
                          GPtrArray *slices)
{
    FOR_EACH (Component, component, components)
        if (component->function)
            g_ptr_array_add(slices, checked_slice(program, component->function, component));
    if (components->len)
        return;
    if (!top) {
        diag_hint(diag_error(program->diags, "no-top", (SourcePos){0},
                             "these sources have no HW_COMPONENT"),
                  "add the file that has one, or name a plain function with --top");
        return;
    }
    Symbol *function = find_function(program, top);
    if (function)
        g_ptr_array_add(slices, checked_slice(program, function, NULL));
}

static Kernel *named_kernel(const Symbol *top, const Component *component)
{
    Kernel *kernel = kernel_new();
    kernel->kind = component ? component->kind : KERNEL_FUNCTION;
    kernel->name = g_strdup(component ? component->name : top->name);
    kernel->type_name = component ? g_strdup(component->type->name) : NULL;
    kernel->pos = symbol_pos(top);
    return kernel;
}

static Kernel *extract(Slice *slice)
{
    slice_merge(slice);
    slice_hoist_statics(slice);
    Kernel *kernel = named_kernel(slice->top, slice->component);
    kernel->function = g_strdup(slice_name(slice, slice->top));
    const Component *component = slice->component;
    if (component && component->reset) {
        kernel->reset_object = g_strdup(slice_name(slice, component->reset));
        kernel->reset_pos = symbol_pos(component->reset);
    }
    g_autoptr(GHashTable) loops = slice_write(slice, kernel);
    describe_ports(slice, kernel);
    check_port_shapes(kernel, slice->program->diags);
    describe_directives(slice, kernel, loops);
    return kernel;
}

static Definition locate(const Symbol *symbol)
{
    return (Definition){symbol->name, symbol->unit->path, symbol_pos(symbol).file,
                        symbol->owner ? symbol->owner->name : NULL};
}

static bool needs_clang(const Unit *unit)
{
    static const char *const prefixes[] = {
        "_BitInt",
        "_ExtInt",
        "__builtin_bitreverse",
        "__builtin_rotate",
        "__builtin_addc",
        "__builtin_subc",
        "__builtin_elementwise_",
        "__builtin_clzg",
        "__builtin_ctzg",
        "__builtin_popcountg",
        "__builtin_unpredictable",
    };
    for (unsigned i = 0; i < unit->tokens->len; i++) {
        const Token *token = unit_token(unit, i);
        if (token->kind == LEXEME_NUMBER && strpbrk(token->text, "wW"))
            return true;
        for (size_t k = 0; *token->text == '_' && k < G_N_ELEMENTS(prefixes); k++)
            if (g_str_has_prefix(token->text, prefixes[k]))
                return true;
    }
    return false;
}

static Sources *sources_new(const Program *program)
{
    Sources *sources = g_new0(Sources, 1);
    sources->kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
    sources->composites = g_ptr_array_new_with_free_func((GDestroyNotify)composite_free);
    sources->files_read = g_ptr_array_new();
    sources->globals = g_array_new(false, false, sizeof(Definition));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (Unit, unit, program->units) {
        sources->needs_clang |= needs_clang(unit);
        FOR_EACH (char, path, unit->paths)
            if (g_hash_table_add(seen, path))
                g_ptr_array_add(sources->files_read, path);
    }
    return sources;
}

static int compare_diags(const void *a, const void *b)
{
    SourcePos first = (*(Diag *const *)a)->pos;
    SourcePos second = (*(Diag *const *)b)->pos;
    int by_file = g_strcmp0(first.file, second.file);
    return by_file ? by_file : (first.line > second.line) - (first.line < second.line);
}

Sources *sources_read(const SourceRequest *request, Diags *diags)
{
    unsigned errors_before = diags->error_count;
    g_autoptr(Program) program = program_load(request, diags);
    if (!program)
        return NULL;
    g_autoptr(GHashTable) members = composite_types_under(program, request->top);
    g_autoptr(GPtrArray) components = components_find(program, request->top, members);
    g_autoptr(GPtrArray) slices = g_ptr_array_new_with_free_func((GDestroyNotify)slice_free);
    slice_program(program, components, request->top, slices);
    if (diags->error_count == errors_before)
        check_testbench_writes(program, slices);
    g_ptr_array_sort(diags->all, compare_diags);
    if (diags->error_count > errors_before)
        return NULL;

    g_autoptr(Sources) sources = sources_new(program);
    FOR_EACH (Slice, slice, slices) {
        g_ptr_array_add(sources->kernels, extract(slice));
        if (!slice->component)
            sources->top = locate(slice->top);
        FOR_EACH (Symbol, global, slice->shared) {
            Definition definition = locate(global);
            g_array_append_val(sources->globals, definition);
        }
    }
    if (diags->error_count == errors_before)
        composites_read(program, request->top ? members : NULL, sources->kernels,
                        sources->composites);
    return diags->error_count > errors_before ? NULL : g_steal_pointer(&sources);
}

Sources *sources_describe(const SourceRequest *request, Diags *diags)
{
    g_autoptr(Program) program = program_load(request, diags);
    if (!program)
        return NULL;
    g_autoptr(GHashTable) members = composite_types_under(program, request->top);
    g_autoptr(GPtrArray) components = components_find(program, request->top, members);
    Symbol *function =
        components->len || !request->top ? NULL : find_function(program, request->top);
    if (diags->error_count || (!components->len && !function))
        return NULL;

    g_autoptr(Sources) sources = sources_new(program);
    FOR_EACH (Component, component, components) {
        Kernel *kernel = named_kernel(component->function, component);
        describe_table(component, kernel);
        check_port_shapes(kernel, diags);
        g_ptr_array_add(sources->kernels, kernel);
    }
    if (function) {
        Kernel *kernel = named_kernel(function, NULL);
        describe_signature(function, function->definition->cursor, kernel);
        g_ptr_array_add(sources->kernels, kernel);
        sources->top = locate(function);
    }
    composites_read(program, request->top ? members : NULL, sources->kernels, sources->composites);
    return diags->error_count ? NULL : g_steal_pointer(&sources);
}

void sources_free(Sources *sources)
{
    g_ptr_array_unref(sources->composites);
    g_ptr_array_unref(sources->kernels);
    g_ptr_array_unref(sources->files_read);
    g_array_unref(sources->globals);
    g_free(sources);
}
