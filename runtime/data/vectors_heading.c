#include "data/vectors_heading.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#define SEPARATORS ",;\t"
#define DIGITS "0123456789"

bool hw_vector_is_cell_error(const char *text)
{
    size_t length = strspn(text, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return strncmp(text, "#N/A", 4) == 0 ||
           (length > 1 && (text[length] == '!' || text[length] == '?'));
}

wchar_t hw_vector_take_character(const char **text)
{
    wchar_t code;
    size_t length = mbrtowc(&code, *text, strnlen(*text, 4), &(mbstate_t){0});
    if (length == 0 || length > 4)
        return (unsigned char)*(*text)++;
    *text += length;
    return code;
}

// The C library takes the digits of other scripts for letters.
static bool is_digit(wchar_t code)
{
    static const wchar_t zeros[] = {'0',   0x660,  0x6f0,  0x7c0,  0xe50,  0xed0,
                                    0xf20, 0x1040, 0x1090, 0x17e0, 0x1810, 0xff10};
    for (size_t i = 0; i < sizeof zeros / sizeof *zeros; i++)
        if (code >= zeros[i] && code < zeros[i] + 10)
            return true;
    bool is_indic = code >= 0x900 && code < 0xe00 && code % 0x80 >= 0x66 && code % 0x80 < 0x70;
    bool is_mathematical = code >= 0x1d7ce && code <= 0x1d7ff;
    return is_indic || is_mathematical;
}

// Whether the text up to the next separator is a word that programs write for a missing value.
static bool is_missing_value(const char *text)
{
    static const char *const words[] = {"n/a", "na", "null", "none", "nil", "undefined"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        size_t length = strlen(words[i]);
        if (strncasecmp(text, words[i], length) == 0 &&
            strchr(SEPARATORS, text[length + strspn(text + length, " \"'>])")]))
            return true;
    }
    return false;
}

// As "about 5" or "ca. -3", which only the word tells from a title such as "Run 5".
static bool is_hedged_number(const char *text)
{
    static const char *const words[] = {"about",  "approx", "approximately",
                                        "around", "ca",     "circa"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        size_t length = strlen(words[i]);
        size_t gap = strncasecmp(text, words[i], length) == 0 ? strspn(text + length, ". +-") : 0;
        if (gap && isdigit((unsigned char)text[length + gap]))
            return true;
    }
    return false;
}

static bool is_inf_or_nan(const char *text)
{
    char *end;
    (void)strtod(text, &end);
    return end != text && !isalnum((unsigned char)*end) && *end != '_';
}

typedef enum { CELL_MARKS, CELL_NAME, CELL_VALUE } Cell;

// The first letter or digit decides, whatever signs, quotes or invisible characters are before it.
static Cell kind_of_cell(const char *cell)
{
    while (!strchr(SEPARATORS, *cell)) {
        const char *at = cell;
        wchar_t code = hw_vector_take_character(&cell);
        if (is_digit(code) || (code == '#' && at[1] != '#' && hw_vector_is_cell_error(at)))
            return CELL_VALUE;
        if (iswalpha(code))
            return is_missing_value(at) || is_hedged_number(at) || is_inf_or_nan(at) ? CELL_VALUE
                                                                                     : CELL_NAME;
    }
    return CELL_MARKS;
}

// A few dashes stand for a missing value, and Fortran's stars for one too wide for its column.
static bool is_rule(const char *line)
{
    size_t run = 0, longest = 0;
    while (*line) {
        wchar_t code = hw_vector_take_character(&line);
        bool is_stroke = wcschr(L"-=_~\u2500\u2501\u2550", code);
        if (!is_stroke && !wcschr(L"+|:" BLANKS SEPARATORS, code))
            return false;
        run = is_stroke ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest >= 4;
}

// As "O5" or "l2.5", with letters for the digits that they look like.
static bool is_mistyped_number(const char *line)
{
    return !line[strspn(line, DIGITS "Ool.+-" BLANKS)] && strpbrk(line, DIGITS);
}

bool hw_vector_is_heading(const char *line)
{
    bool has_name = false;
    for (const char *cell = line; *cell; cell += *cell != '\0') {
        Cell kind = kind_of_cell(cell);
        if (kind == CELL_VALUE)
            return false;
        has_name |= kind == CELL_NAME;
        cell += strcspn(cell, SEPARATORS);
    }
    return has_name ? !is_mistyped_number(line) : is_rule(line);
}

// Gives the number of words between blanks, and adds those that are numbers to `*numbers`.
static size_t count_words(const char *line, size_t *numbers)
{
    size_t count = 0;
    for (; *(line += strspn(line, BLANKS)); count++) {
        char *end;
        (void)strtod(line, &end);
        line += strcspn(line, BLANKS);
        *numbers += end == line;
    }
    return count;
}

bool hw_vector_heading_may_be_row(const char *heading, const char *row)
{
    size_t numbers = 0, words = count_words(heading, &numbers);
    return !strpbrk(row, SEPARATORS) && words == count_words(row, &(size_t){0}) &&
           2 * numbers >= words;
}
