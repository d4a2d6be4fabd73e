// Prints the user's own text wherever its tokens are unedited, and the tokens themselves elsewhere:
// a macro with a printf in it is expanded and its neighbours are not. Conditionals are resolved and
// the user's headers are inlined.
#include "source/printer.h"

#include "source/macros.h"

#include <string.h>

typedef struct {
    const Slice *slice;
    GHashTable *kept; // the invocations and macros to print, from macros_choose
    GString *text;
    GArray *origins;
    GHashTable *loops;
    size_t line_begin;

    GHashTable *defined;      // a macro's name to its definition, at this point
    GHashTable *introduced;   // the paths of the files whose top comment is printed
    const SourceText *source; // of the last piece
    const Piece *dropped;     // the first of the pieces just dropped from this line
    unsigned depth;           // of the braces printed
    bool closes_block;        // the current line starts with a brace
    bool wants_blank_line;
} Printer;

static bool at_line_start(const Printer *printer)
{
    return printer->line_begin == printer->text->len;
}

static bool ends_with(const Printer *printer, const char *tail)
{
    size_t length = strlen(tail);
    return printer->text->len >= length &&
           g_str_equal(printer->text->str + printer->text->len - length, tail);
}

// `pos` is where the text starts in the user's file.
static void put(Printer *printer, const char *text, size_t length, SourcePos pos)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\r' && i + 1 < length && text[i + 1] == '\n')
            continue;
        if (at_line_start(printer))
            g_array_append_val(printer->origins, pos);
        bool ends_line = text[i] == '\r' || text[i] == '\n';
        while (ends_line && (ends_with(printer, " ") || ends_with(printer, "\t")))
            g_string_truncate(printer->text, printer->text->len - 1);
        g_string_append_c(printer->text, ends_line ? '\n' : text[i] ? text[i] : ' ');
        if (ends_line) {
            printer->line_begin = printer->text->len;
            pos.line++;
        }
    }
}

static void end_line(Printer *printer)
{
    if (!at_line_start(printer))
        put(printer, "\n", 1, (SourcePos){0});
}

static void put_blank_line(Printer *printer)
{
    end_line(printer);
    if (!ends_with(printer, "\n\n"))
        put(printer, "\n", 1, (SourcePos){0});
}

G_GNUC_PRINTF(2, 3) static void put_line(Printer *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    end_line(printer);
    put(printer, line, strlen(line), (SourcePos){0});
    end_line(printer);
}

// Spaces and comments, which end on the line of `pos`.
static void put_comments(Printer *printer, const char *text, size_t length, SourcePos pos)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    const char *start = valid;
    if (ends_with(printer, "\n\n"))
        start += strspn(start, "\r\n");
    for (const char *c = start; *c; c++)
        pos.line -= *c == '\n' || (*c == '\r' && c[1] != '\n');
    put(printer, start, strlen(start), pos);
}

static char *name_for_comment(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strdelimit(g_utf8_make_valid(name, -1), "\r\n", ' ');
}

static void introduce_source(Printer *printer, const SourceText *source)
{
    if (!source || source == printer->source || printer->depth)
        return;
    printer->source = source;
    char *path = g_canonicalize_filename(source->path, NULL);
    if (!g_hash_table_add(printer->introduced, path))
        return;
    g_autofree char *name = name_for_comment(source->path);
    put_blank_line(printer);
    put_line(printer, "// ---- %s ----", name);
    put_blank_line(printer);
    unsigned begin = g_array_index(source->lexemes, Lexeme, 0).lead;
    put_comments(printer, source->text + begin, source->head_end - begin, (SourcePos){0});
    if (source->head_end > begin)
        put_blank_line(printer);
}

static void put_lead(Printer *printer, const Piece *piece)
{
    introduce_source(printer, piece->source);
    if (piece->starts_line)
        end_line(printer);
    if (printer->wants_blank_line && at_line_start(printer) &&
        !(piece->source && piece->source->text[piece->begin] == '}') && !ends_with(printer, "{\n"))
        put_blank_line(printer);
    printer->wants_blank_line = false;
    // What is left of a line inherits its indentation and the comments above it.
    if (printer->dropped && !piece->starts_line && at_line_start(printer))
        piece = printer->dropped;
    if (piece->source)
        put_comments(printer, piece->source->text + piece->lead, piece->begin - piece->lead,
                     piece->pos);
    printer->dropped = NULL;
}

static void put_trail(Printer *printer, const Piece *piece)
{
    if (piece->source)
        put_comments(printer, piece->source->text + piece->end, piece->trail_end - piece->end,
                     piece->pos);
    if (piece->ends_line)
        end_line(printer);
}

static void note_loop(Printer *printer, const Token *token)
{
    if (token->kind != LEXEME_WORD || !is_one_of(token->text, "for while do"))
        return;
    TextPos pos = {printer->origins->len + at_line_start(printer),
                   printer->text->len - printer->line_begin + 1};
    g_hash_table_insert(printer->loops, (Token *)token, g_memdup2(&pos, sizeof pos));
}

// Whether the text would run into what was printed last.
static bool needs_space(const Printer *printer, const char *text)
{
    if (at_line_start(printer))
        return false;
    char pair[] = {printer->text->str[printer->text->len - 1], *text, '\0'};
    return (g_ascii_isalnum(pair[0]) || pair[0] == '_') ? g_ascii_isalnum(*text) || *text == '_'
                                                        : is_one_of(pair, "++ -- && // /*");
}

static void put_as_written(Printer *printer, const Part *part, const Piece *piece)
{
    const char *text = piece->source->text + piece->begin;
    if (piece->end > piece->begin && needs_space(printer, text))
        put(printer, " ", 1, piece->pos);
    for (unsigned i = piece->first; i < piece->first + piece->count; i++)
        note_loop(printer, unit_token(part->unit, i));
    put(printer, text, piece->end - piece->begin, piece->pos);
}

static void put_expanded(Printer *printer, const Part *part, const Piece *piece)
{
    bool is_first = true;
    for (unsigned i = piece->first; i < piece->first + piece->count; i++) {
        const Token *token = unit_token(part->unit, i);
        const char *text = part->texts[i];
        if (!text)
            continue;
        if (token->kind == LEXEME_DIRECTIVE)
            end_line(printer);
        else if ((token->spaced && !is_first) || needs_space(printer, text))
            put(printer, " ", 1, piece->pos);
        note_loop(printer, token);
        put(printer, text, strlen(text), piece->pos);
        if (token->kind == LEXEME_DIRECTIVE)
            end_line(printer);
        is_first = false;
    }
}

static bool is_header_macro(const Slice *slice, const char *name)
{
    FOR_EACH (Part, part, slice->parts)
        for (const Macro *macro = g_hash_table_lookup(part->unit->macros, name); macro;
             macro = macro->earlier)
            if (macro->definition && macro->origin.kind == ORIGIN_SYSTEM &&
                (g_hash_table_contains(slice->headers, macro->origin.header) ||
                 (slice->component && is_one_of(macro->origin.header, "stdbool.h stddef.h"))))
                return true;
    return false;
}

// In `defined`, an empty definition stands for a system header's macro that has been undefined.
static void undefine(Printer *printer, const char *name)
{
    const char *definition = g_hash_table_lookup(printer->defined, name);
    if (definition ? *definition != '\0' : is_header_macro(printer->slice, name)) {
        put_line(printer, "#undef %s", name);
        g_hash_table_insert(printer->defined, (char *)name, "");
    }
}

static void put_macro(Printer *printer, const Piece *piece)
{
    const Macro *macro = piece->macro;
    if (!macro->definition)
        undefine(printer, macro->name);
    if (!g_hash_table_contains(printer->kept, macro) ||
        g_strcmp0(g_hash_table_lookup(printer->defined, macro->name), macro->definition) == 0)
        return;
    introduce_source(printer, piece->source);
    undefine(printer, macro->name);
    g_hash_table_insert(printer->defined, (char *)macro->name, (char *)macro->definition);
    if (!piece->source) {
        put_line(printer, "%s", macro->definition);
        return;
    }
    put_lead(printer, piece);
    put(printer, piece->source->text + piece->begin, piece->end - piece->begin, piece->pos);
    put_trail(printer, piece);
}

static bool has_kept_token(const Part *part, const Piece *piece)
{
    for (unsigned i = piece->first; i < piece->first + piece->count; i++)
        if (part->texts[i])
            return true;
    return false;
}

static void drop_piece(Printer *printer, const Part *part, const Piece *piece)
{
    if (piece->starts_line || !printer->dropped)
        printer->dropped = piece;
    // A paragraph that starts with stripped code is still a paragraph.
    if (piece->starts_line && piece->source && unit_token(part->unit, piece->first)->stripped &&
        printer->depth && strchr("\r\n", piece->source->text[piece->lead]))
        printer->wants_blank_line = true;
    if (piece->ends_line)
        end_line(printer);
}

// What followed a definition of several lines may be gone, with the blank line before it.
static void follow_braces(Printer *printer, const Part *part, const Piece *piece)
{
    for (unsigned i = piece->first; i < piece->first + piece->count; i++) {
        if (!part->texts[i] || unit_token(part->unit, i)->stripped)
            continue;
        printer->depth += token_is(part->unit, i, "{");
        printer->depth -= token_is(part->unit, i, "}");
        printer->closes_block |= token_is(part->unit, i, "}") && piece->starts_line;
    }
    if (piece->ends_line) {
        printer->wants_blank_line = printer->closes_block && !printer->depth;
        printer->closes_block = false;
    }
}

static void put_piece(Printer *printer, const Part *part, const Piece *piece)
{
    bool as_written = g_hash_table_contains(printer->kept, piece);
    if (piece->kind == PIECE_COMMENT)
        as_written = piece->begin > piece->lead && is_inside_kept_code(part, piece);
    else if (piece->kind == PIECE_TOKEN)
        as_written = part->texts[piece->first] == unit_token(part->unit, piece->first)->text;
    if (!as_written && !has_kept_token(part, piece)) {
        drop_piece(printer, part, piece);
        return;
    }
    put_lead(printer, piece);
    if (as_written)
        put_as_written(printer, part, piece);
    else
        put_expanded(printer, part, piece);
    put_trail(printer, piece);
    follow_braces(printer, part, piece);
}

// Macros from earlier units, and from headers that only they included, must not capture names here.
static void free_names(Printer *printer, const Part *part)
{
    for (unsigned i = 0; i < part->unit->tokens->len; i++) {
        const Token *token = unit_token(part->unit, i);
        if (part->texts[i] && token->kind == LEXEME_WORD &&
            !unit_macro(part->unit, part->texts[i], token->piece))
            undefine(printer, part->texts[i]);
    }
}

static void put_part(Printer *printer, const Part *part)
{
    free_names(printer, part);
    for (unsigned i = 0; i < part->unit->pieces->len; i++) {
        const Piece *piece = unit_piece(part->unit, i);
        if (piece->kind == PIECE_MACRO)
            put_macro(printer, piece);
        else
            put_piece(printer, part, piece);
    }
    end_line(printer);
}

// An implicit declaration says `int`, which a later definition in the same file must not
// contradict.
static void declare_implicit_functions(Printer *printer)
{
    FOR_EACH (Symbol, symbol, printer->slice->symbols) {
        const Node *definition = symbol->linked->definition;
        if (symbol->kind == SYMBOL_FUNCTION && !symbol->declarations->len && definition &&
            symbol->origin.kind == ORIGIN_USER &&
            clang_getResultType(definition->type).kind == CXType_Void)
            put_line(printer, "void %s();", slice_name(printer->slice, symbol));
    }
}

static void put_prologue(Printer *printer, const GPtrArray *own_headers)
{
    const Slice *slice = printer->slice;
    g_autofree char *name = name_for_comment(symbol_pos(slice->top).file);
    put_line(printer, "// Generated by hwkit from %s. Do not edit.", name);
    GList *headers = g_list_sort(g_hash_table_get_keys(slice->headers), (GCompareFunc)strcmp);
    for (const GList *header = headers; header; header = header->next)
        put_line(printer, "#include <%s>", (const char *)header->data);
    g_list_free(headers);
    FOR_EACH (KernelFile, header, own_headers)
        if (!header->is_nested)
            put_line(printer, "#include \"%s\"", header->name);
    declare_implicit_functions(printer);
}

Printout slice_print(const Slice *slice, GHashTable *kept, const GPtrArray *headers)
{
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) introduced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Printer printer = {
        .slice = slice,
        .kept = kept,
        .text = g_string_new(NULL),
        .origins = g_array_new(false, false, sizeof(SourcePos)),
        .loops = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .defined = defined,
        .introduced = introduced,
    };
    put_prologue(&printer, headers);
    FOR_EACH (Part, part, slice->parts)
        put_part(&printer, part);
    return (Printout){printer.text, printer.origins, printer.loops};
}

void printout_clear(Printout *printout)
{
    g_string_free(printout->text, true);
    g_array_unref(printout->origins);
    g_hash_table_unref(printout->loops);
}
