// Parses a unit's expanded text with libclang and copies out the nodes and symbols. The text has no
// macros but the few in share/hwkit/extract/prelude.h, so every node has exact tokens.
#include "base/dialect.h"
#include "base/files.h"
#include "base/support.h"
#include "base/texts.h"
#include "base/tool.h"
#include "source/size_limits.h"
#include "source/tree.h"
#include "source/trial.h"

#include <string.h>

#define PRELUDE_FILE "/hwkit/prelude.h"
#define EXPANDED_FILE "expanded.c"

typedef struct {
    Unit *unit;
    CXFile file;
    GHashTable *symbols; // CXCursor to Symbol
    Node *parent;
    Node **link; // where the next node goes
    Symbol *function;
    unsigned depth;
    Node *too_deep;
} Builder;

const char *intern_cx(CXString string)
{
    const char *interned = intern(clang_getCString(string));
    clang_disposeString(string);
    return interned;
}

static unsigned cursor_hash(const void *cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean cursor_equal(const void *a, const void *b)
{
    return clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b) != 0;
}

static unsigned offset_of(CXSourceLocation location)
{
    unsigned offset = 0;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

static Origin origin_of(const Builder *builder, CXSourceLocation location)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    if (!clang_File_isEqual(file, builder->file))
        return (Origin){ORIGIN_COMPILER, NULL};
    return unit_origin_at(builder->unit, offset);
}

static bool symbol_kind_of(enum CXCursorKind cursor, SymbolKind *kind)
{
    switch (cursor) {
    case CXCursor_FunctionDecl: *kind = SYMBOL_FUNCTION; return true;
    case CXCursor_VarDecl: *kind = SYMBOL_VARIABLE; return true;
    case CXCursor_ParmDecl: *kind = SYMBOL_PARAMETER; return true;
    case CXCursor_FieldDecl: *kind = SYMBOL_FIELD; return true;
    case CXCursor_TypedefDecl: *kind = SYMBOL_TYPEDEF; return true;
    case CXCursor_EnumConstantDecl: *kind = SYMBOL_ENUMERATOR; return true;
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl: *kind = SYMBOL_TAG; return true;
    default: return false;
    }
}

static void place_symbol(const Builder *builder, Symbol *symbol)
{
    enum CXLinkageKind linkage = clang_getCursorLinkage(symbol->cursor);
    bool is_object = symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_VARIABLE;
    symbol->is_external = is_object && linkage == CXLinkage_External;
    symbol->is_static = clang_Cursor_hasVarDeclGlobalStorage(symbol->cursor) == 1;
    if (is_object)
        symbol->at_file_scope = linkage != CXLinkage_NoLinkage;
    else if (symbol->kind != SYMBOL_PARAMETER && symbol->kind != SYMBOL_FIELD)
        symbol->at_file_scope = !builder->function || symbol->origin.kind != ORIGIN_USER;
    if (!symbol->at_file_scope)
        symbol->owner = builder->function;
    else if (is_word(symbol->name))
        g_hash_table_insert(symbol->kind == SYMBOL_TAG ? symbol->unit->tags : symbol->unit->names,
                            (char *)symbol->name, symbol);
}

// libclang names an unnamed struct after its typedef, or after its place.
static const char *name_of(const Builder *builder, CXCursor cursor, SymbolKind kind)
{
    const char *name = intern_cx(clang_getCursorSpelling(cursor));
    if (strchr(name, ' '))
        return "";
    CXSourceLocation location = clang_getCursorLocation(cursor);
    if (kind != SYMBOL_TAG || origin_of(builder, location).kind == ORIGIN_COMPILER)
        return name;
    const char *written = builder->unit->expanded + offset_of(location);
    size_t length = strlen(name);
    bool is_named = strncmp(written, name, length) == 0 && !g_ascii_isalnum(written[length]);
    return is_named ? name : "";
}

static Symbol *symbol_for(Builder *builder, CXCursor declaration)
{
    SymbolKind kind;
    if (!symbol_kind_of(declaration.kind, &kind))
        return NULL;
    CXCursor first = clang_getCanonicalCursor(declaration);
    Symbol *symbol = g_hash_table_lookup(builder->symbols, &first);
    if (symbol)
        return symbol;
    Unit *unit = builder->unit;
    symbol = unit_allocate(unit, sizeof *symbol);
    *symbol = (Symbol){
        .kind = kind,
        .name = name_of(builder, first, kind),
        .cursor = first,
        .unit = unit,
        .origin = origin_of(builder, clang_getCursorLocation(first)),
        .declarations = unit_list(unit),
        .linked = symbol,
    };
    place_symbol(builder, symbol);
    g_hash_table_insert(builder->symbols, &symbol->cursor, symbol);
    g_ptr_array_add(unit->symbols, symbol);
    return symbol;
}

static void declare(Node *node)
{
    Symbol *symbol = node->symbol;
    g_ptr_array_add(symbol->declarations, node);
    bool is_tentative = node->kind == CXCursor_VarDecl && !symbol->definition &&
                        clang_Cursor_getStorageClass(node->cursor) != CX_SC_Extern;
    if (is_tentative || clang_isCursorDefinition(node->cursor))
        symbol->definition = node;
}

static Node *node_new(Builder *builder, CXCursor cursor)
{
    Unit *unit = builder->unit;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Node *node = unit_allocate(unit, sizeof *node);
    *node = (Node){
        .kind = cursor.kind,
        .cursor = cursor,
        .type = clang_getCanonicalType(clang_getCursorType(cursor)),
        .unit = unit,
        .first = unit_token_at(unit, offset_of(clang_getRangeStart(extent))),
        .last = unit_token_at(unit, MAX(offset_of(clang_getRangeEnd(extent)), 1) - 1),
        .parent = builder->parent,
    };
    node->at = node->first;
    if (node->kind == CXCursor_UnaryOperator)
        node->op = clang_getCursorUnaryOperatorKind(cursor);
    else if (node->kind == CXCursor_BinaryOperator || node->kind == CXCursor_CompoundAssignOperator)
        node->op = clang_getCursorBinaryOperatorKind(cursor);
    return node;
}

static void bind_name(Builder *builder, Node *node)
{
    Unit *unit = builder->unit;
    bool declares = clang_isDeclaration(node->kind);
    if (node->kind == CXCursor_LabelStmt || node->kind == CXCursor_LabelRef) {
        unit_token(unit, node->first)->is_label = true;
        CXCursor label = clang_getCursorReferenced(node->cursor);
        if (node->parent->kind == CXCursor_GotoStmt)
            node->parent->at = unit_token_at(unit, offset_of(clang_getCursorLocation(label)));
        return;
    }
    if (!declares && !clang_isReference(node->kind) && node->kind != CXCursor_DeclRefExpr &&
        node->kind != CXCursor_MemberRefExpr)
        return;
    node->symbol =
        symbol_for(builder, declares ? node->cursor : clang_getCursorReferenced(node->cursor));
    if (!node->symbol)
        return;
    unsigned at = unit_token_at(unit, offset_of(clang_getCursorLocation(node->cursor)));
    if (unit_token(unit, at)->text == node->symbol->name)
        unit_token(unit, at)->symbol = node->symbol;
    node->at = MAX(at, node->first);
    if (declares)
        declare(node);
}

static void mark_unevaluated_children(Node *node)
{
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(node->cursor);
    CXSourceRange wanted = clang_getCursorExtent(initializer);
    FOR_EACH_CHILD(child, node)
    {
        switch (node->kind) {
        case CXCursor_VarDecl:
            child->unevaluated = child->next || !clang_isExpression(child->kind) ||
                                 !clang_equalRanges(clang_getCursorExtent(child->cursor), wanted);
            if (!child->unevaluated)
                node->initializer = child;
            break;
        case CXCursor_CStyleCastExpr:
        case CXCursor_CompoundLiteralExpr: child->unevaluated = child->next != NULL; break;
        case CXCursor_GenericSelectionExpr: child->unevaluated = child == node->child; break;
        case CXCursor_UnaryExpr: child->unevaluated = true; break;
        default:
            child->unevaluated = clang_isDeclaration(node->kind) && clang_isExpression(child->kind);
        }
    }
}

// libclang visits a struct's definition again under each declarator that follows it.
static bool is_revisit(Builder *builder, CXCursor cursor)
{
    SymbolKind kind;
    if (!symbol_kind_of(cursor.kind, &kind) || kind != SYMBOL_TAG)
        return false;
    return symbol_for(builder, cursor)->definition && clang_isCursorDefinition(cursor);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Builder *builder = data;
    if (!builder->parent &&
        origin_of(builder, clang_getCursorLocation(cursor)).kind != ORIGIN_USER) {
        symbol_for(builder, cursor);
        return cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
    }
    if (clang_isAttribute(cursor.kind) || is_revisit(builder, cursor))
        return CXChildVisit_Continue;
    Node *node = node_new(builder, cursor);
    bind_name(builder, node);
    if (node->kind == CXCursor_TypeRef || node->kind == CXCursor_LabelRef)
        return CXChildVisit_Continue;
    *builder->link = node;
    builder->link = &node->next;

    Builder inner = *builder;
    inner.parent = node;
    inner.link = &node->child;
    if (node->kind == CXCursor_FunctionDecl && node == node->symbol->definition)
        inner.function = node->symbol;
    if (++inner.depth > MAX_NODE_DEPTH)
        inner.too_deep = node;
    else
        clang_visitChildren(cursor, visit, &inner);
    builder->too_deep = inner.too_deep;
    mark_unevaluated_children(node);
    if (node->kind == CXCursor_DeclStmt || node->kind == CXCursor_StructDecl ||
        node->kind == CXCursor_UnionDecl)
        items_group(builder->unit, node->child, NULL);
    return builder->too_deep ? CXChildVisit_Break : CXChildVisit_Continue;
}

CXTranslationUnit parse_text(CXIndex index, struct CXUnsavedFile *files, unsigned file_count,
                             const char *const *flags)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, HWKIT_CLANG);
    for (const char *const *flag = dialect_flags; *flag; flag++)
        g_ptr_array_add(arguments, (char *)*flag);
    for (; *flags; flags++)
        g_ptr_array_add(arguments, (char *)*flags);
    CXTranslationUnit parsed = NULL;
    clang_parseTranslationUnit2FullArgv(index, files[0].Filename,
                                        (const char *const *)arguments->pdata, (int)arguments->len,
                                        files, file_count, 0, &parsed);
    if (!parsed)
        fatal("libclang failed on %s", files[0].Filename);
    return parsed;
}

static SourcePos pos_of(const Builder *builder, CXSourceLocation location)
{
    if (origin_of(builder, location).kind == ORIGIN_USER)
        return token_pos(builder->unit, MAX(unit_token_at(builder->unit, offset_of(location)), 1));
    CXString file;
    SourcePos pos;
    clang_getPresumedLocation(location, &file, &pos.line, &pos.column);
    pos.file = intern_cx(file);
    return *pos.file ? pos : (SourcePos){0};
}

static bool report_errors(const Builder *builder, Diags *diags)
{
    unsigned before = diags->error_count;
    for (unsigned i = 0; i < clang_getNumDiagnostics(builder->unit->parsed); i++) {
        CXDiagnostic found = clang_getDiagnostic(builder->unit->parsed, i);
        if (clang_getDiagnosticSeverity(found) >= CXDiagnostic_Error)
            diag_error(diags, "invalid-c", pos_of(builder, clang_getDiagnosticLocation(found)),
                       "%s", intern_cx(clang_getDiagnosticSpelling(found)));
        clang_disposeDiagnostic(found);
    }
    return diags->error_count == before;
}

static CXTranslationUnit parse_expanded(const Unit *unit, CXIndex index)
{
    // Clang pastes the path of -include into an #include line, which cannot hold every path.
    g_autofree char *share = support_path("share/hwkit/extract");
    g_autofree char *prelude = file_read(share, "prelude.h");
    struct CXUnsavedFile texts[] = {{EXPANDED_FILE, unit->expanded, strlen(unit->expanded)},
                                    {PRELUDE_FILE, prelude, strlen(prelude)}};
    const char *flags[] = {"-w", "-undef", "-DSIM_ONLY=", "-include", PRELUDE_FILE, NULL};
    if (!g_hash_table_contains(unit->macros, intern("HWKIT_NEEDS_PRELUDE")))
        flags[3] = NULL;
    return parse_text(index, texts, G_N_ELEMENTS(texts), flags);
}

bool unit_parse(Unit *unit, CXIndex index, Diags *diags)
{
    if (!unit_is_within_limits(unit, diags) ||
        !unit_passes_trial(unit, parse_expanded, index, diags))
        return false;
    unit->parsed = parse_expanded(unit, index);
    unit->items = unit_list(unit);
    unit->symbols = unit_list(unit);
    unit->names = g_hash_table_new(NULL, NULL);
    unit->tags = g_hash_table_new(NULL, NULL);

    g_autoptr(GHashTable) symbols = g_hash_table_new(cursor_hash, cursor_equal);
    Node *first = NULL;
    Builder builder = {.unit = unit,
                       .file = clang_getFile(unit->parsed, EXPANDED_FILE),
                       .symbols = symbols,
                       .link = &first};
    if (!report_errors(&builder, diags))
        return false;
    clang_visitChildren(clang_getTranslationUnitCursor(unit->parsed), visit, &builder);
    if (builder.too_deep) {
        refuse_too_deep(node_pos(builder.too_deep), diags);
        return false;
    }
    items_group(unit, first, unit->items);
    return true;
}
