// Questions about nodes and types that several passes ask.
#include "source/tree.h"

Node *node_advance(const Node *node, const Node *root, bool descend)
{
    if (descend && node->child)
        return node->child;
    while (node != root && !node->next)
        node = node->parent;
    return node == root ? NULL : node->next;
}

Node *node_next_evaluated(const Node *node, const Node *root)
{
    Node *next = node_advance(node, root, true);
    while (next && next->unevaluated)
        next = node_advance(next, root, false);
    return next;
}

Node *node_next_hardware(const Node *node, const Node *root)
{
    Node *next = node_advance(node, root, !node->stripped);
    while (next && (next->unevaluated || next->stripped))
        next = node_advance(next, root, false);
    return next;
}

Symbol *node_owner(const Node *node)
{
    while (node->parent)
        node = node->parent;
    return node->symbol;
}

Node *node_last_child(const Node *node)
{
    Node *last = node->child;
    while (last && last->next)
        last = last->next;
    return last;
}

SourcePos node_pos(const Node *node)
{
    return token_pos(node->unit, clang_isDeclaration(node->kind) ? node->at : node->first);
}

SourcePos symbol_pos(const Symbol *symbol)
{
    if (symbol->definition)
        return node_pos(symbol->definition);
    return symbol->declarations->len ? node_pos(symbol->declarations->pdata[0]) : (SourcePos){0};
}

bool node_is_wrapper(const Node *node)
{
    if (!node->child || node->child->next)
        return false;
    return node->kind == CXCursor_ParenExpr || node_is_unary(node, CXUnaryOperator_Extension) ||
           (node->kind == CXCursor_UnexposedExpr && node->first == node->child->first);
}

Node *node_bare(Node *node)
{
    while (node_is_wrapper(node))
        node = node->child;
    return node;
}

Node *node_uncast(Node *node)
{
    node = node_bare(node);
    while (node->kind == CXCursor_CStyleCastExpr)
        node = node_bare(node_last_child(node));
    return node;
}

bool node_is_unary(const Node *node, enum CXUnaryOperatorKind op)
{
    return node->kind == CXCursor_UnaryOperator && node->op == (int)op;
}

bool node_is_binary(const Node *node, enum CXBinaryOperatorKind op)
{
    return node->kind == CXCursor_BinaryOperator && node->op == (int)op;
}

bool node_is_loop(const Node *node)
{
    return node->kind == CXCursor_ForStmt || node->kind == CXCursor_WhileStmt ||
           node->kind == CXCursor_DoStmt;
}

bool node_is_arrow(const Node *member)
{
    return member->child && type_is_pointer_like(member->child->type);
}

bool node_is_array(Node *node)
{
    node = node_bare(node);
    if (!type_is_array(node->type))
        return false;
    if (node->kind == CXCursor_DeclRefExpr)
        return node->symbol->kind != SYMBOL_PARAMETER;
    return node->kind == CXCursor_MemberRefExpr || node->kind == CXCursor_ArraySubscriptExpr ||
           node->kind == CXCursor_StringLiteral || node->kind == CXCursor_CompoundLiteralExpr ||
           node_is_unary(node, CXUnaryOperator_Deref);
}

Node *node_subscripted(const Node *subscript)
{
    Node *second = subscript->child->next;
    return type_is_pointer_like(second->type) ? second : subscript->child;
}

Node *node_assigned(const Node *node)
{
    bool steps = node->kind == CXCursor_UnaryOperator && node->op >= CXUnaryOperator_PostInc &&
                 node->op <= CXUnaryOperator_PreDec;
    bool assigns = node->kind == CXCursor_CompoundAssignOperator ||
                   node_is_binary(node, CXBinaryOperator_Assign);
    return steps || assigns ? node->child : NULL;
}

Symbol *node_callee(const Node *call)
{
    Node *callee = node_bare(call->child);
    while (node_is_unary(callee, CXUnaryOperator_Deref) ||
           node_is_unary(callee, CXUnaryOperator_AddrOf))
        callee = node_bare(callee->child);
    bool is_named = callee->kind == CXCursor_DeclRefExpr && callee->symbol->kind == SYMBOL_FUNCTION;
    return is_named ? callee->symbol->linked : NULL;
}

Node *node_call_of(const Node *node)
{
    while (node_is_wrapper(node->parent) || node_is_unary(node->parent, CXUnaryOperator_Deref) ||
           node_is_unary(node->parent, CXUnaryOperator_AddrOf))
        node = node->parent;
    Node *parent = node->parent;
    return parent->kind == CXCursor_CallExpr && parent->child == node ? parent : NULL;
}

bool node_is_statement(const Node *node)
{
    const Node *parent = node->parent;
    switch (parent ? parent->kind : CXCursor_TranslationUnit) {
    case CXCursor_CompoundStmt: return true;
    case CXCursor_IfStmt: return node != parent->child;
    case CXCursor_DoStmt: return node == parent->child;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_LabelStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_UnexposedStmt: return !node->next;
    default: return false;
    }
}

// libclang leaves out the clauses of a `for` that are empty, so the tokens tell which this is.
static bool is_loop_condition(const Node *clause)
{
    unsigned before = clause->first - 1;
    while (token_is(clause->unit, before, "SIM_ONLY"))
        before--;
    return token_is(clause->unit, before, ";") && token_is(clause->unit, clause->last + 1, ";");
}

bool node_is_discarded(const Node *node)
{
    const Node *parent = node->parent;
    if (!parent)
        return false;
    if (parent->kind == CXCursor_CompoundStmt && !node->next &&
        parent->parent->kind == CXCursor_StmtExpr)
        return node_is_discarded(parent->parent);
    if (node_is_statement(node) || node->type.kind == CXType_Void)
        return true;
    if (parent->kind == CXCursor_ForStmt)
        return !is_loop_condition(node);
    if (parent->kind == CXCursor_CStyleCastExpr)
        return !node->next && parent->type.kind == CXType_Void;
    if (node_is_binary(parent, CXBinaryOperator_Comma))
        return node->next || node_is_discarded(parent);
    if (node_is_binary(parent, CXBinaryOperator_LAnd) ||
        node_is_binary(parent, CXBinaryOperator_LOr) ||
        parent->kind == CXCursor_ConditionalOperator)
        return node != parent->child && node_is_discarded(parent);
    return node_is_wrapper(parent) && node_is_discarded(parent);
}

unsigned statement_last(const Node *node)
{
    while (node->kind != CXCursor_CompoundStmt && node->child &&
           node_is_statement(node_last_child(node)))
        node = node_last_child(node);
    bool is_whole = node->kind == CXCursor_CompoundStmt || token_is(node->unit, node->last, ";");
    return is_whole ? node->last : node->last + 1;
}

bool node_has_effects(const Node *root)
{
    for (const Node *node = root; node; node = node_next_evaluated(node, root))
        if (node->kind == CXCursor_CallExpr || node->kind == CXCursor_StmtExpr ||
            node_assigned(node))
            return true;
    return false;
}

bool node_constant(const Node *node, int64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(node->cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    *value = is_integer ? clang_EvalResult_getAsLongLong(result) : 0;
    clang_EvalResult_dispose(result);
    return is_integer;
}

Use node_use(Node *lvalue)
{
    for (;;) {
        bool is_array = node_is_array(lvalue);
        Node *operand = lvalue;
        while (node_is_wrapper(operand->parent))
            operand = operand->parent;
        Node *user = operand->parent;
        bool selects_part = is_array ? user->kind == CXCursor_ArraySubscriptExpr ||
                                           user->kind == CXCursor_MemberRefExpr ||
                                           node_is_unary(user, CXUnaryOperator_Deref)
                                     : user->kind == CXCursor_MemberRefExpr && !node_is_arrow(user);
        if (selects_part)
            lvalue = user;
        else if (node_assigned(user) == operand)
            return USE_WRITE;
        else
            return is_array || node_is_unary(user, CXUnaryOperator_AddrOf) ? USE_ADDRESS : USE_READ;
    }
}

bool type_is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

CXType type_element(CXType type)
{
    type = clang_getCanonicalType(type);
    while (type_is_array(type))
        type = clang_getCanonicalType(clang_getArrayElementType(type));
    return type;
}

bool type_is_pointer_like(CXType type)
{
    return type.kind == CXType_Pointer || type_is_array(type);
}

CXType type_pointee(CXType type)
{
    type = clang_getCanonicalType(type);
    return clang_getCanonicalType(type_is_array(type) ? clang_getArrayElementType(type)
                                                      : clang_getPointeeType(type));
}

// A canonical array type carries its elements' qualifiers.
bool type_is_const(CXType type)
{
    return clang_isConstQualifiedType(clang_getCanonicalType(type));
}

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields)
{
    g_array_append_val(fields, field);
    return CXVisit_Continue;
}

GArray *type_fields(CXType type)
{
    GArray *fields = g_array_new(false, false, sizeof(CXCursor));
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, collect_field, fields);
    return fields;
}

bool type_holds_pointer(CXType type)
{
    type = type_element(type);
    if (type.kind != CXType_Record)
        return type.kind == CXType_Pointer;
    g_autoptr(GArray) fields = type_fields(type);
    for (unsigned i = 0; i < fields->len; i++)
        if (type_holds_pointer(clang_getCursorType(g_array_index(fields, CXCursor, i))))
            return true;
    return false;
}

Symbol *field_symbol(const Unit *unit, CXCursor field)
{
    unsigned offset = 0;
    clang_getFileLocation(clang_getCursorLocation(field), NULL, NULL, NULL, &offset);
    const Token *name = unit_token(unit, unit_token_at(unit, offset));
    return name->offset == offset ? name->symbol : NULL;
}

Symbol *type_marked_field(const Unit *unit, CXType type)
{
    if (!unit->has_marked_fields)
        return NULL;
    g_autoptr(GArray) fields = type_fields(type_element(type));
    for (unsigned i = 0; i < fields->len; i++) {
        CXCursor field = g_array_index(fields, CXCursor, i);
        Symbol *found = field_symbol(unit, field);
        if (!found || !found->is_marked)
            found = type_marked_field(unit, clang_getCursorType(field));
        if (found)
            return found;
    }
    return NULL;
}

static enum CXVisitorResult take_first_field(CXCursor field, CXClientData first)
{
    *(CXCursor *)first = field;
    return CXVisit_Break;
}

bool type_is_component(CXType type)
{
    if (type.kind != CXType_Record)
        return false;
    CXCursor first = clang_getNullCursor();
    clang_Type_visitFields(type, take_first_field, &first);
    CXType base = clang_getCanonicalType(clang_getCursorType(first));
    return base.kind == CXType_Record && g_str_equal(type_spelling(base), "HwComponent");
}

static CXType carried_word(CXType type, const char *handle)
{
    CXType function = type_pointee(type_element(type));
    bool is_port = type_is_array(clang_getCanonicalType(type)) &&
                   clang_getNumArgTypes(function) == 1 &&
                   g_str_equal(type_spelling(clang_getArgType(function, 0)), handle);
    return is_port ? clang_getResultType(function) : (CXType){CXType_Invalid, {0}};
}

CXType type_stream_word(CXType type)
{
    return carried_word(type, "struct HwStream *");
}

CXType type_master_word(CXType type)
{
    return carried_word(type, "struct HwMaster *");
}

const char *type_spelling(CXType type)
{
    return intern_cx(clang_getTypeSpelling(type));
}

const char *type_advice(CXType type)
{
    switch (type.kind) {
    case CXType_LongDouble:
    case CXType_Float128:
    case CXType_Float16:
    case CXType_Half:
    case CXType_BFloat16: return "use float or double";
    case CXType_Complex: return "use a struct of the two parts";
    case CXType_Vector:
    case CXType_ExtVector: return "use an array";
    case CXType_Atomic: return "hardware has no threads; use the plain type";
    default: return NULL;
    }
}

// libclang crashes if it is asked this of no type at all.
CXType type_unqualified(CXType type)
{
    return type.kind == CXType_Invalid ? type : clang_getUnqualifiedType(type);
}
