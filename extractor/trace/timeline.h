// A run as tracks of launches, transfers and stalls, and the levels of its FIFOs.
#pragma once

#include "trace/log.h"

typedef struct {
    const char *label;   // "launch", "words", "starved", "blocked" and so on
    uint64_t begin, end; // picoseconds
    uint64_t count;      // of the transfers that follow one another in it
} Span;

typedef struct {
    uint64_t time;
    int64_t words;
} Level;

typedef struct {
    const char *name; // interned
    unsigned simulation;
    GArray *spans;               // of Span, in order and apart
    GArray *levels;              // of Level, for a FIFO
    uint64_t depth;              // of a FIFO; otherwise 0
    const char *writer, *reader; // its ports
} Track;

typedef struct {
    GPtrArray *tracks; // of Track, by simulation and name
    uint64_t end;
} Timeline;

Timeline *timeline_read(const char *log, uint64_t period);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

// In the Trace Event format, which Perfetto opens. The caller frees.
char *timeline_json(const Timeline *timeline);
