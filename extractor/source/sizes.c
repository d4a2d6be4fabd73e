// Refuses hardware whose types, loops or storage are so large that the later stages would run out
// of memory or time before they could say so.
#include "source/slice.h"

#include <string.h>

enum {
    MAX_LOOP_DEPTH = 256,
    MAX_TYPE_DEPTH = 256,
    MAX_TYPE_MEMBERS = 100000,
    MAX_STORAGE_MIB = 512,
    MAX_INITIALISED_MIB = 64, // every later stage holds a copy of these bytes
};

static bool type_fits(CXType type, unsigned depth, unsigned *members)
{
    if (depth > MAX_TYPE_DEPTH || ++*members > MAX_TYPE_MEMBERS)
        return false;
    type = clang_getCanonicalType(type);
    if (type_is_array(type))
        return type_fits(clang_getArrayElementType(type), depth + 1, members);
    if (type.kind != CXType_Record)
        return true;
    g_autoptr(GArray) fields = type_fields(type);
    for (unsigned i = 0; i < fields->len; i++)
        if (!type_fits(clang_getCursorType(g_array_index(fields, CXCursor, i)), depth + 1, members))
            return false;
    return true;
}

static bool check_type(const Slice *slice, const Node *node, GHashTable *seen)
{
    if (!g_hash_table_add(seen, node->type.data[0]))
        return true;
    CXType type = node->type.kind == CXType_Pointer ? type_pointee(node->type) : node->type;
    CXType element = type_element(type);
    unsigned members = 0;
    if (!type_fits(type, 0, &members))
        slice_error(slice, node, "too-large",
                    "this type nests more than %d deep, or has more than %d members in all",
                    MAX_TYPE_DEPTH, MAX_TYPE_MEMBERS);
    else if (element.kind == CXType_Unexposed && strstr(type_spelling(element), "_BitInt(") &&
             clang_Type_getSizeOf(element) > MAX_VALUE_BITS / 8)
        slice_error(slice, node, "too-large", "this integer has more than %d bits", MAX_VALUE_BITS);
    else
        return true;
    return false;
}

static bool check_loop(const Slice *slice, const Node *loop)
{
    unsigned depth = 0;
    for (const Node *node = loop; node; node = node->parent)
        depth += node_is_loop(node);
    if (depth > MAX_LOOP_DEPTH)
        slice_error(slice, loop, "too-deep", "loops nest more than %d deep", MAX_LOOP_DEPTH);
    return depth <= MAX_LOOP_DEPTH;
}

bool check_nesting(const Slice *slice)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (Symbol, symbol, slice->symbols) {
        const Node *root = slice_definition(symbol);
        for (const Node *node = root; node; node = node_next_hardware(node, root))
            if (!check_type(slice, node, seen) || (node_is_loop(node) && !check_loop(slice, node)))
                return false;
    }
    return true;
}

// What the testbench shares lies outside the hardware.
static bool is_stored(const Slice *slice, const Node *node)
{
    const Symbol *variable = node->symbol;
    return node->kind == CXCursor_VarDecl && node == variable->definition && !variable->is_marked &&
           (!variable->owner || variable->used_by_hardware) &&
           !g_ptr_array_find(slice->shared, variable, NULL);
}

// Whether it starts as more than zeros.
static bool has_initial_values(const Node *variable)
{
    const Node *values = variable ? variable->initializer : NULL;
    if (!values)
        return false;
    for (unsigned i = values->first; i <= values->last; i++)
        if (!is_one_of(unit_token(values->unit, i)->text, "{ } , 0"))
            return true;
    return false;
}

typedef struct {
    uint64_t all, initialised;
} Storage;

static bool add_storage(const Slice *slice, const Symbol *object, CXType type, Storage *total)
{
    uint64_t size = MAX(clang_Type_getSizeOf(type), 0);
    total->all += size;
    total->initialised += has_initial_values(object->definition) ? size : 0;
    bool fits = total->all <= (uint64_t)MAX_STORAGE_MIB << 20;
    if (fits && total->initialised <= (uint64_t)MAX_INITIALISED_MIB << 20)
        return true;
    diag_hint(diag_error(slice->program->diags, "too-large", symbol_pos(object),
                         "with '%s', the hardware holds more than %d MiB%s", object->name,
                         fits ? MAX_INITIALISED_MIB : MAX_STORAGE_MIB,
                         fits ? " of initial values" : ""),
              "keep the data outside, behind a pointer parameter or a master port");
    return false;
}

void check_storage(const Slice *slice)
{
    Storage total = {0};
    g_autoptr(GArray) fields = slice->component ? type_fields(slice->component->record) : NULL;
    for (unsigned i = 0; fields && i < fields->len; i++) {
        CXCursor cursor = g_array_index(fields, CXCursor, i);
        const Symbol *field = field_symbol(slice->component->type->unit, cursor);
        if (field && !field->is_marked &&
            !add_storage(slice, field, clang_getCursorType(cursor), &total))
            return;
    }
    FOR_EACH (Symbol, symbol, slice->symbols) {
        const Node *root = slice_definition(symbol);
        for (const Node *node = root; node; node = node_next_hardware(node, root))
            if (is_stored(slice, node) && !add_storage(slice, node->symbol, node->type, &total))
                return;
    }
}
