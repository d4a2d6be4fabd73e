// Test vectors in files. Elements are integers of up to 64 bits, floats or doubles, and the file's
// extension gives its format:
//
//     .bin .raw              the elements as they lie in memory
//     .txt .csv .tsv .dat    decimal or 0x numbers, row by row
//     .hex .mem              each element's bits in hexadecimal, as $readmemh takes them
//     .npy                   a NumPy array, in C order
//
// Any problem fails the run, with the file and the line or element.
#pragma once

#include <hwkit/sim_run.h>

// Gives a `T *` that the simulation owns, and sets the size_t at `count`; NULL and 0 on failure.
#define hw_vector_load(sim, path, T, count) \
    ((T *)hw_vector_load_(sim, path, HW_ELEMENT_((T)0), count, SIM_HERE))

// Replaces the file whole, or leaves it alone and gives false.
#define hw_vector_save(sim, path, values, count) \
    hw_vector_save_(sim, path, HW_ELEMENT_(*(values)), values, count, SIM_HERE)

// Whether the values are those of a golden file. They must be equal, unless `.absolute = A` or
// `.relative = R` follows: then each may be off by A + R * |golden|. Any NaN equals any NaN.
#define hw_vector_check(sim, path, values, count, ...)                                             \
    hw_vector_check_(sim, path, HW_ELEMENT_(*(values)), values, count, (HwTolerance){__VA_ARGS__}, \
                     SIM_HERE)

typedef struct {
    double absolute, relative;
} HwTolerance;

// ---- What the macros expand to ----

typedef struct {
    char kind; // as in NumPy: 'b', 'i', 'u' or 'f'
    size_t size;
} HwElement;

#define HW_ELEMENT_(x)                               \
    ((HwElement){_Generic(x,                         \
                     float: 'f',                     \
                     double: 'f',                    \
                     char: (char)-1 < 1 ? 'i' : 'u', \
                     signed char: 'i',               \
                     short: 'i',                     \
                     int: 'i',                       \
                     long: 'i',                      \
                     long long: 'i',                 \
                     bool: 'b',                      \
                     unsigned char: 'u',             \
                     unsigned short: 'u',            \
                     unsigned: 'u',                  \
                     unsigned long: 'u',             \
                     unsigned long long: 'u'),       \
                 sizeof(x)})

void *hw_vector_load_(Simulation *sim, const char *path, HwElement element, size_t *count,
                      const char *where);
bool hw_vector_save_(Simulation *sim, const char *path, HwElement element, const void *values,
                     size_t count, const char *where);
bool hw_vector_check_(Simulation *sim, const char *path, HwElement element, const void *values,
                      size_t count, HwTolerance tolerance, const char *where);
