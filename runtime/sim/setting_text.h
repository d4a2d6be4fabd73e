// Reading what people type in options, variables and parameters. The `hwkit` program uses it too.
#pragma once

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// An environment variable, or NULL if it is unset or empty.
static inline const char *setting_text(const char *name)
{
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

// Gives what follows the number, or NULL. Unlike strtoull it takes no sign and no leading space.
static inline const char *setting_read_digits(const char *text, int base, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, base);
    return isdigit((unsigned char)*text) && errno == 0 ? end : NULL;
}

// The same in decimal, or in hexadecimal after 0x.
static inline const char *setting_read_number(const char *text, uint64_t *value)
{
    return setting_read_digits(text, strncasecmp(text, "0x", 2) == 0 ? 16 : 10, value);
}

// Whether all of `text` is such a number, perhaps with a multiple of 1024: "64M", "64MB", "64 MiB".
static inline bool setting_parse_size(const char *text, uint64_t *value)
{
    static const char multiples[] = "KMGT";
    const char *unit = setting_read_number(text, value);
    if (!unit)
        return false;
    unit += strspn(unit, " ");
    if (!*unit)
        return true;
    const char *multiple = strchr(multiples, toupper((unsigned char)*unit++));
    return multiple && (!*unit || strcasecmp(unit, "B") == 0 || strcasecmp(unit, "iB") == 0) &&
           !__builtin_mul_overflow(*value, UINT64_C(1024) << 10 * (multiple - multiples), value);
}

// Whether all of `text` is a decimal number.
static inline bool setting_parse_decimal(const char *text, uint64_t *value)
{
    const char *rest = setting_read_digits(text, 10, value);
    return rest && !*rest;
}
