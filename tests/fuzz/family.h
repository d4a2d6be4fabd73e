// A kind of random program. Several programs share one C file, and so one Verilator build.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t seed;
    char *text; // its names start with `p<seed>_`, or `P<seed>` for types
} Program;

typedef struct {
    const char *name;
    const char *top;     // for --top, or NULL
    unsigned batch_size; // by default
    // The program of a seed, or NULL if the seed gives none worth running.
    char *(*generate)(uint32_t seed, const char *work_dir);
    // Removes the programs that run too long. May be NULL.
    void (*screen)(GPtrArray *programs, const char *work_dir);
    // A whole C file, with a testbench that runs each of `programs`.
    char *(*assemble)(const GPtrArray *programs);
} Family;

extern const Family csmith_family, csmith_large_family, loops_family, buses_family, streams_family;
