// The records of finished runs, appended one a line as they come, so that a kill loses none.
#pragma once

#include <jansson.h>
#include <stdio.h>

// Opens one to add to. Failure is fatal.
FILE *journal_open(const char *path);
void journal_add(FILE *journal, const char *key, json_t *record);
void journal_add_all(FILE *journal, json_t *records); // an object

// Adds the whole lines from `*offset` on to `records`, an object, and moves `*offset` past them.
void journal_read(const char *path, long *offset, json_t *records);
