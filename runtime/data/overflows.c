// The overflow counts of <hwkit/fixed.h>. Arithmetic has no simulation at hand, so they are global.
#include "sim/checkpoint.h"

#include <hwkit/fixed.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FxOverflows *lines; // sorted
static size_t line_count;

// The names of files that came from checkpoints. A copy of a line may point to one at any time.
typedef struct FileName {
    struct FileName *next;
    char text[];
} FileName;
static FileName *restored_names;

static int compare(const void *left, const void *right)
{
    const FxOverflows *a = left, *b = right;
    int order = a->file == b->file ? 0 : strcmp(a->file, b->file);
    return order ? order : a->line - b->line;
}

static void add(FxOverflows first)
{
    FxOverflows *found = lines ? bsearch(&first, lines, line_count, sizeof first, compare) : NULL;
    if (found) {
        found->count += first.count;
    } else {
        lines = reallocarray(lines, line_count + 1, sizeof first);
        if (!lines)
            abort();
        lines[line_count++] = first;
        qsort(lines, line_count, sizeof first, compare);
    }
}

void fx_overflow_count_(const char *file, int line)
{
    if (sim__is_repeat())
        return;
    pthread_mutex_lock(&lock);
    add((FxOverflows){file, line, 1});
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

// ---- Checkpoints ----

static const char *keep_name(const char *text, size_t length)
{
    for (const FileName *name = restored_names; name; name = name->next)
        if (strlen(name->text) == length && memcmp(name->text, text, length) == 0)
            return name->text;
    FileName *name = calloc(1, sizeof *name + length + 1);
    if (!name)
        abort();
    name->next = restored_names;
    restored_names = name;
    return memcpy(name->text, text, length);
}

static void archive_line(SimArchive *archive, FxOverflows line)
{
    const void *file = line.file;
    size_t length = strlen(line.file);
    sim_archive_view(archive, "file", &file, &length);
    SIM_ARCHIVE(archive, &line, line);
    SIM_ARCHIVE(archive, &line, count);
    if (line.line < 0)
        sim_archive_refuse(archive, "its line is out of range");
    if (sim_archive_loading(archive) && !sim_archive_failed(archive))
        add((FxOverflows){keep_name(file, length), line.line, line.count});
}

// Loading replaces the counts: what main has counted so far, it had counted before the checkpoint.
void sim__overflows_checkpoint(SimArchive *archive)
{
    bool is_loading = sim_archive_loading(archive);
    if (is_loading && !sim_archive_failed(archive))
        fx_overflow_clear();
    if (!sim_archive_enter(archive, "overflows", true))
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; sim_archive_enter(archive, "place", i < line_count); i++) {
        archive_line(archive, is_loading ? (FxOverflows){.file = ""} : lines[i]);
        sim_archive_leave(archive);
    }
    pthread_mutex_unlock(&lock);
    sim_archive_leave(archive);
}

__attribute__((destructor)) static void report_at_exit(void)
{
    fx_overflow_report(stderr);
    fx_overflow_clear();
}
