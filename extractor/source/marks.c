// Binds each SIM_ONLY in a declaration to what it declares. Among the specifiers it marks every
// name; within a declarator, that one. Marks on statements are strip.c's. A mark that neither
// takes stays in the tokens, and is refused if hardware reaches it.
#include "source/program.h"

void strip_tokens(Unit *unit, unsigned first, unsigned last, const char *replacement)
{
    for (unsigned i = first; i <= last; i++) {
        unit_token(unit, i)->stripped = true;
        unit_token(unit, i)->replacement = i == first ? replacement : NULL;
    }
}

void item_strip_declarators(const Item *item)
{
    bool any_kept = false;
    FOR_EACH (Node, declarator, item->declarators) {
        bool follows_comma = declarator->first > item->specifiers_end;
        if (declarator->stripped)
            strip_tokens(item->unit, declarator->first - follows_comma, declarator->last, NULL);
        else if (follows_comma && !any_kept)
            strip_tokens(item->unit, declarator->first - 1, declarator->first - 1, NULL);
        any_kept |= !declarator->stripped;
    }
    if (!any_kept)
        strip_tokens(item->unit, item->first, item->last,
                     token_is(item->unit, item->first - 1, "(") ? ";" : NULL);
}

static bool take_marks(Unit *unit, unsigned first, unsigned after)
{
    bool found = false;
    for (unsigned i = first; i < after && !token_is(unit, i, "="); i = token_skip(unit, i)) {
        if (token_is(unit, i, "SIM_ONLY")) {
            strip_tokens(unit, i, i, NULL);
            found = true;
        }
    }
    return found;
}

static void mark_item(const Item *item)
{
    bool marks_all = take_marks(item->unit, item->first, item->specifiers_end);
    bool any_marked = marks_all;
    FOR_EACH (Node, declarator, item->declarators) {
        if (!take_marks(item->unit, declarator->first, declarator->last + 1) && !marks_all)
            continue;
        any_marked = declarator->symbol->is_marked = true;
        declarator->stripped = declarator->parent != NULL;
        item->unit->has_marked_fields |= declarator->kind == CXCursor_FieldDecl;
    }
    if (marks_all && !item->declarators->len) {
        FOR_EACH (Node, tag, item->tags) {
            tag->symbol->is_marked = true;
            // The members of an anonymous struct belong to the struct around it.
            for (Node *inner = tag; inner && tag->parent; inner = node_advance(inner, tag, true))
                if (inner->kind == CXCursor_FieldDecl)
                    item->unit->has_marked_fields = inner->symbol->is_marked = true;
        }
    }
    const Node *any = (item->tags->len ? item->tags : item->declarators)->pdata[0];
    if (any_marked && any->parent)
        item_strip_declarators(item);
}

static void mark_nested_items(const Node *root)
{
    const Item *previous = NULL;
    for (const Node *node = node_advance(root, root, true); node;
         node = node_advance(node, root, true)) {
        if (node->item && node->item != previous && node->item->first != root->item->first)
            mark_item(previous = node->item);
    }
}

void unit_mark_declarations(Unit *unit)
{
    FOR_EACH (Item, item, unit->items) {
        mark_item(item);
        FOR_EACH (Node, tag, item->tags)
            mark_nested_items(tag);
        FOR_EACH (Node, declarator, item->declarators)
            mark_nested_items(declarator);
    }
}
