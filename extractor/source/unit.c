#include "source/unit.h"

#include <string.h>

void unit_free(Unit *unit)
{
    if (unit->parsed)
        clang_disposeTranslationUnit(unit->parsed);
    g_free(unit->expanded);
    g_array_unref(unit->tokens);
    g_array_unref(unit->pieces);
    g_array_unref(unit->regions);
    g_hash_table_unref(unit->macros);
    g_hash_table_unref(unit->sources);
    g_clear_pointer(&unit->names, g_hash_table_unref);
    g_clear_pointer(&unit->tags, g_hash_table_unref);
    g_ptr_array_unref(unit->lists);
    g_ptr_array_unref(unit->owned);
    g_free(unit);
}

void *unit_allocate(Unit *unit, size_t size)
{
    void *block = g_malloc0(size);
    g_ptr_array_add(unit->owned, block);
    return block;
}

GPtrArray *unit_list(Unit *unit)
{
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(unit->lists, list);
    return list;
}

SourcePos token_pos(const Unit *unit, unsigned index)
{
    if (!unit->pieces->len)
        return (SourcePos){unit->path, 1, 1};
    return unit_piece(unit, unit_token(unit, index)->piece)->pos;
}

// The last element whose `unsigned` at `key` is at most `offset`; the first always is.
static unsigned last_at_or_before(GArray *array, size_t key, unsigned offset)
{
    size_t size = g_array_get_element_size(array);
    unsigned low = 0;
    unsigned high = array->len;
    while (high - low > 1) {
        unsigned middle = low + (high - low) / 2;
        if (G_STRUCT_MEMBER(unsigned, array->data, middle *size + key) <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

unsigned unit_token_at(const Unit *unit, unsigned offset)
{
    return last_at_or_before(unit->tokens, offsetof(Token, offset), offset);
}

Origin unit_origin_at(const Unit *unit, unsigned offset)
{
    unsigned index = last_at_or_before(unit->regions, offsetof(Region, offset), offset);
    return g_array_index(unit->regions, Region, index).origin;
}

Macro *unit_macro(const Unit *unit, const char *name, unsigned piece)
{
    Macro *macro = g_hash_table_lookup(unit->macros, name);
    while (macro && macro->since > piece)
        macro = macro->earlier;
    return macro && macro->definition ? macro : NULL;
}

const char *token_pragma(const Token *token, const char *family)
{
    if (token->kind != LEXEME_DIRECTIVE)
        return NULL;
    const char *words = token->text + strlen("#pragma");
    words += strspn(words, " \t");
    size_t length = strlen(family);
    if (g_ascii_strncasecmp(words, family, length) != 0)
        return NULL;
    return g_ascii_isalnum(words[length]) || words[length] == '_' ? NULL : words + length;
}
