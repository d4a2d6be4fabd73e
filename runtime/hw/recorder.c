#include "hw/recorder.h"

#include "hw/layout.h"
#include "hw/power.h"
#include "hw/profile.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 4096 };

typedef struct {
    HwTransfer transfer;
    HwInstance *instance;
    unsigned char *long_word; // a copy of a word that does not fit below
    unsigned char word[16];
} Record;

struct HwRecorder {
    HwWorld *world;
    FILE *log, *profile;
    bool profiling;
    Record *records; // not written yet, since something earlier might still come
    size_t count, capacity;
};

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int in_order(const void *first, const void *second)
{
    const Record *a = first;
    const Record *b = second;
    if (a->transfer.time != b->transfer.time)
        return compare(a->transfer.time, b->transfer.time);
    if (a->instance != b->instance)
        return compare(a->instance->number, b->instance->number);
    if (a->transfer.kind != b->transfer.kind)
        return compare(a->transfer.kind, b->transfer.kind);
    return compare(a->transfer.stream, b->transfer.stream);
}

static void log_word(FILE *log, const Record *record)
{
    const HwTransfer *transfer = &record->transfer;
    const unsigned char *word = record->long_word ? record->long_word : record->word;
    fprintf(log, "%s %s %" PRIu64 " 0x", transfer->port,
            transfer->kind == HW_TRANSFER_WORD_IN ? "in" : "out", transfer->index);
    for (size_t i = transfer->size; i-- > 0;)
        fprintf(log, "%02x", word[i]);
    fputs(transfer->last ? " last\n" : "\n", log);
}

static void log_record(FILE *log, const Record *record)
{
    const HwTransfer *transfer = &record->transfer;
    const char *name = record->instance->name;
    switch (transfer->kind) {
    case HW_TRANSFER_WORD_IN:
    case HW_TRANSFER_WORD_OUT: log_word(log, record); break;
    case HW_TRANSFER_READ:
        fprintf(log, "%s read 0x%02" PRIx32 " 0x%08" PRIx32 "\n", name, transfer->offset,
                transfer->value);
        break;
    case HW_TRANSFER_BURST_IN:
    case HW_TRANSFER_BURST_OUT:
        fprintf(log, "%s %s 0x%" PRIx64 " %zu bytes\n", transfer->port,
                transfer->kind == HW_TRANSFER_BURST_IN ? "load" : "store", transfer->address,
                transfer->size);
        break;
    case HW_TRANSFER_WRITE:
        fprintf(log, "%s write 0x%02" PRIx32 " 0x%08" PRIx32 " strobes 0x%x\n", name,
                transfer->offset, transfer->value, transfer->strobes);
        break;
    case HW_TRANSFER_START: fprintf(log, "%s start\n", name); break;
    case HW_TRANSFER_DONE: fprintf(log, "%s done\n", name); break;
    case HW_TRANSFER_INTERRUPT:
        fprintf(log, "%s interrupt %" PRIu32 "\n", name, transfer->value);
        break;
    }
}

static void log_note(FILE *log, const Record *record)
{
    const HwTransfer *transfer = &record->transfer;
    bool is_word = transfer->kind == HW_TRANSFER_WORD_IN || transfer->kind == HW_TRANSFER_WORD_OUT;
    const HwPort *peer = is_word ? record->instance->ports[transfer->stream].peer : NULL;
    fprintf(log, "# at %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %s\n", transfer->time,
            hw_instance_period_before(record->instance, transfer->time), transfer->waited,
            peer ? peer->ring.depth : 0, peer ? peer->name : "");
}

// Writes the records from before `time`.
static void flush(HwRecorder *recorder, SimTime time)
{
    qsort(recorder->records, recorder->count, sizeof(Record), in_order);
    size_t done = 0;
    for (; done < recorder->count && recorder->records[done].transfer.time < time; done++) {
        const Record *record = &recorder->records[done];
        if (recorder->log && recorder->world->settings.traced & HW_TRACE_NOTES)
            log_note(recorder->log, record);
        if (recorder->log) {
            fprintf(recorder->log, "%" PRIu64 " ", record->transfer.cycle);
            log_record(recorder->log, record);
        }
        if (recorder->profiling)
            hw_profile_count(record->instance, &record->transfer);
        sim_dealloc(record->long_word);
    }
    recorder->count -= done;
    memmove(recorder->records, recorder->records + done, recorder->count * sizeof(Record));
}

static bool make_room(HwRecorder *recorder)
{
    Simulation *sim = recorder->world->obj.sim;
    flush(recorder, sim_now(sim));
    if (recorder->count < recorder->capacity / 2)
        return true;
    Record *records = sim__enlarge(sim, recorder->records, recorder->count * sizeof *records,
                                   2 * recorder->capacity * sizeof *records);
    if (!records)
        return false;
    recorder->records = records;
    recorder->capacity *= 2;
    return true;
}

// Padding and the payloads of NaNs differ between levels, so the log leaves them out.
static void keep_word(Record *record)
{
    const HwTransfer *transfer = &record->transfer;
    const HwDesignPort *design = record->instance->ports[transfer->stream].design;
    unsigned char *copy = record->word;
    if (transfer->size > sizeof record->word)
        copy = record->long_word = sim_alloc(record->instance->sim, transfer->size);
    if (!copy)
        record->transfer.size = 0;
    else if (design)
        hw_layout_normalize(design->layout, transfer->word, 0, transfer->size, copy);
    else
        memcpy(copy, transfer->word, transfer->size);
}

static void normalize_value(HwInstance *instance, HwTransfer *transfer)
{
    HwField *field = hw_field_at_address(&instance->registers, transfer->offset);
    uint64_t byte = 0;
    unsigned lanes =
        field && field->design ? hw_register_word(&field->map, transfer->offset, &byte) : 0;
    unsigned char *value = lanes ? hw_field_scratch(instance->sim, field) : NULL;
    if (!value)
        return;
    memcpy(value + byte, &transfer->value, lanes);
    hw_layout_normalize(field->design->layout, value, byte, lanes, &transfer->value);
}

// `is_printed` if its values will be.
static void take_record(Record *record, const SimProbe *probe, const void *data, bool is_printed)
{
    *record = (Record){.transfer = *(const HwTransfer *)data,
                       .instance = ((HwComponent *)probe->owner)->instance};
    if (is_printed && record->transfer.word)
        keep_word(record);
    else if (is_printed && probe == &record->instance->bus_probe)
        normalize_value(record->instance, &record->transfer);
}

static void on_transfer(const SimProbe *probe, const void *data, void *arg)
{
    HwRecorder *recorder = arg;
    if (recorder->count < recorder->capacity || make_room(recorder))
        take_record(&recorder->records[recorder->count++], probe, data, recorder->log);
}

static void print_transfer(const SimProbe *probe, const void *data, FILE *out)
{
    Record record;
    take_record(&record, probe, data, true);
    fprintf(out, "cycle %" PRIu64 ": ", record.transfer.cycle);
    log_record(out, &record);
    sim_dealloc(record.long_word);
}

static SimTime transfer_time(const void *data)
{
    return ((const HwTransfer *)data)->time;
}

const SimProbeFormat hw_transfer_format = {print_transfer, transfer_time};

static FILE *open_output(Simulation *sim, const char *path)
{
    if (!path)
        return NULL;
    FILE *file = strcmp(path, "-") == 0 ? stderr : fopen(path, "a");
    if (!file)
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "cannot write %s: %s", path, strerror(errno));
    return file;
}

HwRecorder *hw_recorder_new(HwWorld *world)
{
    Simulation *sim = world->obj.sim;
    HwRecorder *recorder = sim_alloc(sim, sizeof *recorder);
    Record *records = sim_alloc(sim, FIRST_CAPACITY * sizeof *records);
    if (!recorder || !records)
        return NULL;
    *recorder = (HwRecorder){
        .world = world,
        .log = open_output(sim, world->settings.transfers),
        .profile = open_output(sim, world->settings.profile),
        .records = records,
        .capacity = FIRST_CAPACITY,
    };
    if (recorder->log)
        fputs("# hwkit transfers 1\n", recorder->log);
    recorder->profiling = recorder->profile;
    return recorder;
}

void hw_recorder_add(HwRecorder *recorder, HwInstance *instance)
{
    sim_probe_listen(&instance->stream_probe, on_transfer, recorder);
    sim_probe_listen(&instance->bus_probe, on_transfer, recorder);
    sim_probe_listen(&instance->control_probe, on_transfer, recorder);
    sim_probe_listen(&instance->memory_probe, on_transfer, recorder);
    recorder->profiling = recorder->profiling && hw_profile_add(instance);
}

static void check_written(Simulation *sim, FILE *file, const char *path)
{
    if (file && (fflush(file) != 0 || ferror(file)))
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "cannot write %s: %s", path, strerror(errno));
}

void hw_recorder_finish(HwRecorder *recorder)
{
    const HwWorld *world = recorder->world;
    Simulation *sim = world->obj.sim;
    // After a failure the time is where the engine stood, and the kernels' later work tells more.
    flush(recorder, sim_failed(sim) ? SIM_NEVER : sim_now(sim) + 1);
    if (recorder->profiling)
        hw_profile_print(world, recorder->profile);
    check_written(sim, recorder->log, world->settings.transfers);
    check_written(sim, recorder->profile, world->settings.profile);
}

void hw_recorder_free(HwRecorder *recorder)
{
    if (recorder->log && recorder->log != stderr)
        fclose(recorder->log);
    if (recorder->profile && recorder->profile != stderr)
        fclose(recorder->profile);
}
