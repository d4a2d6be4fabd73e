// Walks the call graph: refuses recursion, and lists the functions with callees first.
#include "source/slice.h"

enum { MAX_CALL_DEPTH = 1000 };

typedef struct {
    Slice *slice;
    GHashTable *visited;
    GPtrArray *path; // of Node: the calls that lead to the current function
    GHashTable *on_path;
} Walk;

static void refuse_recursion(const Walk *walk, const Node *call, const Symbol *callee)
{
    Diag *diag = diag_error(walk->slice->program->diags, "recursion", node_pos(call),
                            node_callee(call) ? "this call of '%s' is recursive"
                                              : "this call may reach '%s', and so is recursive",
                            callee->name);
    const Symbol *caller = node_owner(call);
    for (unsigned i = walk->path->len; caller != callee && i-- > 0;) {
        const Node *outer = walk->path->pdata[i];
        diag_note(diag, node_pos(outer), "'%s' is called from '%s'", caller->name,
                  node_owner(outer)->name);
        caller = node_owner(outer);
    }
    slice_note_chain(walk->slice, diag, callee);
    diag_hint(diag, "hardware has no call stack; use a loop, with an array of fixed size as its "
                    "stack if it needs one");
}

static void visit(Walk *walk, Symbol *function);

static void visit_call(Walk *walk, Node *call)
{
    g_autoptr(GPtrArray) targets = program_call_targets(walk->slice->program, call);
    FOR_EACH (Symbol, callee, targets) {
        if (g_hash_table_contains(walk->on_path, callee)) {
            refuse_recursion(walk, call, callee);
        } else if (walk->path->len == MAX_CALL_DEPTH) {
            diag_hint(diag_error(walk->slice->program->diags, "too-deep", node_pos(call),
                                 "calls are nested more than %d deep", MAX_CALL_DEPTH),
                      "call some of these functions one after another instead");
        } else {
            g_ptr_array_add(walk->path, call);
            visit(walk, callee);
            g_ptr_array_set_size(walk->path, (int)walk->path->len - 1);
        }
    }
}

static void visit(Walk *walk, Symbol *function)
{
    Node *root = slice_definition(function);
    if (!root || !slice_has(walk->slice, function) || !g_hash_table_add(walk->visited, function))
        return;
    g_hash_table_add(walk->on_path, function);
    for (Node *node = root; node; node = node_next_hardware(node, root))
        if (node->kind == CXCursor_CallExpr)
            visit_call(walk, node);
    g_hash_table_remove(walk->on_path, function);
    g_ptr_array_add(walk->slice->functions, function);
}

void check_calls(Slice *slice)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) on_path = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    Walk walk = {slice, visited, path, on_path};
    FOR_EACH (Symbol, symbol, slice->symbols)
        if (symbol->kind == SYMBOL_FUNCTION)
            visit(&walk, symbol);
}
