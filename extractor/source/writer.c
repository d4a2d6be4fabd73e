// Prints the user's own text wherever its tokens are unedited, and the tokens themselves elsewhere:
// a macro with a printf in it is expanded and its neighbours are not. Conditionals are resolved and
// the user's headers are inlined. The result is preprocessed again and must give exactly the kept
// tokens; if some macro has changed its meaning on the way, all of them are expanded instead.
#include "source/writer.h"

#include "base/files.h"
#include "base/support.h"
#include "source/macros.h"

#include <string.h>

typedef struct {
    Slice *slice;
    GHashTable *kept; // the invocations and macros to print, from macros_choose
    GString *text;
    GArray *origins;
    GHashTable *loops;
    size_t line_begin;
    size_t headers_begin, headers_end; // the lines that include our own headers
    GHashTable *defined;               // a macro's name to its definition, at this point
    GHashTable *introduced;            // the paths of the files whose top comment is printed
    const SourceText *source;          // of the last piece
    const Piece *dropped;              // the first of the pieces just dropped from this line
    bool wants_blank_line;
} Writer;

static bool at_line_start(const Writer *writer)
{
    return writer->line_begin == writer->text->len;
}

// `pos` is where the text starts in the user's file.
static void put(Writer *writer, const char *text, size_t length, SourcePos pos)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\r' && i + 1 < length && text[i + 1] == '\n')
            continue;
        if (at_line_start(writer))
            g_array_append_val(writer->origins, pos);
        bool ends_line = text[i] == '\r' || text[i] == '\n';
        g_string_append_c(writer->text, ends_line ? '\n' : text[i] ? text[i] : ' ');
        if (ends_line) {
            writer->line_begin = writer->text->len;
            pos.line++;
        }
    }
}

static void end_line(Writer *writer)
{
    if (!at_line_start(writer))
        put(writer, "\n", 1, (SourcePos){0});
}

static void put_blank_line(Writer *writer)
{
    end_line(writer);
    if (!g_str_has_suffix(writer->text->str, "\n\n"))
        put(writer, "\n", 1, (SourcePos){0});
}

G_GNUC_PRINTF(2, 3) static void put_line(Writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    end_line(writer);
    put(writer, line, strlen(line), (SourcePos){0});
    end_line(writer);
}

// Spaces and comments, which end on the line of `pos`.
static void put_comments(Writer *writer, const char *text, size_t length, SourcePos pos)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    const char *start = valid;
    if (g_str_has_suffix(writer->text->str + MAX(writer->text->len, 2) - 2, "\n\n"))
        start += strspn(start, "\r\n");
    for (const char *c = start; *c; c++)
        pos.line -= *c == '\n' || (*c == '\r' && c[1] != '\n');
    put(writer, start, strlen(start), pos);
}

static char *name_for_comment(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strdelimit(g_utf8_make_valid(name, -1), "\r\n", ' ');
}

static void introduce_source(Writer *writer, const SourceText *source)
{
    if (!source || source == writer->source)
        return;
    writer->source = source;
    char *path = g_canonicalize_filename(source->path, NULL);
    if (!g_hash_table_add(writer->introduced, path))
        return;
    g_autofree char *name = name_for_comment(source->path);
    put_blank_line(writer);
    put_line(writer, "// ---- %s ----", name);
    put_blank_line(writer);
    unsigned begin = g_array_index(source->lexemes, Lexeme, 0).lead;
    put_comments(writer, source->text + begin, source->head_end - begin, (SourcePos){0});
    if (source->head_end > begin)
        put_blank_line(writer);
}

static void put_lead(Writer *writer, const Piece *piece)
{
    introduce_source(writer, piece->source);
    if (piece->starts_line)
        end_line(writer);
    if (writer->wants_blank_line && at_line_start(writer) && !piece->ends_line)
        put_blank_line(writer);
    writer->wants_blank_line = false;
    // What is left of a line inherits its indentation and the comments above it.
    if (writer->dropped && !piece->starts_line && at_line_start(writer))
        piece = writer->dropped;
    if (piece->source)
        put_comments(writer, piece->source->text + piece->lead, piece->begin - piece->lead,
                     piece->pos);
    writer->dropped = NULL;
}

static void put_trail(Writer *writer, const Piece *piece)
{
    if (piece->source)
        put_comments(writer, piece->source->text + piece->end, piece->trail_end - piece->end,
                     piece->pos);
    if (piece->ends_line)
        end_line(writer);
}

static void note_loop(Writer *writer, const Token *token)
{
    if (token->kind != LEXEME_WORD || !is_one_of(token->text, "for while do"))
        return;
    TextPos pos = {writer->origins->len + at_line_start(writer),
                   writer->text->len - writer->line_begin + 1};
    g_hash_table_insert(writer->loops, (Token *)token, g_memdup2(&pos, sizeof pos));
}

// Whether the text would run into what was printed last.
static bool needs_space(const Writer *writer, const char *text)
{
    if (at_line_start(writer))
        return false;
    char pair[] = {writer->text->str[writer->text->len - 1], *text, '\0'};
    return (g_ascii_isalnum(pair[0]) || pair[0] == '_') ? g_ascii_isalnum(*text) || *text == '_'
                                                        : is_one_of(pair, "++ -- && // /*");
}

static void put_as_written(Writer *writer, const Part *part, const Piece *piece)
{
    const char *text = piece->source->text + piece->begin;
    if (piece->end > piece->begin && needs_space(writer, text))
        put(writer, " ", 1, piece->pos);
    for (unsigned i = piece->first; i < piece->first + piece->count; i++)
        note_loop(writer, unit_token(part->unit, i));
    put(writer, text, piece->end - piece->begin, piece->pos);
}

static void put_expanded(Writer *writer, const Part *part, const Piece *piece)
{
    bool is_first = true;
    for (unsigned i = piece->first; i < piece->first + piece->count; i++) {
        const Token *token = unit_token(part->unit, i);
        const char *text = part->texts[i];
        if (!text)
            continue;
        if (token->kind == LEXEME_DIRECTIVE)
            end_line(writer);
        else if ((token->spaced && !is_first) || needs_space(writer, text))
            put(writer, " ", 1, piece->pos);
        note_loop(writer, token);
        put(writer, text, strlen(text), piece->pos);
        if (token->kind == LEXEME_DIRECTIVE)
            end_line(writer);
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
static void undefine(Writer *writer, const char *name)
{
    const char *definition = g_hash_table_lookup(writer->defined, name);
    if (definition ? *definition != '\0' : is_header_macro(writer->slice, name)) {
        put_line(writer, "#undef %s", name);
        g_hash_table_insert(writer->defined, (char *)name, "");
    }
}

static void put_macro(Writer *writer, const Piece *piece)
{
    const Macro *macro = piece->macro;
    if (!macro->definition)
        undefine(writer, macro->name);
    if (!g_hash_table_contains(writer->kept, macro) ||
        g_strcmp0(g_hash_table_lookup(writer->defined, macro->name), macro->definition) == 0)
        return;
    undefine(writer, macro->name);
    g_hash_table_insert(writer->defined, (char *)macro->name, (char *)macro->definition);
    if (!piece->source) {
        put_line(writer, "%s", macro->definition);
        return;
    }
    put_lead(writer, piece);
    put(writer, piece->source->text + piece->begin, piece->end - piece->begin, piece->pos);
    put_trail(writer, piece);
}

static bool has_kept_token(const Part *part, const Piece *piece)
{
    for (unsigned i = piece->first; i < piece->first + piece->count; i++)
        if (part->texts[i])
            return true;
    return false;
}

static void drop_piece(Writer *writer, const Part *part, const Piece *piece)
{
    if (piece->starts_line || !writer->dropped)
        writer->dropped = piece;
    // A paragraph that starts with stripped code is still a paragraph.
    if (piece->starts_line && piece->source && unit_token(part->unit, piece->first)->stripped &&
        part->texts[piece->first - 1] && strchr("\r\n", piece->source->text[piece->lead]))
        writer->wants_blank_line = true;
    if (piece->ends_line)
        end_line(writer);
}

static void put_piece(Writer *writer, const Part *part, const Piece *piece)
{
    bool as_written = g_hash_table_contains(writer->kept, piece);
    if (piece->kind == PIECE_COMMENT)
        as_written = piece->begin > piece->lead && is_inside_kept_code(part, piece);
    else if (piece->kind == PIECE_TOKEN)
        as_written = part->texts[piece->first] == unit_token(part->unit, piece->first)->text;
    if (!as_written && !has_kept_token(part, piece)) {
        drop_piece(writer, part, piece);
        return;
    }
    put_lead(writer, piece);
    if (as_written)
        put_as_written(writer, part, piece);
    else
        put_expanded(writer, part, piece);
    put_trail(writer, piece);
}

// Macros from earlier units, and from headers that only they included, must not capture names here.
static void free_names(Writer *writer, const Part *part)
{
    for (unsigned i = 0; i < part->unit->tokens->len; i++) {
        const Token *token = unit_token(part->unit, i);
        if (part->texts[i] && token->kind == LEXEME_WORD &&
            !unit_macro(part->unit, part->texts[i], token->piece))
            undefine(writer, part->texts[i]);
    }
}

static void put_part(Writer *writer, const Part *part)
{
    free_names(writer, part);
    for (unsigned i = 0; i < part->unit->pieces->len; i++) {
        const Piece *piece = unit_piece(part->unit, i);
        if (piece->kind == PIECE_MACRO)
            put_macro(writer, piece);
        else
            put_piece(writer, part, piece);
    }
    end_line(writer);
}

// An implicit declaration says `int`, which a later definition in the same file must not
// contradict.
static void declare_implicit_functions(Writer *writer)
{
    FOR_EACH (Symbol, symbol, writer->slice->symbols) {
        const Node *definition = symbol->linked->definition;
        if (symbol->kind == SYMBOL_FUNCTION && !symbol->declarations->len && definition &&
            symbol->origin.kind == ORIGIN_USER &&
            clang_getResultType(definition->type).kind == CXType_Void)
            put_line(writer, "void %s();", slice_name(writer->slice, symbol));
    }
}

static void put_prologue(Writer *writer)
{
    const Slice *slice = writer->slice;
    g_autofree char *name = name_for_comment(symbol_pos(slice->top).file);
    put_line(writer, "// Generated by hwkit from %s. Do not edit.", name);
    GList *headers = g_list_sort(g_hash_table_get_keys(slice->headers), (GCompareFunc)strcmp);
    for (const GList *header = headers; header; header = header->next)
        put_line(writer, "#include <%s>", (const char *)header->data);
    g_list_free(headers);
    writer->headers_begin = writer->text->len;
    if (slice->uses_math)
        put_line(writer, "#include \"hwkit_math.h\"");
    if (slice->component)
        put_line(writer, "#include \"hwkit_ports.h\"");
    writer->headers_end = writer->text->len;
    declare_implicit_functions(writer);
}

static Writer print(Slice *slice, GHashTable *kept)
{
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) introduced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Writer writer = {
        .slice = slice,
        .kept = kept,
        .text = g_string_new(NULL),
        .origins = g_array_new(false, false, sizeof(SourcePos)),
        .loops = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .defined = defined,
        .introduced = introduced,
    };
    put_prologue(&writer);
    FOR_EACH (Part, part, slice->parts)
        put_part(&writer, part);
    return writer;
}

static GString *kept_tokens(const Slice *slice)
{
    GString *all = g_string_new(NULL);
    FOR_EACH (Part, part, slice->parts) {
        for (unsigned i = 0; i < part->unit->tokens->len; i++) {
            const Token *token = unit_token(part->unit, i);
            if (!part->texts[i] || token->kind == LEXEME_DIRECTIVE)
                continue;
            g_autoptr(GPtrArray) words =
                token->stripped ? lexer_split(part->texts[i], strlen(part->texts[i])) : NULL;
            g_autofree char *spaced = words ? g_strjoinv(" ", (char **)words->pdata) : NULL;
            g_string_append(g_string_append_c(all, ' '), spaced ? spaced : part->texts[i]);
        }
    }
    return all;
}

// Our own headers are left out, so that the stream operations stay unexpanded, as in the tokens.
static bool expands_to_kept_tokens(const Writer *writer)
{
    g_autoptr(GString) text = g_string_new(writer->text->str);
    g_string_erase(text, (gssize)writer->headers_begin,
                   (gssize)(writer->headers_end - writer->headers_begin));
    g_autoptr(TempDir) directory = temp_dir_new();
    g_autofree char *path = file_write(directory, "extracted.c", text->str);
    g_autoptr(Diags) ignored = diags_new();
    g_autoptr(Unit) unit = unit_preprocess(path, &(SourceRequest){0}, ignored);
    if (!unit)
        return false;
    g_autoptr(GString) found = g_string_new(NULL);
    for (unsigned i = 1; i + 1 < unit->tokens->len; i++)
        if (unit_token(unit, i)->kind != LEXEME_DIRECTIVE)
            g_string_append(g_string_append_c(found, ' '), unit_token(unit, i)->text);
    g_autoptr(GString) wanted = kept_tokens(writer->slice);
    return g_str_has_suffix(found->str, wanted->str); // the prologue may add declarations
}

static void add_header(Kernel *kernel, const char *directory, const char *name)
{
    g_autofree char *path = support_path(directory);
    KernelFile *file = g_new(KernelFile, 1);
    *file = (KernelFile){g_strdup(name), file_read(path, name)};
    g_ptr_array_add(kernel->headers, file);
}

GHashTable *slice_write(Slice *slice, Kernel *kernel)
{
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    FOR_EACH (Part, part, slice->parts)
        macros_choose(slice, part, kept);
    Writer writer = print(slice, kept);
    if (g_hash_table_size(kept) && !expands_to_kept_tokens(&writer)) {
        g_string_free(writer.text, true);
        g_array_unref(writer.origins);
        g_hash_table_unref(writer.loops);
        g_hash_table_remove_all(kept);
        writer = print(slice, kept);
    }
    kernel->c_text = g_string_free(writer.text, false);
    g_array_unref(kernel->line_origins);
    kernel->line_origins = writer.origins;
    if (slice->uses_math)
        add_header(kernel, "include/hwkit", "hwkit_math.h");
    if (slice->component)
        add_header(kernel, "share/hwkit", "hwkit_ports.h");
    return writer.loops;
}
