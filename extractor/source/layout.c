// Stripping a field changes its struct's size and offsets, and a component's base is a placeholder
// in hardware. This refuses the hardware code whose result could depend on either.
#include "source/library.h"
#include "source/slice.h"

static bool differs_in_hardware(const Unit *unit, CXType type)
{
    return type_is_component(type_element(type)) || type_marked_field(unit, type);
}

static void refuse(const Slice *slice, const Node *node, CXType type, const char *what)
{
    Diag *diag =
        slice_error(slice, node, "sim-layout", "%s '%s' differs between the model and hardware",
                    what, type_spelling(type_unqualified(type)));
    const Symbol *field = type_marked_field(node->unit, type);
    if (field)
        diag_note(diag, symbol_pos(field), "'%s' is stripped from it", field->name);
    diag_hint(diag, "work on the fields one by one, or gather those of hardware in a struct of "
                    "their own");
}

// The type that a sizeof or an offsetof is about, if its layout differs.
static bool measures_differing_type(const Node *node, CXType *type)
{
    Node *operand = node->kind == CXCursor_UnaryExpr ? node->child : NULL;
    if (operand && operand->first == node->first + 1) {
        *type = operand->type;
        return (!type_is_array(*type) || node_is_array(operand)) &&
               differs_in_hardware(node->unit, *type);
    }
    for (unsigned i = node->first; i < node->last; i++) {
        const Symbol *named = unit_token(node->unit, i)->symbol;
        if (named && (named->kind == SYMBOL_TYPEDEF || named->kind == SYMBOL_TAG)) {
            *type = clang_getCanonicalType(clang_getCursorType(named->cursor));
            return !token_is(node->unit, i + 1, "*") && differs_in_hardware(node->unit, *type);
        }
    }
    return false;
}

static CXType object_of(Node *pointer)
{
    return type_unqualified(type_element(type_pointee(node_uncast(pointer)->type)));
}

// Clearing or copying whole objects does the same to the fields that remain.
static bool handles_whole_objects(const Node *call)
{
    Node *destination = call->child->next;
    if (!is_library_call(call, "memset memcpy memmove") || !destination || !destination->next)
        return false;
    CXType type = object_of(destination);
    return type_marked_field(call->unit, type) && !type_is_component(type) &&
           (is_library_call(call, "memset") ||
            clang_equalTypes(type, object_of(destination->next)));
}

static bool is_harmless_measure(const Node *measure)
{
    const Node *user = measure->parent;
    while (node_is_wrapper(user))
        user = user->parent;
    if (node_is_binary(user, CXBinaryOperator_Div)) // sizeof array / sizeof array[0]
        return node_bare(user->child)->kind == CXCursor_UnaryExpr &&
               node_bare(user->child->next)->kind == CXCursor_UnaryExpr;
    while (node_is_wrapper(user) || node_is_binary(user, CXBinaryOperator_Mul))
        user = user->parent;
    return user->kind == CXCursor_CallExpr && handles_whole_objects(user);
}

static bool has_measure(const Node *root)
{
    CXType type;
    for (const Node *node = root; node; node = node_next_evaluated(node, root))
        if (node->kind == CXCursor_UnaryExpr && measures_differing_type(node, &type))
            return true;
    return false;
}

static void check_byte_access(const Slice *slice, const Node *call)
{
    if (!is_library_call(call, "memset memcpy memmove memcmp memchr") || has_measure(call))
        return;
    for (Node *argument = call->child->next; argument; argument = argument->next)
        if (differs_in_hardware(call->unit, object_of(argument)))
            refuse(slice, argument, object_of(argument), "the layout of");
}

static void check_cast(const Slice *slice, Node *cast)
{
    CXType from = object_of(cast);
    CXType to = type_unqualified(type_element(type_pointee(cast->type)));
    if (cast->type.kind == CXType_Pointer && to.kind != CXType_Void &&
        !clang_equalTypes(from, to) && differs_in_hardware(cast->unit, from))
        refuse(slice, cast, from, "the layout of");
}

static bool is_component_copy(const Node *node)
{
    if (node->kind == CXCursor_VarDecl || node->kind == CXCursor_CompoundLiteralExpr ||
        node_is_binary(node, CXBinaryOperator_Assign))
        return type_is_component(type_element(node->type));
    return node->kind == CXCursor_ParmDecl && type_is_component(node->type);
}

static bool is_reset_object(const Slice *slice, const Node *node)
{
    return slice->component && node->symbol && node->symbol->linked == slice->component->reset &&
           slice->component->reset;
}

static void check_node(const Slice *slice, Node *node)
{
    CXType type;
    bool is_measure = node->kind == CXCursor_UnaryExpr ||
                      (node->kind == CXCursor_UnexposedExpr && !node_is_wrapper(node) &&
                       token_is(node->unit, node->first, "__builtin_offsetof"));
    if (is_measure && measures_differing_type(node, &type) && !is_harmless_measure(node))
        refuse(slice, node, type,
               node->kind == CXCursor_UnaryExpr ? "the size of" : "the layout of");
    else if (node->kind == CXCursor_CallExpr)
        check_byte_access(slice, node);
    else if (node->kind == CXCursor_CStyleCastExpr)
        check_cast(slice, node);
    else if (is_reset_object(slice, node) && node->kind == CXCursor_DeclRefExpr)
        diag_hint(
            slice_error(slice, node, "component-copy", "hardware cannot use the HW_RESET object"),
            "give the value a name of its own, and use that in both places");
    else if (is_component_copy(node) && !is_reset_object(slice, node))
        diag_hint(
            slice_error(slice, node, "component-copy", "hardware cannot make or copy a component"),
            "pass a pointer to it, or gather the fields in a struct of their own");
    else if (node->kind == CXCursor_MemberRefExpr && node->type.kind == CXType_Record &&
             g_str_equal(type_spelling(type_unqualified(node->type)), "HwComponent"))
        diag_hint(slice_error(slice, node, "runtime-use",
                              "a component's base belongs to the simulator, and hardware may not "
                              "use it"),
                  "mark this code SIM_ONLY");
    else if (node->kind == CXCursor_UnionDecl && type_marked_field(node->unit, node->type))
        refuse(slice, node, node->type, "the overlap of the members of");
}

// Unevaluated code counts too: a size may be an array's bound or an enumerator's value.
static void check_tree(const Slice *slice, const Part *part, Node *root)
{
    for (Node *node = root; node; node = node_advance(node, root, !node->stripped))
        if (!node->stripped && part->texts[node->at])
            check_node(slice, node);
}

void check_layout(const Slice *slice)
{
    FOR_EACH (Part, part, slice->parts) {
        FOR_EACH (Item, item, part->unit->items) {
            FOR_EACH (Node, tag, item->tags)
                check_tree(slice, part, tag);
            FOR_EACH (Node, declarator, item->declarators)
                check_tree(slice, part, declarator);
        }
    }
}
