// Finds the globals that a plain function shares with its testbench, and checks that every port has
// a type that can travel on wires.
#include "source/slice.h"

#include <string.h>

static void add_unseen(GPtrArray *list, GHashTable *seen, Symbol *symbol)
{
    if (g_hash_table_add(seen, symbol))
        g_ptr_array_add(list, symbol);
}

static bool runs_by_itself(const Symbol *function)
{
    const Node *definition = function->definition;
    for (unsigned i = definition->item->first; i < definition->at; i++)
        if (is_one_of(unit_token(function->unit, i)->text,
                      "constructor destructor __constructor__ __destructor__"))
            return true;
    return g_str_equal(function->name, "main");
}

// Without a `main`, the testbench is elsewhere, and may use anything that is not static.
static bool is_testbench_root(const Slice *slice, const Symbol *symbol, bool has_main)
{
    if (!slice_definition(symbol) || !symbol->at_file_scope)
        return false;
    if (has_main)
        return symbol->kind == SYMBOL_FUNCTION && runs_by_itself(symbol);
    return symbol->is_external && (symbol->kind == SYMBOL_VARIABLE || !slice_has(slice, symbol));
}

// The C library keeps no pointer that it is given, so `puts(log)` lends nothing.
static bool lends_address(Node *reference)
{
    const Node *user = reference->parent;
    while (node_is_wrapper(user) || node_is_unary(user, CXUnaryOperator_AddrOf))
        user = user->parent;
    const Symbol *callee = user->kind == CXCursor_CallExpr ? node_callee(user) : NULL;
    return node_use(reference) == USE_ADDRESS && (!callee || callee->definition);
}

// The set of functions and variables that the testbench reaches other than through the top.
static GHashTable *find_testbench(const Slice *slice)
{
    GHashTable *seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GPtrArray) mains = program_functions_named(slice->program, "main");
    g_hash_table_add(seen, slice->top);
    FOR_EACH (Unit, unit, slice->program->units)
        FOR_EACH (Symbol, symbol, unit->symbols)
            if (is_testbench_root(slice, symbol, mains->len > 0))
                add_unseen(found, seen, symbol);
    FOR_EACH (Symbol, symbol, found) {
        Node *root = symbol->at_file_scope ? slice_definition(symbol) : NULL;
        for (Node *node = root; node; node = node_next_evaluated(node, root)) {
            if (node->kind != CXCursor_DeclRefExpr)
                continue;
            add_unseen(found, seen, node->symbol->linked);
            if (node->symbol->is_static && lends_address(node))
                g_hash_table_add(slice->passed, node->symbol->linked);
        }
    }
    return seen;
}

static bool may_change(const Symbol *variable)
{
    return !type_is_const(variable->definition->type) &&
           (variable->is_written || variable->is_addressed);
}

static void refuse_shared_static(const Slice *slice, const Symbol *variable)
{
    diag_hint(slice_error(slice, variable->definition, "shared-static",
                          "both the kernel and the testbench call '%s', and so share its static "
                          "'%s'",
                          variable->owner->name, variable->name),
              "move '%s' out of the function, which makes it a port", variable->name);
}

static void find_shared(Slice *slice)
{
    g_autoptr(GHashTable) testbench = find_testbench(slice);
    FOR_EACH (Part, part, slice->parts) {
        FOR_EACH (Symbol, symbol, part->unit->symbols) {
            if (!symbol->is_static || !slice_definition(symbol) ||
                !g_hash_table_contains(testbench, symbol))
                continue;
            CXType type = symbol->definition->type;
            bool is_local = symbol->owner && symbol->used_by_hardware && may_change(symbol);
            if (is_local && !static_can_move(symbol))
                refuse_shared_static(slice, symbol);
            else if (is_local)
                g_ptr_array_add(slice->shared, symbol);
            // A table of pointers cannot be a port, and need not be if it never changes.
            else if (slice_has(slice, symbol) &&
                     (type_holds_pointer(type) ? may_change(symbol) : !type_is_const(type)))
                g_ptr_array_add(slice->shared, symbol);
        }
    }
}

static bool holds_unusual_number(CXType type)
{
    type = type_element(type);
    g_autoptr(GArray) fields = type_fields(type);
    for (unsigned i = 0; i < fields->len; i++)
        if (holds_unusual_number(clang_getCursorType(g_array_index(fields, CXCursor, i))))
            return true;
    return type_advice(type) != NULL;
}

static void check_port_type(const Slice *slice, const Symbol *port, CXType type)
{
    Diags *diags = slice->program->diags;
    const char *role = port->kind == SYMBOL_FUNCTION ? "the result of" : "the port";
    const Symbol *marked = type_marked_field(port->unit, type);
    if (type_holds_pointer(type)) {
        diag_hint(diag_error(diags, "port-type", symbol_pos(port), "%s '%s' carries a pointer",
                             role, port->name),
                  "an address means nothing outside the hardware; pass an index, or the data");
    } else if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto) {
        diag_hint(diag_error(diags, "port-type", symbol_pos(port),
                             "the port '%s' points to a function that hardware cannot know",
                             port->name),
                  "pass a number, and choose the function inside the kernel");
    } else if (marked) {
        Diag *diag = diag_error(diags, "port-type", symbol_pos(port),
                                "%s '%s' has a simulation-only field", role, port->name);
        diag_note(diag, symbol_pos(marked), "'%s' is stripped from it", marked->name);
        diag_hint(diag, "both sides of a port must agree on its layout; remove the mark");
    } else if (holds_unusual_number(type)) {
        diag_hint(diag_error(diags, "unsupported-type", symbol_pos(port),
                             "%s '%s' holds a type that has no hardware", role, port->name),
                  "use integers, float or double");
    }
}

static void check_pointer_unchanged(const Slice *slice, const Symbol *pointer)
{
    FOR_EACH (Symbol, symbol, slice->symbols) {
        Node *root = slice_definition(symbol);
        for (Node *node = root; node; node = node_next_hardware(node, root))
            if (node->kind == CXCursor_DeclRefExpr && node->symbol->linked == pointer &&
                node_use(node) != USE_READ)
                diag_hint(slice_error(slice, node, "port-type",
                                      "the kernel may change the pointer '%s', which the "
                                      "testbench uses too",
                                      pointer->name),
                          "walk a local copy of it, or share an index instead");
    }
}

static void check_function_ports(Slice *slice)
{
    const Node *definition = slice->top->definition;
    FOR_EACH_CHILD(parameter, definition)
    {
        if (parameter->kind != CXCursor_ParmDecl || !parameter->symbol->used_by_hardware)
            continue;
        CXType type = parameter->type;
        check_port_type(slice, parameter->symbol,
                        type_is_pointer_like(type) ? type_pointee(type) : type);
    }
    check_port_type(slice, slice->top, clang_getResultType(definition->type));
    find_shared(slice);
    FOR_EACH (Symbol, global, slice->shared) {
        CXType type = global->definition->type;
        check_port_type(slice, global, type.kind == CXType_Pointer ? type_pointee(type) : type);
        if (type.kind == CXType_Pointer)
            check_pointer_unchanged(slice, global);
    }
}

void check_ports(Slice *slice)
{
    if (!slice->component) {
        check_function_ports(slice);
        return;
    }
    for (unsigned i = 0; i < slice->component->entries->len; i++) {
        const Symbol *field = g_array_index(slice->component->entries, TableEntry, i).field;
        CXType type = clang_getCanonicalType(clang_getCursorType(field->cursor));
        CXType word = type_stream_word(type);
        if (word.kind == CXType_Invalid)
            word = type_master_word(type);
        check_port_type(slice, field, word.kind == CXType_Invalid ? type : word);
    }
}
