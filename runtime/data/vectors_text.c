// Decimal and hexadecimal text, as people, scripts and spreadsheets save it.
#include "data/vectors.h"
#include "data/vectors_heading.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Gives the text without a byte-order mark, and with spaces in place of comments.
static char *prepare(VectorReader *reader)
{
    char *text = reader->bytes;
    if (strlen(text) != reader->size) {
        hw_vector_fail(reader, "it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8");
        return NULL;
    }
    text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    bool may_close = true;
    for (char *at = text; (at = strpbrk(at, "#%/")); at++) {
        // A spreadsheet's "5%" and "#N/A" are no comments.
        bool is_apart =
            (at == text || isspace((unsigned char)at[-1])) && !hw_vector_is_cell_error(at);
        char *end = NULL;
        if (may_close && strncmp(at, "/*", 2) == 0)
            may_close = (end = strstr(at + 2, "*/"));
        if (end)
            end += 2;
        else if (*at == '/' ? at[1] == '/' : is_apart)
            end = at + strcspn(at, "\r\n");
        for (char *blank = at; end && blank < end; blank++)
            *blank = strchr("\r\n", *blank) ? *blank : ' ';
    }
    return text;
}

static char *next_line(VectorReader *reader, char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    if (!*line)
        return NULL;
    *rest = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    *end = '\0';
    reader->line++;
    return line;
}

// ---- Decimal ----

// A float is rounded once, by the function for its type.
static bool parse_number(const VectorReader *reader, const char *text, long double *number)
{
    char *end;
    HwElement element = reader->element;
    errno = 0;
    *number = element.kind != 'f'             ? strtold(text, &end)
              : element.size == sizeof(float) ? strtof(text, &end)
                                              : strtod(text, &end);
    if (errno == ERANGE)
        *number = strtold(text, &end);
    return end != text && !*end;
}

// Splits off a field, without its quotes and the blanks around it.
static char *next_field(char **rest, const char *separators)
{
    char *field = *rest + strspn(*rest, strchr(separators, ' ') ? BLANKS : " ");
    char *quote = *field == '"' ? strchr(field + 1, '"') : NULL;
    char *end = quote ? quote + 1 : field + strcspn(field, separators);
    char *next = end + strspn(end, strchr(separators, ' ') ? BLANKS : " ");
    *rest = next + (*next && strchr(separators, *next));
    while (end > field && strchr(BLANKS "\"", end[-1]))
        end--;
    *end = '\0';
    return field + (quote && end > field);
}

// Where semicolons or tabs part the columns, a comma is a decimal point.
static const char *separators_of(const char *line)
{
    if (strchr(line, ';'))
        return ";";
    const char *tab = strchr(line + strspn(line, BLANKS), '\t');
    return tab && !strstr(line, ",\t") && !strstr(line, "  ") ? "\t" : "," BLANKS;
}

#define TITLE_HINT "; if this line is a title, start it with #"

// A character outside ASCII is named, since it may be invisible or look like a digit or a sign.
static bool refuse_field(const VectorReader *reader, const char *field, size_t column,
                         const char *hint)
{
    char cause[64] = "";
    const char *at = field;
    while (*at && isascii(*at))
        at++;
    if (*at)
        snprintf(cause, sizeof cause, ": it holds U+%04X, which is not ASCII",
                 (unsigned)hw_vector_take_character(&at));
    return hw_vector_fail(reader, "'%.40s' in column %zu is not a number%s%s", field, column, cause,
                          hint);
}

enum { USES_POINT = 1, USES_COMMA = 2 };

// Gives the number of columns, or 0 on failure. `marks` gathers the file's decimal marks.
static size_t read_row(VectorReader *reader, char *line, unsigned *marks)
{
    const char *separators = separators_of(line);
    const char *hint = reader->count ? "" : TITLE_HINT;
    size_t columns = 0;
    while (line[strspn(line, BLANKS ",;")]) {
        char *field = next_field(&line, separators), *comma = strchr(field, ',');
        *marks |= (strchr(field, '.') ? USES_POINT : 0) | (comma ? USES_COMMA : 0);
        if (comma && *separators != ',')
            *comma = '.';
        long double number;
        bool is_number = parse_number(reader, field, &number);
        if (comma)
            *comma = ',';
        columns++;
        if (!*field)
            return hw_vector_fail(reader, "column %zu is empty", columns);
        if (!is_number)
            return refuse_field(reader, field, columns, hint);
        if (*marks == (USES_POINT | USES_COMMA))
            return hw_vector_fail(reader,
                                  "with '%.40s', its numbers have both points and commas; write "
                                  "them without thousands separators",
                                  field);
        if (!hw_vector_take(reader, number))
            return 0;
    }
    return columns;
}

// Whether a row is like "-1,25" or "3": one number with a decimal comma, perhaps.
static bool may_have_decimal_comma(const char *line)
{
    int length = 0;
    sscanf(line, " %*[-+0-9]%n,%*[0-9]%n%*[-+eE0-9]%n", &length, &length, &length);
    return length && !line[length + strspn(line + length, BLANKS)];
}

bool hw_vector_read_text(VectorReader *reader)
{
    char *rest = prepare(reader);
    if (!rest)
        return false;
    size_t width = 0, heading_line = 0;
    const char *heading = "";
    unsigned marks = 0;
    bool is_ambiguous = reader->element.kind == 'f';
    for (char *line; (line = next_line(reader, &rest));) {
        // This is how a CSV writer tells the missing value of a lone column from an empty row.
        if (width <= 1 && strcmp(line, "\"\"") == 0)
            return hw_vector_fail(reader, "column 1 is empty");
        if (!line[strspn(line, BLANKS ",;\"")])
            continue;
        if (!width && hw_vector_is_heading(line)) {
            heading = line;
            heading_line = reader->line;
            is_ambiguous = reader->element.kind == 'f' && !strchr(line, ',');
            continue;
        }
        if (!width && hw_vector_heading_may_be_row(heading, line)) {
            reader->line = heading_line;
            return hw_vector_fail(reader, "'%.40s' may be a row with a damaged value" TITLE_HINT,
                                  heading);
        }
        is_ambiguous &= may_have_decimal_comma(line);
        size_t columns = read_row(reader, line, &marks);
        if (!columns)
            return false;
        if (width && columns != width)
            return hw_vector_fail(reader, "this row has %zu columns, and those before it have %zu",
                                  columns, width);
        width = columns;
    }
    reader->line = 0;
    if (is_ambiguous && width == 2)
        return hw_vector_fail(reader, "its commas may be decimal points or part two columns; write "
                                      "decimal points, or name the columns in a first line");
    return true;
}

void hw_vector_write_text(FILE *file, HwElement element, const char *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(file, "%.*Lg\n", hw_element_digits(element),
                hw_element_value(element, values + i * element.size));
}

// ---- Hexadecimal ----

static bool parse_hex(const char *word, size_t size, uint64_t *bits)
{
    word += strncasecmp(word, "0x", 2) == 0 ? 2 : 0;
    if (!isxdigit((unsigned char)*word))
        return false;
    for (*bits = 0; *word; word++) {
        if (*word == '_')
            continue;
        if (!isxdigit((unsigned char)*word) || *bits >> (8 * size - 4))
            return false;
        *bits =
            *bits << 4 | (isdigit((unsigned char)*word) ? *word - '0' : tolower(*word) - 'a' + 10);
    }
    return true;
}

static bool read_hex_word(VectorReader *reader, const char *word)
{
    HwElement element = reader->element;
    uint64_t bits;
    if (*word == '@' && parse_hex(word + 1, sizeof bits, &bits))
        return bits == reader->count ||
               hw_vector_fail(reader, "the address %s skips or repeats elements; the next is @%zx",
                              word, reader->count);
    if (!parse_hex(word, element.size, &bits))
        return hw_vector_fail(reader, "'%.40s' is not a hexadecimal number of at most %zu bits",
                              word, 8 * element.size);
    return hw_vector_take(reader, hw_element_value(element, &bits));
}

bool hw_vector_read_hex(VectorReader *reader)
{
    char *rest = prepare(reader);
    for (char *line; rest && (line = next_line(reader, &rest));)
        for (char *word; (word = strsep(&line, BLANKS ",;"));)
            if (*word && !read_hex_word(reader, word))
                return false;
    return rest;
}

void hw_vector_write_hex(FILE *file, HwElement element, const char *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, values + i * element.size, element.size);
        fprintf(file, "%0*" PRIx64 "\n", (int)(2 * element.size), bits);
    }
}
