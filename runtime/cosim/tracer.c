// Verilator keeps signals close together, so a sample is a few block copies into a frame. That is
// cheap enough for every co-simulation to keep its last frames in a ring.
#include "cosim/tracer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WINDOW_FRAMES = 2 * 1024, // two a cycle
    GAP_BYTES = 64,           // that a copy spans rather than ending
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
    const char *scope, *directory;
    unsigned wanted; // HW_TRACE_*
    Signal *signals;
    Block *blocks;
    size_t signal_count, block_count, frame_size;
    unsigned char *ring; // of frames, each with its time in front
    size_t ring_frames;
    uint64_t samples, time;
    unsigned char *zeros, *ones; // the bits that have been so
    FILE *file;
};

// ---- Frames ----

static int by_address(const void *a, const void *b)
{
    uintptr_t x = (uintptr_t)((const Signal *)a)->pin.value;
    uintptr_t y = (uintptr_t)((const Signal *)b)->pin.value;
    return (x > y) - (x < y);
}

static size_t signal_bytes(const Signal *signal)
{
    return (signal->pin.bits + 7) / 8;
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
        block->size = offset + signal_bytes(signal);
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
        size_t place = tracer->signals[i].place, size = signal_bytes(&tracer->signals[i]);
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

static void write_coverage(const HwTracer *tracer)
{
    for (size_t i = 0; i < tracer->signal_count; i++) {
        const Signal *signal = &tracer->signals[i];
        int toggled = 0;
        for (size_t at = signal->place; at < signal->place + signal_bytes(signal); at++)
            toggled += __builtin_popcount(tracer->zeros[at] & tracer->ones[at]);
        fprintf(tracer->file, "c %zu %d\n", i, toggled);
    }
}

// ---- The run ----

static void tracer_free(HwTracer *tracer)
{
    free(tracer->signals);
    free(tracer->blocks);
    free(tracer->ring);
    free(tracer->zeros);
    free(tracer->ones);
    free(tracer);
}

HwTracer *hw_tracer_new(const HwModel *model, const char *scope, const HwSettings *settings)
{
    unsigned wanted = settings->traced & (HW_TRACE_WINDOW | HW_TRACE_SIGNALS | HW_TRACE_COVERAGE);
    if (!wanted)
        return NULL;
    HwTracer *tracer = calloc(1, sizeof *tracer);
    if (tracer && list_signals(tracer, model)) {
        tracer->scope = scope;
        tracer->directory = settings->trace;
        tracer->wanted = wanted;
        lay_out_frame(tracer);
        tracer->ring_frames = wanted & HW_TRACE_WINDOW ? WINDOW_FRAMES : 2;
        tracer->ring = malloc(tracer->ring_frames * tracer->frame_size);
        tracer->zeros = calloc(1, tracer->frame_size);
        tracer->ones = calloc(1, tracer->frame_size);
        if (tracer->ring && tracer->zeros && tracer->ones &&
            (wanted == HW_TRACE_WINDOW || open_file(tracer)))
            return tracer;
    }
    fprintf(stderr, "hwkit: warning: the signals of %s are not recorded: %m\n", scope);
    if (tracer)
        tracer_free(tracer);
    return NULL;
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
    bool has_window = failed && tracer->wanted & HW_TRACE_WINDOW && tracer->samples;
    bool written = !has_window || tracer->file || open_file(tracer);
    uint64_t first = tracer->samples > WINDOW_FRAMES ? tracer->samples - WINDOW_FRAMES : 0;
    for (uint64_t sample = first; has_window && written && sample < tracer->samples; sample++)
        write_changes(tracer, sample, sample == first);
    if (tracer->wanted & HW_TRACE_COVERAGE)
        write_coverage(tracer);
    if (tracer->file) {
        written = !ferror(tracer->file);
        written &= fclose(tracer->file) == 0;
    }
    tracer_free(tracer);
    return written;
}
