// Refuses the C that has no bounded storage, has outside effects, or has no hardware here.
#include "source/library.h"
#include "source/slice.h"

static const char MARK_HINT[] = "mark the code SIM_ONLY if it is only for simulation";

static void refuse_undefined(const Slice *slice, const Node *use)
{
    const Symbol *symbol = use->symbol;
    if (symbol->origin.kind == ORIGIN_SYSTEM || g_str_has_prefix(symbol->name, "__"))
        diag_hint(slice_error(slice, use, "undefined",
                              "'%s' is a part of the C library that has no hardware", symbol->name),
                  "write it in C, or %s", MARK_HINT);
    else
        diag_hint(slice_error(slice, use, "undefined", "'%s' is not defined in these sources",
                              symbol->name),
                  "add the file that defines it to the command line, or %s", MARK_HINT);
}

static void refuse_io(const Slice *slice, const Node *use)
{
    diag_hint(slice_error(slice, use, "io", "hardware cannot reach the outside through '%s'",
                          use->symbol->name),
              "do it in the testbench and pass the data through a port, or %s", MARK_HINT);
}

// Releasing memory or a file is the same problem as acquiring it.
static bool only_releases(const Slice *slice, LibraryFunction library)
{
    static const char releasers[] = "free munmap fclose close pclose";
    if (!is_one_of(library.name, releasers))
        return false;
    FOR_EACH (Symbol, symbol, slice->symbols)
        if (symbol->kind == SYMBOL_FUNCTION && !is_one_of(symbol->name, releasers) &&
            library_function(symbol).kind == library.kind)
            return true;
    return false;
}

static void check_function_use(const Slice *slice, const Node *use)
{
    LibraryFunction library = library_function(use->symbol);
    if (library.kind != LIBRARY_NONE && only_releases(slice, library))
        return;
    switch (library.kind) {
    case LIBRARY_NONE:
    case LIBRARY_BUILT:
    case LIBRARY_SUPPLIED:
    case LIBRARY_VARARGS: break; // the function that takes them is refused
    case LIBRARY_PORT:
        if (!slice->component)
            diag_hint(slice_error(slice, use, "runtime-use", "only a component has streams"),
                      "give the kernel a HW_COMPONENT table, and name that with --top");
        break;
    case LIBRARY_STRIPPED:
        diag_hint(slice_error(slice, use, "io", "'%s' is stripped, so hardware cannot use its %s",
                              library.name, node_call_of(use) ? "result" : "address"),
                  "call it as a statement, or %s", MARK_HINT);
        break;
    case LIBRARY_RUNTIME:
        diag_hint(slice_error(slice, use, "runtime-use",
                              "'%s' belongs to the simulator, and hardware may not call it",
                              library.name),
                  "mark this code SIM_ONLY");
        break;
    case LIBRARY_HEAP:
        diag_hint(slice_error(slice, use, "heap", "'%s' needs memory that is allocated at run time",
                              library.name),
                  "use an array of the largest size needed");
        break;
    case LIBRARY_IO: refuse_io(slice, use); break;
    case LIBRARY_UNDEFINED: refuse_undefined(slice, use); break;
    }
}

static void check_variable_use(const Slice *slice, const Node *use)
{
    const Symbol *variable = use->symbol->linked;
    if (!variable->definition && is_one_of(variable->name, "stdin stdout stderr")) {
        refuse_io(slice, use);
    } else if (!variable->definition) {
        refuse_undefined(slice, use);
    } else if (slice->component && variable->at_file_scope &&
               !type_is_const(variable->definition->type)) {
        Diag *diag = slice_error(slice, use, "mutable-global",
                                 "a component may not use the mutable global '%s'", variable->name);
        diag_note(diag, symbol_pos(variable), "it is defined here");
        diag_hint(diag,
                  "C shares it between instances and hardware does not; make it a field of "
                  "'%s', or const",
                  slice->component->type->name);
    }
}

static void check_variable(const Slice *slice, const Node *declaration)
{
    const Symbol *variable = declaration->symbol;
    if (declaration->type.kind == CXType_VariableArray && !declaration->has_folded_size)
        diag_hint(slice_error(slice, declaration, "variable-length-array",
                              "the size of '%s' is not a constant", variable->name),
                  "give it the largest size needed, as a macro or an enumerator");
    if (clang_getCursorTLSKind(declaration->cursor) != CXTLS_None)
        diag_hint(
            slice_error(slice, declaration, "unsupported", "'%s' is thread-local", variable->name),
            "hardware has no threads; make it an ordinary variable");
    if (slice->component && variable->is_static && variable->owner && variable->used_by_hardware &&
        !type_is_const(declaration->type))
        diag_hint(slice_error(slice, declaration, "mutable-global",
                              "a component may not use the mutable static '%s'", variable->name),
                  "C shares it between instances and hardware does not; make it a field of '%s', "
                  "or const",
                  slice->component->type->name);
}

// As in `double x = 0.1L`, or the DBL_MAX of some C libraries.
static bool is_folded_away(const Node *node)
{
    if (!clang_isExpression(node->kind))
        return false;
    while (node->parent && type_advice(node->type))
        node = node->parent;
    CXEvalResult value =
        clang_isExpression(node->kind) ? clang_Cursor_Evaluate(node->cursor) : NULL;
    if (value)
        clang_EvalResult_dispose(value);
    return value != NULL;
}

// Reports only where such a value arises, and not each expression that it passes through.
static void check_type(const Slice *slice, const Node *node)
{
    CXType type = type_element(node->type);
    const char *advice = type_advice(type);
    if (!advice || node_is_wrapper(node) ||
        (node->kind == CXCursor_DeclRefExpr && node->symbol->owner))
        return;
    for (const Node *child = node->child; child && clang_isExpression(node->kind);
         child = child->next)
        if (!child->unevaluated && type_advice(type_element(child->type)))
            return;
    if (!is_folded_away(node))
        diag_hint(slice_error(slice, node, "unsupported-type", "the type '%s' has no hardware",
                              type_spelling(type_unqualified(type))),
                  "%s", advice);
}

// Those that are not selected are never called, and libclang does not say which one is.
static bool is_generic_choice(const Node *node)
{
    while (node_is_wrapper(node->parent))
        node = node->parent;
    return node->parent->kind == CXCursor_GenericSelectionExpr;
}

static void check_node(const Slice *slice, const Node *node)
{
    if (node->symbol && node->symbol->is_marked)
        return;
    check_type(slice, node);
    switch (node->kind) {
    case CXCursor_DeclRefExpr:
        if (node->symbol->kind == SYMBOL_FUNCTION && !is_generic_choice(node))
            check_function_use(slice, node);
        else if (node->symbol->kind == SYMBOL_VARIABLE)
            check_variable_use(slice, node);
        break;
    case CXCursor_VarDecl: check_variable(slice, node); break;
    case CXCursor_FunctionDecl:
        if (node == node->symbol->definition && node->type.kind == CXType_FunctionProto &&
            clang_isFunctionTypeVariadic(node->type))
            diag_hint(slice_error(slice, node, "varargs",
                                  "'%s' takes a variable number of arguments", node->symbol->name),
                      "pass an array and a count, or mark the function SIM_ONLY if it only logs");
        break;
    case CXCursor_GCCAsmStmt:
    case CXCursor_MSAsmStmt:
        diag_hint(slice_error(slice, node, "assembly", "assembly cannot become hardware"),
                  "write it in C, or %s", MARK_HINT);
        break;
    case CXCursor_IndirectGotoStmt:
        diag_hint(slice_error(slice, node, "unsupported", "a computed goto has no hardware"),
                  "use a switch");
        break;
    default: break;
    }
}

void check_subset(const Slice *slice)
{
    FOR_EACH (Symbol, symbol, slice->symbols) {
        const Node *root = slice_definition(symbol);
        for (const Node *node = root; node; node = node_next_hardware(node, root))
            check_node(slice, node);
    }
}
