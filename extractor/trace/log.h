// Reads a transfer log, with the notes that the runtime adds under HW_TRACE_NOTES.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    EVENT_WORD_IN,
    EVENT_WORD_OUT,
    EVENT_READ, // of a register
    EVENT_WRITE,
    EVENT_LOAD, // a burst
    EVENT_STORE,
    EVENT_START,
    EVENT_DONE,
    EVENT_INTERRUPT,
    EVENT_VALUE, // a plain function's argument or result, or a word that it writes
} EventKind;

// The strings last until the next event, but for `name` and `peer`, which are interned.
typedef struct {
    EventKind kind;
    unsigned simulation;   // of the testbench, from 0
    uint64_t time, period; // picoseconds
    const char *name;      // of the port, or of the instance
    const char *value;     // in hexadecimal, with '.' for an unknown digit; "" if there is none
    uint64_t number;       // a word's index, an offset or an address
    bool has_number, last;
    uint64_t waited;  // cycles
    const char *peer; // the other end of a word's FIFO, or NULL
    uint64_t depth;   // of that FIFO
} Event;

typedef void (*EventFn)(const Event *event, void *data);

// Events come in order of time within each simulation. `period` is that of a plain function.
void log_read(const char *path, uint64_t period, EventFn fn, void *data);

// The next whole line without its newline, in `*line`, as getline manages it; a run that was killed
// may have left half of one.
bool read_whole_line(FILE *file, char **line, size_t *room);
