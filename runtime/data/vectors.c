#include "data/vectors.h"

#include "sim/output.h"
#include "sim/simulation.h"
#include "sim/text.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 512 << 20 };

typedef struct {
    const char *extensions[4];
    bool (*read)(VectorReader *reader);
    void (*write)(FILE *file, HwElement element, const char *values, size_t count);
} Format;

static const Format formats[] = {
    {{".bin", ".raw"}, hw_vector_read_raw, hw_vector_write_raw},
    {{".txt", ".csv", ".tsv", ".dat"}, hw_vector_read_text, hw_vector_write_text},
    {{".hex", ".mem"}, hw_vector_read_hex, hw_vector_write_hex},
    {{".npy"}, hw_vector_read_npy, hw_vector_write_npy},
};

bool hw_vector_fail(const VectorReader *reader, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (reader->line)
        sim_fail_at(reader->sim, 1, reader->where, "%s:%zu: %s", reader->path, reader->line,
                    message);
    else
        sim_fail_at(reader->sim, 1, reader->where, "%s: %s", reader->path, message);
    return false;
}

static const Format *format_of(const VectorReader *reader)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        for (size_t k = 0; k < 4 && formats[i].extensions[k]; k++)
            if (sim__path_ends_in(reader->path, formats[i].extensions[k]))
                return &formats[i];
    hw_vector_fail(reader,
                   "the name must end in .bin, .raw, .txt, .csv, .tsv, .dat, .hex, .mem or .npy");
    return NULL;
}

// ---- Elements ----

typedef union {
    uint64_t bits;
    __extension__ _Float16 half; // only in files
    float single;
    double real;
} Word;

long double hw_element_value(HwElement element, const void *bytes)
{
    Word word = {0};
    memcpy(&word, bytes, element.size);
    size_t spare = 64 - 8 * element.size;
    if (element.kind == 'f' && element.size == sizeof word.half)
        return word.half;
    if (element.kind == 'f')
        return element.size == sizeof(float) ? word.single : word.real;
    if (element.kind == 'i')
        return (int64_t)(word.bits << spare) >> spare;
    return word.bits;
}

int hw_element_digits(HwElement element)
{
    return element.kind != 'f' ? 20 : element.size == sizeof(float) ? 9 : 17;
}

// A float is rounded, and an integer must be exact.
static bool element_store(HwElement element, long double number, void *bytes)
{
    Word word = {0};
    if (element.kind == 'f' && element.size == sizeof(float))
        word.single = (float)number;
    else if (element.kind == 'f')
        word.real = (double)number;
    else if (number >= INT64_MIN && number <= UINT64_MAX)
        word.bits = number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number;
    memcpy(bytes, &word, element.size);
    long double stored = hw_element_value(element, bytes);
    if (element.kind == 'f')
        return isfinite(stored) || !isfinite(number);
    return stored == number && (element.kind != 'b' || word.bits <= 1);
}

// ---- Reading ----

bool hw_vector_take(VectorReader *reader, long double number)
{
    bool taken = reader->take(reader, number);
    reader->count++;
    return taken;
}

// A pipe's size is not known until it ends.
static bool read_bytes(VectorReader *reader)
{
    FILE *file = fopen(reader->path, "rb");
    if (!file)
        return hw_vector_fail(reader, "%s", strerror(errno));
    struct stat status = {0};
    fstat(fileno(file), &status);
    size_t known = (size_t)status.st_size;
    int error = 0;
    while (known <= MAX_FILE_BYTES && !error && !feof(file)) {
        size_t room = known > reader->size ? known + 1 : reader->size + reader->size / 2 + BUFSIZ;
        char *larger = realloc(reader->bytes, room + 1);
        if (larger) {
            reader->bytes = larger;
            known = reader->size += fread(larger + reader->size, 1, room - reader->size, file);
            larger[reader->size] = '\0';
        }
        error = !larger || ferror(file) ? errno : 0;
    }
    fclose(file);
    if (known > MAX_FILE_BYTES)
        return hw_vector_fail(reader, "it is larger than %d MiB", MAX_FILE_BYTES >> 20);
    return !error || hw_vector_fail(reader, "%s", strerror(error));
}

static bool read_numbers(VectorReader *reader)
{
    const Format *format = format_of(reader);
    locale_t before = uselocale(sim__file_locale());
    bool done = format && read_bytes(reader) && format->read(reader);
    uselocale(before);
    free(reader->bytes);
    reader->line = 0;
    return done && (reader->count || hw_vector_fail(reader, "it holds no numbers"));
}

typedef struct {
    VectorReader reader;
    char *values;
    size_t capacity;
} Loader;

static bool store(VectorReader *reader, long double number)
{
    Loader *loader = (Loader *)reader;
    HwElement element = reader->element;
    if (reader->count == loader->capacity) {
        char *larger = sim__enlarge(reader->sim, loader->values, reader->count * element.size,
                                    2 * reader->count * element.size);
        if (!larger)
            return false;
        loader->values = larger;
        loader->capacity *= 2;
    }
    return element_store(element, number, loader->values + reader->count * element.size) ||
           hw_vector_fail(reader, "element %zu is %.20Lg, which does not fit %s of %zu bits",
                          reader->count, number,
                          element.kind == 'f'   ? "a float"
                          : element.kind == 'i' ? "a signed integer"
                                                : "an unsigned integer",
                          element.kind == 'b' ? 1 : 8 * element.size);
}

void *hw_vector_load_(Simulation *sim, const char *path, HwElement element, size_t *count,
                      const char *where)
{
    Loader loader = {{sim, path, where, element, .take = store}, sim_alloc(sim, element.size), 1};
    bool done = loader.values && read_numbers(&loader.reader);
    *count = done ? loader.reader.count : 0;
    return done ? loader.values : NULL;
}

typedef struct {
    VectorReader reader;
    const char *values;
    size_t count;
    HwTolerance tolerance;
    size_t wrong, first;
    long double first_value, first_golden, largest_error;
} Checker;

static bool compare(VectorReader *reader, long double golden)
{
    Checker *checker = (Checker *)reader;
    HwElement element = reader->element;
    if (reader->count >= checker->count)
        return true;
    Word rounded;
    if (element.kind == 'f' && element_store(element, golden, &rounded))
        golden = hw_element_value(element, &rounded);
    long double value = hw_element_value(element, checker->values + reader->count * element.size);
    long double error = fabsl(value - golden);
    HwTolerance allowed = checker->tolerance;
    if (value == golden || (isnan(value) && isnan(golden)) ||
        (isfinite(error) && error <= allowed.absolute + allowed.relative * fabsl(golden)))
        return true;
    if (!checker->wrong++) {
        checker->first = reader->count;
        checker->first_value = value;
        checker->first_golden = golden;
    }
    if (!(error <= checker->largest_error))
        checker->largest_error = isnan(error) ? INFINITY : error;
    return true;
}

bool hw_vector_check_(Simulation *sim, const char *path, HwElement element, const void *values,
                      size_t count, HwTolerance tolerance, const char *where)
{
    Checker checker = {
        {sim, path, where, element, .take = compare}, values, count, .tolerance = tolerance};
    const VectorReader *reader = &checker.reader;
    if (!read_numbers(&checker.reader))
        return false;
    if (reader->count != count)
        return hw_vector_fail(reader, "it has %zu elements, and the result has %zu", reader->count,
                              count);
    int digits = hw_element_digits(element);
    return !checker.wrong ||
           hw_vector_fail(
               reader,
               "%zu of %zu elements differ, by up to %Lg; the first is element %zu, which "
               "is %.*Lg and should be %.*Lg",
               checker.wrong, count, checker.largest_error, checker.first, digits,
               checker.first_value, digits, checker.first_golden);
}

// ---- Writing ----

bool hw_vector_save_(Simulation *sim, const char *path, HwElement element, const void *values,
                     size_t count, const char *where)
{
    VectorReader target = {sim, path, .where = where};
    const Format *format = format_of(&target);
    Output output;
    if (!format || !sim__output_open(&output, sim, path))
        return false;
    locale_t before = uselocale(sim__file_locale());
    format->write(output.file, element, values, count);
    uselocale(before);
    return sim__output_close(&output);
}
