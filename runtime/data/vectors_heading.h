// Tells the titles and column names above decimal text from its first row. A damaged row that was
// skipped as a title would shift all the data, so what may be a value counts as one.
#pragma once

#include <stdbool.h>
#include <wchar.h>

#define BLANKS " \t\f\v"

// A title, the names of columns, or a rule under them. Text is read in sim__file_locale.
bool hw_vector_is_heading(const char *line);
// Whether the last heading is shaped like the first row, as "O1 2 3" is above "4 5 6".
bool hw_vector_heading_may_be_row(const char *heading, const char *row);

// Whether the text starts with a spreadsheet's "#N/A", "#DIV/0!" or the like.
bool hw_vector_is_cell_error(const char *text);
// Steps over one character. A byte that is not UTF-8 stands for itself.
wchar_t hw_vector_take_character(const char **text);
