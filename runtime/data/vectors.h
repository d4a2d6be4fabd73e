// What the formats of vector files share. A reader hands over numbers, as long doubles, which hold
// every element exactly; vectors.c then stores or compares them.
#pragma once

#include <hwkit/hw_vectors.h>

typedef struct VectorReader {
    Simulation *sim;
    const char *path, *where;
    HwElement element; // the testbench's
    char *bytes;       // the whole file and a NUL, which a reader may change
    size_t size;
    size_t line;  // from 1, or 0 if the format has none
    size_t count; // of numbers so far
    bool (*take)(struct VectorReader *reader, long double number);
} VectorReader;

// Fails the run and gives false.
bool hw_vector_fail(const VectorReader *reader, const char *format, ...) SIM_PRINTF(2);
bool hw_vector_take(VectorReader *reader, long double number);
long double hw_element_value(HwElement element, const void *bytes);
// The significant digits that tell any two elements apart.
int hw_element_digits(HwElement element);

bool hw_vector_read_text(VectorReader *reader);
bool hw_vector_read_hex(VectorReader *reader);
bool hw_vector_read_raw(VectorReader *reader);
bool hw_vector_read_npy(VectorReader *reader);

void hw_vector_write_text(FILE *file, HwElement element, const char *values, size_t count);
void hw_vector_write_hex(FILE *file, HwElement element, const char *values, size_t count);
void hw_vector_write_raw(FILE *file, HwElement element, const char *values, size_t count);
void hw_vector_write_npy(FILE *file, HwElement element, const char *values, size_t count);
