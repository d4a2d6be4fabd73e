// Raw files, and NumPy's: a magic string, a version, the header's size, a Python dictionary that
// describes the array, and then its elements.
#include "data/vectors.h"

#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC = sizeof magic - 1, MAX_RANK = 64 };

bool hw_vector_read_raw(VectorReader *reader)
{
    HwElement element = reader->element;
    if (reader->size % element.size)
        return hw_vector_fail(reader, "its %zu bytes are not a whole number of %zu-byte elements",
                              reader->size, element.size);
    for (size_t at = 0; at < reader->size; at += element.size)
        if (!hw_vector_take(reader, hw_element_value(element, reader->bytes + at)))
            return false;
    return true;
}

void hw_vector_write_raw(FILE *file, HwElement element, const char *values, size_t count)
{
    if (count)
        fwrite(values, element.size, count, file);
}

typedef struct {
    HwElement element;
    bool is_big_endian, is_fortran;
    size_t parts; // two for a complex number
    size_t rank, shape[MAX_RANK], count;
} Array;

// What follows the key and its colon; "" if it is missing.
static const char *entry(const char *header, const char *key)
{
    const char *value = strstr(header, key);
    value = value ? strchr(value, ':') : NULL;
    return value ? value + 1 + strspn(value + 1, " ") : "";
}

static bool parse_type(const char *text, Array *array)
{
    char order, kind, size;
    int length = 0;
    if (sscanf(text, "%*['\"]%c%c%c%n", &order, &kind, &size, &length) != 3)
        return false;
    array->is_big_endian = order == '>';
    array->parts = kind == 'c' ? 2 : 1;
    size_t bytes = strtoul(text + length - 1, NULL, 10) / array->parts;
    array->element = (HwElement){kind == 'c' ? 'f' : kind, bytes};
    return strchr("biufc", kind) &&
           (bytes == 2 || bytes == 4 || bytes == 8 || (array->element.kind != 'f' && bytes == 1));
}

static bool parse_shape(const char *text, Array *array)
{
    array->count = 1;
    if (*text++ != '(')
        return false;
    for (char *end; *(text += strspn(text, ", L")) != ')'; text = end) {
        size_t length = strtoul(text, &end, 10);
        if (end == text || array->rank == MAX_RANK ||
            __builtin_mul_overflow(array->count, length, &array->count))
            return false;
        array->shape[array->rank++] = length;
    }
    return true;
}

// Where the element that is `index` in C order lies.
static size_t place_of(const Array *array, size_t index)
{
    if (!array->is_fortran)
        return index;
    size_t place = 0;
    for (size_t k = array->rank; k-- > 0; index /= array->shape[k])
        place = place * array->shape[k] + index % array->shape[k];
    return place;
}

static bool read_elements(VectorReader *reader, const Array *array, const char *data)
{
    size_t size = array->element.size, parts = array->parts;
    for (size_t i = 0; i < array->count * parts; i++) {
        const char *stored = data + (place_of(array, i / parts) * parts + i % parts) * size;
        char bytes[8];
        for (size_t k = 0; k < size; k++)
            bytes[k] = stored[array->is_big_endian ? size - 1 - k : k];
        if (!hw_vector_take(reader, hw_element_value(array->element, bytes)))
            return false;
    }
    return true;
}

bool hw_vector_read_npy(VectorReader *reader)
{
    char *bytes = reader->bytes;
    if (reader->size < MAGIC + 6 || memcmp(bytes, magic, MAGIC) != 0)
        return hw_vector_fail(reader, "it is not a NumPy .npy file");
    if (bytes[MAGIC] < 1 || bytes[MAGIC] > 3)
        return hw_vector_fail(reader, "it has version %d of the format; 1 to 3 are known",
                              bytes[MAGIC]);
    HwElement length = {'u', bytes[MAGIC] == 1 ? 2 : 4};
    char *header = bytes + MAGIC + 2 + length.size;
    size_t start = header - bytes + (size_t)hw_element_value(length, bytes + MAGIC + 2);
    if (start > reader->size)
        return hw_vector_fail(reader, "its header is cut short");
    bytes[start - 1] = '\0';

    Array array = {.is_fortran = *entry(header, "fortran_order") == 'T'};
    const char *type = entry(header, "descr");
    if (!parse_type(type, &array))
        return hw_vector_fail(reader,
                              "its type %.*s is none of bool, the integers, float16 to float64, "
                              "complex64 and complex128",
                              (int)strcspn(type, ","), type);
    if (!parse_shape(entry(header, "shape"), &array))
        return hw_vector_fail(reader, "its header has no valid shape");
    size_t size = array.parts * array.element.size, found = reader->size - start;
    if (found % size || found / size != array.count)
        return hw_vector_fail(reader,
                              "its header promises %zu elements of %zu bytes, but %zu bytes follow",
                              array.count, size, found);
    return read_elements(reader, &array, bytes + start);
}

void hw_vector_write_npy(FILE *file, HwElement element, const char *values, size_t count)
{
    enum { HEADER = 128 - MAGIC - 4 }; // the elements start at a multiple of 64
    char header[HEADER];
    snprintf(header, sizeof header,
             "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%zu,), }",
             element.size == 1 ? '|' : '<', element.kind, element.size, count);
    fprintf(file, "%s%c%c%c%c%-*s\n", magic, 1, 0, HEADER, 0, HEADER - 1, header);
    hw_vector_write_raw(file, element, values, count);
}
