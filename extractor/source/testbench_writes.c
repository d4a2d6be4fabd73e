// `dut->gain = 3` in a testbench changes the C model and nothing else, so the levels would differ.
#include "source/slice.h"

// The struct's spelling, if the node assigns a field that hardware would have.
static const char *struct_changed_by(Node *node)
{
    if (node->kind != CXCursor_MemberRefExpr || !node->child || !node_is_arrow(node) ||
        !node->symbol || node->symbol->is_marked || node->symbol->origin.kind != ORIGIN_USER ||
        g_str_equal(node->symbol->name, "base") || node_use(node) != USE_WRITE)
        return NULL;
    return type_spelling(type_unqualified(type_pointee(node->child->type)));
}

static void check_function(Node *root, GHashTable *records, Diags *diags)
{
    for (Node *node = root; node; node = node_next_evaluated(node, root))
        if (g_hash_table_contains(records, struct_changed_by(node)))
            diag_hint(diag_warning(diags, "testbench-write", node_pos(node),
                                   "this changes '%s' in the C model, and not in the hardware",
                                   node->symbol->name),
                      "set a register with host_set, give state its first value with HW_RESET, "
                      "or mark the field SIM_ONLY");
}

void check_testbench_writes(const Program *program, const GPtrArray *slices)
{
    g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) hardware = g_hash_table_new(NULL, NULL);
    FOR_EACH (Slice, slice, slices) {
        if (slice->component)
            g_hash_table_add(records, (char *)type_spelling(slice->component->record));
        FOR_EACH (Symbol, symbol, slice->symbols)
            g_hash_table_add(hardware, symbol->definition);
    }
    FOR_EACH (Unit, unit, program->units)
        FOR_EACH (Item, item, unit->items)
            FOR_EACH (Node, root, item->declarators)
                if (!g_hash_table_contains(hardware, root))
                    check_function(root, records, program->diags);
}
