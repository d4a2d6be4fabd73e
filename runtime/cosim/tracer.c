// Verilator keeps signals close together, so a sample is a few block copies into a frame. That is
// cheap enough for every co-simulation to keep its last frames in a ring.
#include "cosim/tracer.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    WINDOW_FRAMES = 2 * 1024, // two a cycle
    GAP_BYTES = 64,           // that a copy spans rather than ending
    MOST_FINISHED = 64,       // whose windows are kept until the program ends
};

typedef struct {
    const unsigned char *from;
    size_t size;
} Block;

typedef struct {
    HwPin pin;
    size_t place; // in a frame
} Signal;

struct HwTracer {
    HwModel model; // until it is finished
    char *scope;
    const char *directory;
    unsigned wanted; // HW_TRACE_*
    Signal *signals;
    Block *blocks;
    size_t signal_count, block_count, frame_size;
    unsigned char *ring; // of frames, each with its time in front
    size_t ring_frames;
    uint64_t samples, time;
    unsigned char *zeros, *ones; // the bits that have been so
    FILE *file;
    bool is_finished;
    LIST_ENTRY(HwTracer) link; // among the `undecided`
};

// ---- Frames ----

static int by_address(const void *a, const void *b)
{
    uintptr_t x = (uintptr_t)((const Signal *)a)->pin.value;
    uintptr_t y = (uintptr_t)((const Signal *)b)->pin.value;
    return (x > y) - (x < y);
}

static void lay_out_frame(HwTracer *tracer)
{
    qsort(tracer->signals, tracer->signal_count, sizeof(Signal), by_address);
    Block *block = NULL;
    size_t start = sizeof(uint64_t);
    for (Signal *signal = tracer->signals; signal < tracer->signals + tracer->signal_count;
         signal++) {
        uintptr_t at = (uintptr_t)signal->pin.value;
        if (!block || at > (uintptr_t)block->from + block->size + GAP_BYTES) {
            start += block ? block->size : 0;
            block = &tracer->blocks[tracer->block_count++];
            block->from = signal->pin.value;
        }
        size_t offset = at - (uintptr_t)block->from;
        signal->place = start + offset;
        block->size = offset + hw_pin_bytes(&signal->pin);
    }
    tracer->frame_size = start + (block ? block->size : 0);
}

static unsigned char *frame_at(const HwTracer *tracer, uint64_t sample)
{
    return tracer->ring + (sample & (tracer->ring_frames - 1)) * tracer->frame_size;
}

static bool list_signals(HwTracer *tracer, const HwModel *model)
{
    const HwPin *pins = model->pins;
    size_t count = model->rtl->pin_count;
    if (model->rtl->list_signals)
        pins = model->rtl->list_signals(model->model, &count);
    tracer->signals = calloc(count + 1, sizeof(Signal));
    tracer->blocks = calloc(count + 1, sizeof(Block));
    for (size_t i = 0; tracer->signals && i < count; i++)
        if (!pins[i].is_absent)
            tracer->signals[tracer->signal_count++].pin = pins[i];
    return tracer->signals && tracer->blocks;
}

// ---- The file ----

static bool open_file(HwTracer *tracer)
{
    char *path;
    if (asprintf(&path, "%s/signals-XXXXXX", tracer->directory) < 0)
        return false;
    tracer->file = fdopen(mkstemp(path), "w");
    free(path);
    if (!tracer->file)
        return false;
    fputs("hwkit signals 1\n", tracer->file);
    for (const Signal *signal = tracer->signals; signal < tracer->signals + tracer->signal_count;
         signal++)
        fprintf(tracer->file, "v %u %s.%s\n", signal->pin.bits, tracer->scope, signal->pin.name);
    return true;
}

static void write_changes(const HwTracer *tracer, uint64_t sample, bool is_first)
{
    static const char digits[] = "0123456789abcdef";
    const unsigned char *frame = frame_at(tracer, sample), *before = frame_at(tracer, sample - 1);
    uint64_t time;
    memcpy(&time, frame, sizeof time);
    fprintf(tracer->file, "#%" PRIu64 "\n", time);
    for (size_t i = 0; i < tracer->signal_count; i++) {
        size_t place = tracer->signals[i].place, size = hw_pin_bytes(&tracer->signals[i].pin);
        if (!is_first && memcmp(frame + place, before + place, size) == 0)
            continue;
        fprintf(tracer->file, "%zu ", i);
        while (size--) {
            putc_unlocked(digits[frame[place + size] >> 4], tracer->file);
            putc_unlocked(digits[frame[place + size] & 15], tracer->file);
        }
        putc_unlocked('\n', tracer->file);
    }
}

static void write_toggles(const HwTracer *tracer)
{
    for (size_t i = 0; i < tracer->signal_count; i++) {
        const Signal *signal = &tracer->signals[i];
        int toggled = 0;
        for (size_t at = signal->place; at < signal->place + hw_pin_bytes(&signal->pin); at++)
            toggled += __builtin_popcount(tracer->zeros[at] & tracer->ones[at]);
        fprintf(tracer->file, "c %zu %d\n", i, toggled);
    }
}

static bool write_line_coverage(const HwTracer *tracer)
{
    char *path;
    if (!tracer->model.rtl->write_coverage)
        return true;
    if (asprintf(&path, "%s/lines-XXXXXX", tracer->directory) < 0)
        return false;
    int descriptor = mkstemp(path);
    if (descriptor >= 0)
        tracer->model.rtl->write_coverage(tracer->model.model, path);
    free(path);
    return descriptor >= 0 && close(descriptor) == 0;
}

static bool write_window(HwTracer *tracer)
{
    if (!tracer->samples)
        return true;
    if (!tracer->file && !open_file(tracer))
        return false;
    uint64_t first = tracer->samples > WINDOW_FRAMES ? tracer->samples - WINDOW_FRAMES : 0;
    for (uint64_t sample = first; sample < tracer->samples; sample++)
        write_changes(tracer, sample, sample == first);
    tracer->samples = 0;
    return fflush(tracer->file) == 0;
}

// ---- Failures that no simulation knows of ----

// The windows that would be wanted if main returned non-zero or an assert failed, the newest first.
static LIST_HEAD(, HwTracer) undecided;
static pthread_mutex_t undecided_lock = PTHREAD_MUTEX_INITIALIZER;

static void write_undecided(int status, void *unused)
{
    (void)unused;
    if (status == 0 || pthread_mutex_trylock(&undecided_lock) != 0)
        return;
    for (HwTracer *tracer = LIST_FIRST(&undecided); tracer; tracer = LIST_NEXT(tracer, link))
        write_window(tracer);
    pthread_mutex_unlock(&undecided_lock);
}

static void on_abort(int number)
{
    write_undecided(number, NULL);
    raise(number);
}

static void watch_for_failure(void)
{
    struct sigaction action = {.sa_handler = on_abort, .sa_flags = SA_RESETHAND}, former;
    on_exit(write_undecided, NULL);
    if (sigaction(SIGABRT, NULL, &former) == 0 && former.sa_handler == SIG_DFL)
        sigaction(SIGABRT, &action, NULL);
}

// Gives a finished one that makes way for `tracer`, or NULL.
static HwTracer *add_undecided(HwTracer *tracer)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_failure);
    pthread_mutex_lock(&undecided_lock);
    HwTracer *old = LIST_FIRST(&undecided);
    for (int i = 0; old && i < MOST_FINISHED; i++, old = LIST_NEXT(old, link))
        if (old->is_finished && strcmp(old->scope, tracer->scope) == 0)
            break;
    LIST_INSERT_HEAD(&undecided, tracer, link);
    pthread_mutex_unlock(&undecided_lock);
    return old && old->is_finished ? old : NULL;
}

// ---- The run ----

void hw_tracer_drop(HwTracer *tracer)
{
    if (tracer->link.le_prev) {
        pthread_mutex_lock(&undecided_lock);
        LIST_REMOVE(tracer, link);
        pthread_mutex_unlock(&undecided_lock);
    }
    if (tracer->file)
        fclose(tracer->file);
    free(tracer->scope);
    free(tracer->signals);
    free(tracer->blocks);
    free(tracer->ring);
    free(tracer->zeros);
    free(tracer->ones);
    free(tracer);
}

static bool prepare(HwTracer *tracer)
{
    if (!tracer->scope || !list_signals(tracer, &tracer->model))
        return false;
    lay_out_frame(tracer);
    tracer->ring_frames = tracer->wanted & HW_TRACE_WINDOW ? WINDOW_FRAMES : 2;
    tracer->ring = malloc(tracer->ring_frames * tracer->frame_size);
    tracer->zeros = calloc(1, tracer->frame_size);
    tracer->ones = calloc(1, tracer->frame_size);
    return tracer->ring && tracer->zeros && tracer->ones &&
           (tracer->wanted == HW_TRACE_WINDOW || open_file(tracer));
}

HwTracer *hw_tracer_new(const HwModel *model, const char *scope, const HwSettings *settings)
{
    unsigned wanted = settings->traced & (HW_TRACE_WINDOW | HW_TRACE_SIGNALS | HW_TRACE_COVERAGE);
    if (!wanted)
        return NULL;
    HwTracer *tracer = malloc(sizeof *tracer);
    if (tracer)
        *tracer = (HwTracer){.model = *model,
                             .scope = strdup(scope),
                             .directory = settings->trace,
                             .wanted = wanted};
    if (!tracer || !prepare(tracer)) {
        fprintf(stderr, "hwkit: warning: the signals of %s are not recorded: %m\n", scope);
        if (tracer)
            hw_tracer_drop(tracer);
        return NULL;
    }
    HwTracer *displaced = wanted & HW_TRACE_WINDOW ? add_undecided(tracer) : NULL;
    if (displaced)
        hw_tracer_drop(displaced);
    return tracer;
}

void hw_tracer_sample(HwTracer *tracer, uint64_t time)
{
    unsigned char *frame = frame_at(tracer, tracer->samples), *next = frame + sizeof time;
    tracer->time = time > tracer->time ? time : tracer->time;
    memcpy(frame, &tracer->time, sizeof time);
    for (const Block *block = tracer->blocks; block < tracer->blocks + tracer->block_count; block++)
        next = mempcpy(next, block->from, block->size);
    if (tracer->wanted & HW_TRACE_SIGNALS)
        write_changes(tracer, tracer->samples, tracer->samples == 0);
    for (size_t i = 0; tracer->wanted & HW_TRACE_COVERAGE && i < tracer->frame_size; i++) {
        tracer->ones[i] |= frame[i];
        tracer->zeros[i] |= (unsigned char)~frame[i];
    }
    tracer->samples++;
}

bool hw_tracer_finish(HwTracer *tracer, bool failed)
{
    bool has_window = tracer->wanted & HW_TRACE_WINDOW;
    bool written = !failed || !has_window || write_window(tracer);
    if (tracer->wanted & HW_TRACE_COVERAGE) {
        write_toggles(tracer);
        written &= write_line_coverage(tracer);
    }
    written &= !tracer->file || (fflush(tracer->file) == 0 && !ferror(tracer->file));
    tracer->is_finished = true;
    if (failed || !has_window)
        hw_tracer_drop(tracer);
    return written;
}
