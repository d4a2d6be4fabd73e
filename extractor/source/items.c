// libclang gives one cursor for each name declared. To keep or drop one of several, we need the
// declaration as written: its specifiers, and each declarator between the commas.
#include "source/tree.h"

static bool ends_earlier_code(const Unit *unit, unsigned index)
{
    const Token *token = unit_token(unit, index);
    return token->kind == LEXEME_END || token->kind == LEXEME_DIRECTIVE ||
           is_one_of(token->text, "; { } ( :") ||
           (token_is(unit, index, ")") &&
            is_one_of(unit_token(unit, token->partner - 1)->text, "HW_COMPONENT HW_COMPOSITE"));
}

static Item *item_new(Unit *unit, const Node *node)
{
    Item *item = unit_allocate(unit, sizeof *item);
    *item = (Item){unit, node->first, node->last, 0, unit_list(unit), unit_list(unit)};
    // Attributes and marks lie outside the extent, as do the specifiers before a struct's body.
    while (!ends_earlier_code(unit, item->first - 1))
        item->first = MIN(item->first - 1, unit_token(unit, item->first - 1)->partner);
    if (node->kind != CXCursor_FunctionDecl || node != node->symbol->definition) {
        item->last = item->first;
        while (!is_one_of(unit_token(unit, item->last)->text, "; }") &&
               item->last + 2 < unit->tokens->len)
            item->last = token_skip(unit, item->last);
    }
    item->specifiers_end = item->last;
    return item;
}

static unsigned declarator_start(const Item *item, const Node *node)
{
    const Unit *unit = item->unit;
    unsigned start = item->first;
    while (token_skip(unit, start) <= node->at)
        start = token_skip(unit, start);
    for (unsigned i = start; i > item->first; i--) {
        if (token_is(unit, i - 1, "*"))
            start = i - 1;
        else if (!is_one_of(unit_token(unit, i - 1)->text,
                            "const volatile restrict __restrict __restrict__ SIM_ONLY"))
            break;
    }
    return start;
}

static void add_declarator(Item *item, Node *node)
{
    const Unit *unit = item->unit;
    if (item->declarators->len) {
        const Node *previous = item->declarators->pdata[item->declarators->len - 1];
        node->first = MIN(previous->last + 2, item->last);
    } else {
        node->first = item->specifiers_end = declarator_start(item, node);
    }
    if (node->kind == CXCursor_FunctionDecl && node == node->symbol->definition) {
        // In `struct s *f(void) {...}`, the item began with the struct's declaration.
        item->last = node->last;
    } else {
        unsigned after = node->first;
        while (after < item->last && !token_is(unit, after, ","))
            after = token_skip(unit, after);
        node->last = after - 1;
    }
    g_ptr_array_add(item->declarators, node);
}

void items_group(Unit *unit, Node *first, GPtrArray *items)
{
    Item *item = NULL;
    for (Node *node = first; node; node = node->next) {
        if (!node->symbol || !clang_isDeclaration(node->kind))
            continue;
        if (!item || node->at > item->last) {
            item = item_new(unit, node);
            if (items) {
                g_ptr_array_add(items, item);
                unit_token(unit, item->first)->starts_item = true;
            }
        }
        node->item = item;
        if (node->symbol->kind == SYMBOL_TAG)
            g_ptr_array_add(item->tags, node);
        else
            add_declarator(item, node);
    }
}
