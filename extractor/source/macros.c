#include "source/macros.h"

#include <string.h>

// What one invocation depends on.
typedef struct {
    Unit *unit;
    unsigned piece;
    GHashTable *words;
    GPtrArray *macros;
    bool is_portable; // it means the same in the extracted file
} Closure;

static const GPtrArray *uses_of(Unit *unit, Macro *macro)
{
    if (macro->uses)
        return macro->uses;
    g_autoptr(GPtrArray) head = lexer_split(macro->definition, macro->body - macro->definition);
    g_autoptr(GPtrArray) body = lexer_split(macro->body, strlen(macro->body));
    macro->uses = unit_list(unit);
    FOR_EACH (char, word, body)
        if (!g_ptr_array_find(head, word, NULL))
            g_ptr_array_add(macro->uses, word);
    return macro->uses;
}

static void add_word(Closure *closure, const char *word)
{
    if (!g_hash_table_add(closure->words, (char *)word))
        return;
    Macro *macro = unit_macro(closure->unit, word, closure->piece);
    if (macro ? macro->origin.kind == ORIGIN_RUNTIME : is_one_of(word, UNSTABLE_MACROS))
        closure->is_portable = false;
    else if (macro)
        g_ptr_array_add(closure->macros, macro);
}

static bool could_be_pasted(const Closure *closure, const char *name)
{
    bool has_start = false;
    bool has_end = false;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, closure->words);
    for (void *word; g_hash_table_iter_next(&iterator, &word, NULL);) {
        has_start |= g_str_has_prefix(name, word);
        has_end |= g_str_has_suffix(name, word);
    }
    return has_start && has_end;
}

// With `##`, an expansion can name a macro that no text does.
static void add_pasted_names(Closure *closure, const GPtrArray *user_macros)
{
    if (g_hash_table_contains(closure->words, g_intern_static_string("##")))
        FOR_EACH (Macro, macro, user_macros)
            if (could_be_pasted(closure, macro->name))
                add_word(closure, macro->name);
}

static void close_over(Closure *closure, const Piece *piece, const GPtrArray *user_macros)
{
    g_autoptr(GPtrArray) written =
        lexer_split(piece->source->text + piece->begin, piece->end - piece->begin);
    FOR_EACH (char, word, written)
        add_word(closure, word);
    for (unsigned done = 0; done < closure->macros->len;) {
        Macro *macro = closure->macros->pdata[done++];
        if (macro->origin.kind == ORIGIN_USER) {
            const GPtrArray *uses = uses_of(closure->unit, macro);
            FOR_EACH (char, word, uses)
                add_word(closure, word);
        }
        if (done == closure->macros->len)
            add_pasted_names(closure, user_macros);
    }
}

bool is_inside_kept_code(const Part *part, const Piece *piece)
{
    if (!part->texts[piece->first])
        return false;
    return !unit_token(part->unit, piece->first)->starts_item || !piece->ends_line;
}

// The loops of one expansion share a position, so a directive could not tell them apart.
static bool has_loop_and_directive(const Unit *unit, const Piece *piece)
{
    bool has_loop = false;
    bool has_directive = false;
    for (unsigned i = piece->first; i < piece->first + piece->count; i++) {
        has_loop |= is_one_of(unit_token(unit, i)->text, "for while");
        has_directive |= unit_token(unit, i)->kind == LEXEME_DIRECTIVE;
    }
    return has_loop && has_directive;
}

static bool is_unedited(const Part *part, const Piece *piece)
{
    for (unsigned i = piece->first; i < piece->first + piece->count; i++)
        if (part->texts[i] != unit_token(part->unit, i)->text)
            return false;
    return piece->count ? !has_loop_and_directive(part->unit, piece)
                        : is_inside_kept_code(part, piece);
}

static bool may_hold_macros(const Unit *unit, const Piece *piece)
{
    return piece->kind == PIECE_INVOCATION ||
           (piece->kind == PIECE_TOKEN && unit_token(unit, piece->first)->kind == LEXEME_DIRECTIVE);
}

void macros_choose(Slice *slice, const Part *part, GHashTable *kept)
{
    Unit *unit = part->unit;
    g_autoptr(GPtrArray) user_macros = g_ptr_array_new();
    for (unsigned i = 0; i < unit->pieces->len; i++) {
        Piece *piece = unit_piece(unit, i);
        if (piece->kind == PIECE_MACRO)
            g_ptr_array_add(user_macros, (Macro *)piece->macro);
        if (!may_hold_macros(unit, piece) || !is_unedited(part, piece))
            continue;
        g_autoptr(GHashTable) words = g_hash_table_new(NULL, NULL);
        g_autoptr(GPtrArray) macros = g_ptr_array_new();
        Closure closure = {unit, i, words, macros, true};
        close_over(&closure, piece, user_macros);
        if (!closure.is_portable)
            continue;
        g_hash_table_add(kept, piece);
        FOR_EACH (Macro, macro, macros) {
            g_hash_table_add(kept, macro);
            if (macro->origin.kind == ORIGIN_SYSTEM)
                g_hash_table_add(slice->headers, (char *)macro->origin.header);
        }
    }
}
