// The overflow counts of <hwkit/fixed.h>. Arithmetic has no simulation at hand, so they are global.
#include <hwkit/fixed.h>

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FxOverflows *lines; // sorted
static size_t line_count;

static int compare(const void *left, const void *right)
{
    const FxOverflows *a = left, *b = right;
    int order = a->file == b->file ? 0 : strcmp(a->file, b->file);
    return order ? order : a->line - b->line;
}

void fx_overflow_count_(const char *file, int line)
{
    FxOverflows first = {file, line, 1};
    pthread_mutex_lock(&lock);
    FxOverflows *found = lines ? bsearch(&first, lines, line_count, sizeof first, compare) : NULL;
    if (found) {
        found->count++;
    } else {
        lines = reallocarray(lines, line_count + 1, sizeof first);
        if (!lines)
            abort();
        lines[line_count++] = first;
        qsort(lines, line_count, sizeof first, compare);
    }
    pthread_mutex_unlock(&lock);
}

uint64_t fx_overflow_total(void)
{
    uint64_t total = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < line_count; i++)
        total += lines[i].count;
    pthread_mutex_unlock(&lock);
    return total;
}

size_t fx_overflow_lines(FxOverflows *copies, size_t max)
{
    pthread_mutex_lock(&lock);
    size_t count = line_count;
    for (size_t i = 0; i < count && i < max; i++)
        copies[i] = lines[i];
    pthread_mutex_unlock(&lock);
    return count;
}

void fx_overflow_report(FILE *stream)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < line_count; i++)
        fprintf(stream, "%s:%d: warning: %" PRIu64 " fixed-point overflow%s\n", lines[i].file,
                lines[i].line, lines[i].count, lines[i].count == 1 ? "" : "s");
    pthread_mutex_unlock(&lock);
}

void fx_overflow_clear(void)
{
    pthread_mutex_lock(&lock);
    free(lines);
    lines = NULL;
    line_count = 0;
    pthread_mutex_unlock(&lock);
}

__attribute__((destructor)) static void report_at_exit(void)
{
    fx_overflow_report(stderr);
    fx_overflow_clear();
}
