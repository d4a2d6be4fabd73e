#include "source/constant.h"

#include <string.h>

enum { MAX_STEPS = 1000 };

typedef struct {
    const Unit *unit;
    unsigned token;
    char **words;
    unsigned at;
    unsigned *steps; // shared by nested macros, which may be circular
} Reader;

static const char *const levels[] = {"<< >>", "+ -", "* / %"};

static bool read_level(Reader *reader, size_t level, int64_t *value);

static const char *peek(const Reader *reader)
{
    return reader->words[reader->at] ? reader->words[reader->at] : "";
}

static bool read_macro(const Reader *reader, const Macro *macro, int64_t *value)
{
    g_autoptr(GPtrArray) words = lexer_split(macro->body, strlen(macro->body));
    Reader inner = {reader->unit, reader->token, (char **)words->pdata, 0, reader->steps};
    return words->len && !macro->has_parameters && read_level(&inner, 0, value) && !*peek(&inner);
}

static const Symbol *declared_before(const Reader *reader, const char *name)
{
    for (unsigned i = reader->token; !unit_token(reader->unit, i)->starts_item && i > 0; i--)
        if (unit_token(reader->unit, i)->text == name && unit_token(reader->unit, i)->symbol)
            return unit_token(reader->unit, i)->symbol;
    return g_hash_table_lookup(reader->unit->names, name);
}

static bool read_symbol(const Symbol *symbol, int64_t *value)
{
    if (symbol && symbol->kind == SYMBOL_ENUMERATOR) {
        *value = clang_getEnumConstantDeclValue(symbol->cursor);
        return true;
    }
    const Node *definition = symbol ? symbol->linked->definition : NULL;
    return definition && type_is_const(definition->type) && node_constant(definition, value);
}

static bool read_operand(Reader *reader, int64_t *value)
{
    const char *word = peek(reader);
    if (!*word || ++*reader->steps > MAX_STEPS)
        return false;
    reader->at++;
    if (g_str_equal(word, "(")) {
        bool is_closed = read_level(reader, 0, value) && g_str_equal(peek(reader), ")");
        reader->at += is_closed;
        return is_closed;
    }
    if (g_ascii_isdigit(*word)) {
        char *suffix = NULL;
        *value = g_ascii_strtoll(word, &suffix, 0);
        return !suffix[strspn(suffix, "uUlL")];
    }
    const Macro *macro =
        unit_macro(reader->unit, word, unit_token(reader->unit, reader->token)->piece);
    return macro ? read_macro(reader, macro, value)
                 : read_symbol(declared_before(reader, word), value);
}

static bool apply(char op, int64_t *left, int64_t right)
{
    if (*left < 0 || *left > G_MAXINT || right < 0 || right > G_MAXINT)
        return false;
    switch (op) {
    case '+': *left += right; return true;
    case '-': *left -= right; return true;
    case '*': *left *= right; return true;
    case '/': *left /= MAX(right, 1); return right != 0;
    case '%': *left %= MAX(right, 1); return right != 0;
    case '<': *left <<= right % 32; return right < 32;
    default: *left >>= right % 32; return right < 32;
    }
}

static bool read_level(Reader *reader, size_t level, int64_t *value)
{
    if (level == G_N_ELEMENTS(levels))
        return read_operand(reader, value);
    if (!read_level(reader, level + 1, value))
        return false;
    while (is_one_of(peek(reader), levels[level])) {
        char op = *reader->words[reader->at++];
        int64_t right = 0;
        if (!read_level(reader, level + 1, &right) || !apply(op, value, right))
            return false;
    }
    return true;
}

bool constant_read(const Unit *unit, unsigned token, char **words, unsigned *at, int64_t *value)
{
    unsigned steps = 0;
    Reader reader = {unit, token, words, *at, &steps};
    bool is_constant = read_level(&reader, 0, value);
    *at = reader.at;
    return is_constant;
}
