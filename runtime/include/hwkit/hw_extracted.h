// A component's extracted C, compiled natively to stand in for its model when hwkit looks for the
// cause of a mismatch. It is included after that C, so it declares nothing else. Testbenches
// do not include this.
#pragma once

typedef struct {
    __SIZE_TYPE__ offset, size;
} HwExtractedField;

typedef struct {
    const char *type_name;
    __SIZE_TYPE__ size, alignment;
    void (*kernel)(void *self);
    const HwExtractedField *fields; // the table's registers, windows and streams, in its order
    const void *reset;              // the state to start from, or null for zeros
} HwExtracted;

// Defined by the glue, and ended by NULL.
extern const HwExtracted *const hwkit_extracted[];
