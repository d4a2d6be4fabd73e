// The syntax tree of a unit's own code, copied once out of libclang and tied to its tokens.
#pragma once

#include "base/each.h"
#include "source/unit.h"

typedef struct Node Node;
typedef struct Item Item;

typedef enum {
    SYMBOL_FUNCTION,
    SYMBOL_VARIABLE,
    SYMBOL_PARAMETER,
    SYMBOL_FIELD,
    SYMBOL_TYPEDEF,
    SYMBOL_TAG,
    SYMBOL_ENUMERATOR,
} SymbolKind;

// Something with a name, as one unit knows it.
struct Symbol {
    SymbolKind kind;
    const char *name; // interned; empty if it has none
    CXCursor cursor;  // of its first declaration
    Unit *unit;
    Origin origin;
    bool at_file_scope;
    bool is_external;
    bool is_static;          // a variable that lasts for the whole run
    Symbol *owner;           // the function around a local
    GPtrArray *declarations; // of Node, in the user's code
    Node *definition;
    Symbol *linked; // the same external symbol in the unit that defines it, or this one

    bool is_marked;        // SIM_ONLY
    bool is_prepared;      // its definition has been stripped
    bool used_by_hardware; // a local that code which is not stripped refers to
    bool used_by_stripped;
    bool is_written;   // at run time, by name, anywhere in the program
    bool is_addressed; // its address is taken anywhere in the program
    bool is_cast;      // a function that may be called through a pointer of any type
};

struct Node {
    enum CXCursorKind kind;
    int op; // a CXBinaryOperatorKind or CXUnaryOperatorKind
    CXCursor cursor;
    CXType type; // canonical
    Unit *unit;
    // Its tokens. Those of a declaration are its declarator's, with any initialiser or body.
    unsigned first, last;
    unsigned at; // a declaration's or member's name, the label of a goto, or else `first`
    Node *parent, *child, *next;
    Symbol *symbol;       // that it declares or refers to
    Item *item;           // of a declaration
    Node *initializer;    // of a variable
    bool unevaluated;     // it is part of a type, or the operand of sizeof
    bool stripped;        // it is the outermost node of some simulation-only code
    bool has_folded_size; // an array whose bounds are constant, though not in the eyes of C
};

// One declaration as written, such as `static struct s { int x; } a, *b;`, or one function.
struct Item {
    Unit *unit;
    unsigned first, last;
    unsigned specifiers_end; // the first declarator's first token
    GPtrArray *declarators;  // of Node
    GPtrArray *tags;         // of Node: the structs, unions and enums in its specifiers
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): `each` is declared.
#define FOR_EACH_CHILD(each, node) for (Node *each = (node)->child; each; each = each->next)

// Fills in the unit's items and symbols. Returns false after reporting errors.
bool unit_parse(Unit *unit, CXIndex index, Diags *diags);
// Parses `files[0]` with the dialect's flags and `flags` (NULL-terminated).
CXTranslationUnit parse_text(CXIndex index, struct CXUnsavedFile *files, unsigned file_count,
                             const char *const *flags);
// Groups the declarations from `first` on, among its siblings, into items.
void items_group(Unit *unit, Node *first, GPtrArray *items);

// Disposes of the string.
const char *intern_cx(CXString string);

// The next node under `root` in source order, or NULL. `descend` says whether to enter this one.
Node *node_advance(const Node *node, const Node *root, bool descend);
// The same, passing over what is never evaluated.
Node *node_next_evaluated(const Node *node, const Node *root);
// The same, passing over stripped code too.
Node *node_next_hardware(const Node *node, const Node *root);

// The file-scope function or variable whose definition holds the node.
Symbol *node_owner(const Node *node);
Node *node_last_child(const Node *node);
SourcePos node_pos(const Node *node);
SourcePos symbol_pos(const Symbol *symbol);
// Looks through parentheses and implicit conversions, and node_uncast through casts too.
Node *node_bare(Node *node);
Node *node_uncast(Node *node);
bool node_is_wrapper(const Node *node);
bool node_is_unary(const Node *node, enum CXUnaryOperatorKind op);
bool node_is_binary(const Node *node, enum CXBinaryOperatorKind op);
bool node_is_loop(const Node *node);
bool node_is_arrow(const Node *member);
// An lvalue of array type. libclang also gives that type to a parameter declared as an array.
bool node_is_array(Node *node);
// The operand of a subscript that is the array or pointer.
Node *node_subscripted(const Node *subscript);
// What an assignment, increment or decrement changes, or NULL for any other node.
Node *node_assigned(const Node *node);
// The function that a call names, or NULL for a call through a pointer.
Symbol *node_callee(const Node *call);
// The call of which this expression is the callee, or NULL.
Node *node_call_of(const Node *node);
// Whether it stands where a statement does, and whether its value is thrown away.
bool node_is_statement(const Node *node);
bool node_is_discarded(const Node *node);
// Whether evaluating it calls or assigns anything.
bool node_has_effects(const Node *root);
// Whether it is an integer that clang can work out, and if so which.
bool node_constant(const Node *node, int64_t *value);
// A statement's last token, its semicolon included.
unsigned statement_last(const Node *node);

typedef enum { USE_READ, USE_WRITE, USE_ADDRESS } Use;
// What is done with the object that an lvalue names, or with a part of it.
Use node_use(Node *lvalue);

// The element of an array of any rank, or the type itself.
CXType type_element(CXType type);
bool type_is_array(CXType type);
// A pointer, or a parameter declared as an array.
bool type_is_pointer_like(CXType type);
CXType type_pointee(CXType type);
bool type_is_const(CXType type);
bool type_holds_pointer(CXType type);
// A struct's or union's fields in order. The caller frees the array, which holds CXCursor.
GArray *type_fields(CXType type);
// NULL for a field that the user did not declare.
Symbol *field_symbol(const Unit *unit, CXCursor field);
// The first field, at any depth, that is marked SIM_ONLY, or NULL.
Symbol *type_marked_field(const Unit *unit, CXType type);
// A struct that starts with `HwComponent base`.
bool type_is_component(CXType type);
// The word of a HW_STREAM or of an array of them; otherwise its kind is CXType_Invalid.
CXType type_stream_word(CXType type);
// The same for a HW_MASTER field.
CXType type_master_word(CXType type);
const char *type_spelling(CXType type);
CXType type_unqualified(CXType type);
// What to use instead of a number type that has no hardware, or NULL for any other type.
const char *type_advice(CXType type);
