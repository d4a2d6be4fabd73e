// Typed iteration over a GPtrArray. The array may grow while FOR_EACH walks it.
#pragma once

#include <glib.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type name.
#define FOR_EACH(Type, item, array)                                    \
    for (Type *item = NULL, *item##_at = NULL;                         \
         GPOINTER_TO_SIZE(item##_at) < (array)->len &&                 \
         ((item) = (array)->pdata[GPOINTER_TO_SIZE(item##_at)], TRUE); \
         item##_at = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(item##_at) + 1))

#define FOR_EACH_REVERSE(Type, item, array)                                             \
    for (Type *item = NULL, *item##_at = GSIZE_TO_POINTER((array)->len);                \
         item##_at && ((item) = (array)->pdata[GPOINTER_TO_SIZE(item##_at) - 1], TRUE); \
         item##_at = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(item##_at) - 1))
// NOLINTEND(bugprone-macro-parentheses)
