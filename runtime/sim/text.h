// Numbers and users' text in the formats that a run writes.
#pragma once

#include <locale.h>
#include <stdio.h>

// For uselocale while a file is read or written, whatever the program's own locale: numbers have a
// point, and text is UTF-8. The JSON functions below need it.
locale_t sim__file_locale(void);

// Users' text, kept from being read as anything else.
void sim__print_json_text(FILE *out, const char *text);
void sim__print_csv_text(FILE *out, const char *text);
// With '_' for control characters and those of `reserved`. Gives the number of bytes.
size_t sim__print_plain_text(FILE *out, const char *text, const char *reserved);

// The shortest form that reads back the same, or null if it is not finite.
void sim__print_json_number(FILE *out, double value);
