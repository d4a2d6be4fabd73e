// Messages about the user's input. They are collected, so that one run reports every problem.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

// A place in the user's sources. `file` is interned (base/texts.h), or NULL for no place.
typedef struct {
    const char *file;
    unsigned line, column;
} SourcePos;

// For a message that is about no place in a file.
static const SourcePos nowhere;

typedef enum { DIAG_WARNING, DIAG_ERROR } DiagSeverity;

typedef struct {
    DiagSeverity severity;
    const char *name; // stable, such as "recursion"; the manual lists each one
    SourcePos pos;
    char *message;
    char *hint;       // may be NULL
    GPtrArray *notes; // of DiagNote
} Diag;

typedef struct {
    SourcePos pos;
    char *message;
} DiagNote;

typedef struct {
    GPtrArray *all; // of Diag, in the order reported
    unsigned error_count;
} Diags;

Diags *diags_new(void);
void diags_free(Diags *diags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diags, diags_free)

// The result belongs to `diags`. A repeat of the same message at the same place is printed once.
Diag *diag_error(Diags *diags, const char *name, SourcePos pos, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
Diag *diag_warning(Diags *diags, const char *name, SourcePos pos, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void diag_hint(Diag *diag, const char *format, ...) G_GNUC_PRINTF(2, 3);
void diag_note(Diag *diag, SourcePos pos, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Prints `file:line:col: error: message [name]`, the source line, the notes and the hint.
void diags_print(const Diags *diags, FILE *stream);
