#include "text.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LAST_CODE_POINT = 0x10ffff, REPLACEMENT_CHARACTER = 0xfffd };

static locale_t file_locale;

static void load_file_locale(void)
{
    file_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

locale_t sim__file_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_file_locale);
    return file_locale;
}

void sim__print_json_text(FILE *out, const char *text)
{
    putc('"', out);
    while (*text) {
        wchar_t code;
        size_t length = mbrtowc(&code, text, strnlen(text, 4), &(mbstate_t){0});
        bool is_valid = length <= 4 && code <= LAST_CODE_POINT;
        if (is_valid && code >= ' ' && code != '"' && code != '\\')
            fwrite_unlocked(text, 1, length, out);
        else
            fprintf(out, "\\u%04x", is_valid ? (unsigned)code : REPLACEMENT_CHARACTER);
        text += is_valid ? length : 1;
    }
    putc('"', out);
}

void sim__print_csv_text(FILE *out, const char *text)
{
    bool looks_like_formula = *text && strchr("=+-@\t\r", *text);
    if (!looks_like_formula && !strpbrk(text, ",;\"\r\n")) {
        fputs(text, out);
        return;
    }
    fputs(looks_like_formula ? "\"'" : "\"", out);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', out);
        putc(*text, out);
    }
    putc('"', out);
}

size_t sim__print_plain_text(FILE *out, const char *text, const char *reserved)
{
    const char *at = text;
    for (; *at; at++)
        putc_unlocked((unsigned char)*at < ' ' || strchr(reserved, *at) ? '_' : *at, out);
    return (size_t)(at - text);
}

void sim__print_json_number(FILE *out, double value)
{
    char text[32] = "null";
    if (fabs(value) < 0x1p63 && value == (double)(long long)value)
        snprintf(text, sizeof text, "%lld", (long long)value);
    else
        for (int digits = 15; isfinite(value) && strtod(text, NULL) != value; digits++)
            snprintf(text, sizeof text, "%.*g", digits, value);
    fputs(text, out);
}
