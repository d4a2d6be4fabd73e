// Runs clang's preprocessor and reads its output into tokens, pieces and macros. The marks and
// port operations come through unexpanded: see share/hwkit/extract.
#include "base/dialect.h"
#include "base/preprocessor.h"
#include "base/support.h"
#include "base/texts.h"
#include "source/align.h"
#include "source/size_limits.h"

#include <stdlib.h>
#include <string.h>

// Its headers stand in for the runtime's. The component library, beside it, is the user's C.
#define OVERRIDES "share/hwkit/extract"

typedef struct {
    SourceCursor cursor;
    Origin origin;
} OpenFile;

typedef struct {
    Unit *unit;
    char *runtime_directory;
    char *overrides_directory;
    GArray *open_files;    // of OpenFile, innermost last
    GHashTable *seen;      // paths
    const char *requested; // the name in the latest #include
    unsigned line;         // of the output line being read, in the innermost file
    unsigned unaligned;    // the first token that has no piece yet
} Reader;

static OpenFile *innermost(const Reader *reader)
{
    return &g_array_index(reader->open_files, OpenFile, reader->open_files->len - 1);
}

static void align_pending(Reader *reader)
{
    if (reader->unaligned < reader->unit->tokens->len)
        align_tokens(reader->unit, &innermost(reader)->cursor, reader->unaligned);
    reader->unaligned = reader->unit->tokens->len;
}

// A name is credited to the standard header that is meant for it, however it was first reached.
// Otherwise an #include added for the testbench would change the extracted C.
static const char *header_for(const Reader *reader, const char *path, Origin includer)
{
    if (strstr(path, "/bits/stdint-"))
        return "stdint.h";
    if (strstr(path, "/__stddef_"))
        return "stddef.h";
    if (includer.kind != ORIGIN_SYSTEM ||
        is_one_of(reader->requested, "stdint.h stddef.h stdbool.h limits.h float.h math.h "
                                     "stdlib.h string.h sys/types.h endian.h"))
        return reader->requested;
    return includer.header;
}

// Another project's installed header counts as the user's: its text may depend on the user's
// macros, and the extracted C must compile where that project is not installed.
static bool is_third_party(const char *path)
{
    return g_regex_match_simple(
        "^/usr/local/include/|^/usr/include/"
        "(?!(\\w+-linux-\\w+|sys|bits|gnu|arpa|net\\w*|linux|asm.*|clang)/).*/",
        path, 0, 0);
}

static Origin origin_of(const Reader *reader, const char *path, bool is_system, Origin includer)
{
    if (g_str_equal(path, "<built-in>"))
        return (Origin){ORIGIN_COMPILER, NULL};
    if (g_str_has_prefix(path, reader->runtime_directory) && strstr(path, "/hwkit_fixed"))
        return (Origin){ORIGIN_SYSTEM, intern(FIXED_POINT_HEADER)};
    if (g_str_has_prefix(path, reader->runtime_directory) ||
        g_str_has_prefix(path, reader->overrides_directory))
        return (Origin){ORIGIN_RUNTIME, NULL};
    if (is_system && (includer.kind != ORIGIN_USER || !is_third_party(path)))
        return (Origin){ORIGIN_SYSTEM, header_for(reader, path, includer)};
    return (Origin){ORIGIN_USER, NULL};
}

static OpenFile open_file(Reader *reader, const char *path, Origin origin)
{
    if (*path != '<' && g_hash_table_add(reader->seen, (char *)path) &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(reader->unit->paths, (char *)path);
    const SourceText *text =
        origin.kind == ORIGIN_USER ? source_text_load(reader->unit, path) : NULL;
    return (OpenFile){{.path = path, .source = text}, origin};
}

// `# 12 "file" flags`, where flag 1 enters a file, 2 returns to one, and 3 marks a system header.
static void read_line_marker(Reader *reader, const char *line, unsigned offset)
{
    const char *open = strchr(line, '"');
    const char *flags = strrchr(line, '"');
    g_autofree char *escaped = g_strndup(open + 1, flags - open - 1);
    g_autofree char *name = g_strcompress(escaped);
    const char *path = intern(name);
    reader->line = strtoul(line + 1, NULL, 10) - 1;

    bool enters = strchr(flags, '1');
    if (!enters && !strchr(flags, '2') && path == innermost(reader)->cursor.path)
        return;
    align_pending(reader);
    if (strchr(flags, '2') && reader->open_files->len > 1)
        g_array_set_size(reader->open_files, reader->open_files->len - 1);
    if (enters || path != innermost(reader)->cursor.path) {
        Origin origin = origin_of(reader, path, strchr(flags, '3'), innermost(reader)->origin);
        g_array_set_size(reader->open_files, reader->open_files->len + enters);
        *innermost(reader) = open_file(reader, path, origin);
    }
    Region region = {offset, innermost(reader)->origin};
    g_array_append_val(reader->unit->regions, region);
}

static void read_macro(Reader *reader, const char *line)
{
    Unit *unit = reader->unit;
    OpenFile *file = innermost(reader);
    align_pending(reader);
    const char *name = strchr(line, ' ') + 1;
    size_t length = strcspn(name, " (");
    g_autofree char *copy = g_strndup(name, length);
    Macro *macro = unit_allocate(unit, sizeof *macro);
    *macro = (Macro){.name = intern(copy), .origin = file->origin};
    bool is_identity = name[length] && g_str_equal(name + length + 1, copy);
    if (g_str_has_prefix(line, "#define") && (!is_identity || file->origin.kind == ORIGIN_USER)) {
        char *definition = g_strdup(line);
        g_ptr_array_add(unit->owned, definition);
        macro->definition = definition;
        macro->has_parameters = name[length] == '(';
        macro->body = macro->has_parameters ? strchr(definition, ')') + 1
                                            : definition + (name - line) + length;
    }
    if (file->origin.kind == ORIGIN_USER) {
        file->cursor.line = reader->line;
        align_macro(unit, &file->cursor, macro);
    }
    macro->since = unit->pieces->len;
    macro->earlier = g_hash_table_lookup(unit->macros, macro->name);
    g_hash_table_insert(unit->macros, (char *)macro->name, macro);
}

static void read_include(Reader *reader, const char *line)
{
    const char *name = line + strcspn(line, "<\"");
    g_autofree char *copy = g_strndup(name + 1, *name ? strcspn(name + 1, ">\"") : 0);
    reader->requested = intern(copy);
}

static void read_tokens(Reader *reader, const char *line, unsigned offset)
{
    Lexer lexer = lexer_start(line, strlen(line));
    for (Lexeme next = lexer_next(&lexer); next.kind != LEXEME_END; next = lexer_next(&lexer)) {
        if (reader->unit->tokens->len > MAX_TOKENS) // enough to refuse it
            return;
        // A _Pragma splits its source line into several lines of output.
        if (innermost(reader)->cursor.line != reader->line) {
            align_pending(reader);
            innermost(reader)->cursor.line = reader->line;
        }
        Token token = {
            .text = lexeme_text(line, &next),
            .kind = next.kind,
            .spaced = next.starts_line || next.lead < next.begin,
            .offset = offset + next.begin,
            .partner = reader->unit->tokens->len,
        };
        g_array_append_val(reader->unit->tokens, token);
    }
}

// Returns whether the parser should see the line.
static bool read_line(Reader *reader, const char *line, unsigned offset)
{
    reader->line++;
    if (g_str_has_prefix(line, "# ") && strchr(line, '"')) {
        read_line_marker(reader, line, offset);
        return true;
    }
    if (g_str_has_prefix(line, "#define ") || g_str_has_prefix(line, "#undef ")) {
        read_macro(reader, line);
    } else if (g_str_has_prefix(line, "#include")) {
        read_include(reader, line);
    } else if (innermost(reader)->origin.kind == ORIGIN_USER) {
        read_tokens(reader, line, offset);
    }
    return *line != '#' || g_str_has_prefix(line, "#pragma pack");
}

static void add_empty_token(Unit *unit, unsigned offset)
{
    Token token = {.text = "",
                   .kind = LEXEME_END,
                   .offset = offset,
                   .piece = MAX(unit->pieces->len, 1) - 1,
                   .partner = unit->tokens->len};
    g_array_append_val(unit->tokens, token);
}

static void pair_brackets(Unit *unit)
{
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < unit->tokens->len; i++) {
        Token *token = unit_token(unit, i);
        if (token->kind != LEXEME_PUNCTUATOR)
            continue;
        if (strchr("([{", *token->text)) {
            g_array_append_val(open, i);
        } else if (strchr(")]}", *token->text) && open->len) {
            token->partner = g_array_index(open, unsigned, open->len - 1);
            unit_token(unit, token->partner)->partner = i;
            g_array_set_size(open, open->len - 1);
        }
    }
}

static void read_output(Unit *unit)
{
    Reader reader = {
        .unit = unit,
        .runtime_directory = support_path("include/hwkit/"),
        .overrides_directory = support_path(OVERRIDES "/"),
        .open_files = g_array_new(false, true, sizeof(OpenFile)),
        .seen = g_hash_table_new(NULL, NULL),
        .requested = "",
        .unaligned = 1,
    };
    g_array_set_size(reader.open_files, 1);
    g_array_set_size(unit->regions, 1);
    add_empty_token(unit, 0);
    char *line = unit->expanded;
    for (char *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (!read_line(&reader, line, line - unit->expanded))
            memset(line, ' ', end - line);
        *end = '\n';
    }
    align_pending(&reader);
    add_empty_token(unit, line - unit->expanded);
    pair_brackets(unit);
    g_free(reader.runtime_directory);
    g_free(reader.overrides_directory);
    g_array_unref(reader.open_files);
    g_hash_table_unref(reader.seen);
}

static void report_errors(const char *path, const Tool *clang, Diags *diags)
{
    g_autoptr(GRegex) pattern = g_regex_new("^(?:(.*):(\\d+):(\\d+): )?.*?error: (.*)$",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, clang->err, 0, &match))
        fatal("the preprocessor failed on %s:\n%s", path, clang->err);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        SourcePos pos = {*parts[1] ? intern(parts[1]) : NULL, strtoul(parts[2], NULL, 10),
                         strtoul(parts[3], NULL, 10)};
        Diag *diag = diag_error(diags, "invalid-c", pos, "%s", parts[4]);
        if (strstr(parts[4], "file not found"))
            diag_hint(diag, "name the header's directory with -I");
    }
}

static Tool *preprocessor_new(const char *path, const SourceRequest *request)
{
    g_autofree char *overrides = support_path(OVERRIDES);
    g_autofree char *runtime = support_path("include");
    Tool *clang = tool_new(HWKIT_CLANG, "clang-" HWKIT_LLVM_VERSION);
    tool_add(clang, "-E", "-dD", "-dI", "-w", "-fno-caret-diagnostics", "-fno-crash-diagnostics",
             NULL);
    tool_add(clang, "-D__NO_CTYPE",
             NULL); // glibc then has functions for isdigit and its kin, not tables
    for (const char *const *flag = dialect_flags; *flag; flag++)
        tool_add(clang, *flag, NULL);
    tool_add(clang, "-I", overrides, "-I", runtime, NULL);
    for (char **directory = request->include_dirs; directory && *directory; directory++)
        tool_add(clang, "-I", *directory, NULL);
    for (char **define = request->defines; define && *define; define++)
        tool_add(clang, "-D", *define, NULL);
    tool_add(clang, "-x", "c", NULL);
    tool_add_printf(clang, "%s%s", strchr("-@", *path) ? "./" : "", path);
    return clang;
}

Unit *unit_preprocess(const char *path, const SourceRequest *request, Diags *diags)
{
    g_autoptr(Tool) clang = preprocessor_new(path, request);
    Preprocessing outcome = preprocessor_run(clang, path, diags);
    if (outcome == PREPROCESSOR_FAILED)
        report_errors(path, clang, diags);
    if (outcome != PREPROCESSED)
        return NULL;
    Unit *unit = g_new(Unit, 1);
    *unit = (Unit){
        .path = intern(path),
        .expanded = g_steal_pointer(&clang->out),
        .tokens = g_array_new(false, true, sizeof(Token)),
        .pieces = g_array_new(false, true, sizeof(Piece)),
        .regions = g_array_new(false, true, sizeof(Region)),
        .macros = g_hash_table_new(NULL, NULL),
        .sources = g_hash_table_new_full(NULL, NULL, NULL, source_text_free),
        .owned = g_ptr_array_new_with_free_func(g_free),
        .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
    };
    unit->paths = unit_list(unit);
    read_output(unit);
    return unit;
}
