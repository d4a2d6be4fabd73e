// Signals for the ports of instances that have no pins. They hold their values between transfers,
// and a count tells equal words apart.
#include "base/tool.h"
#include "trace/signals.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *directory;
    FILE *file;
    unsigned simulation;
    GHashTable *numbers; // a signal's name -> its number, plus one
} Writer;

static void close_file(Writer *writer)
{
    if (writer->file && (ferror(writer->file) || fclose(writer->file) != 0))
        fatal("cannot write in '%s': %s", writer->directory, g_strerror(errno));
}

static void open_file(Writer *writer, unsigned simulation)
{
    close_file(writer);
    g_autofree char *path =
        g_strdup_printf("%s/signals-of-ports-%09u", writer->directory, simulation);
    writer->file = fopen(path, "w");
    if (!writer->file)
        fatal("cannot write '%s': %s", path, g_strerror(errno));
    writer->simulation = simulation;
    g_hash_table_remove_all(writer->numbers);
}

static void set(Writer *writer, const Event *event, const char *signal, size_t bits,
                const char *value)
{
    g_autofree char *name = g_strdup_printf("transfers.%s.%s", event->name, signal);
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(writer->numbers, name));
    if (!number) {
        number = g_hash_table_size(writer->numbers) + 1;
        fprintf(writer->file, "v %zu %s\n", bits, name);
        g_hash_table_insert(writer->numbers, g_steal_pointer(&name), GUINT_TO_POINTER(number));
    }
    fprintf(writer->file, "%u %s\n", number - 1, value);
}

static void set_number(Writer *writer, const Event *event, const char *signal, size_t bits,
                       uint64_t number)
{
    char value[17];
    g_snprintf(value, sizeof value, "%" PRIx64, number);
    set(writer, event, signal, bits, value);
}

static void on_event(const Event *event, void *data)
{
    Writer *writer = data;
    if (!writer->file || event->simulation != writer->simulation)
        open_file(writer, event->simulation);
    fprintf(writer->file, "#%" PRIu64 "\n", event->time);
    size_t bits = 4 * strlen(event->value);
    bool reads = event->kind == EVENT_READ || event->kind == EVENT_LOAD;
    switch (event->kind) {
    case EVENT_WORD_IN:
    case EVENT_WORD_OUT:
        set(writer, event, "data", bits, event->value);
        set_number(writer, event, "last", 1, event->last);
        set_number(writer, event, "count", 64, event->number + 1);
        break;
    case EVENT_READ:
    case EVENT_WRITE:
        set_number(writer, event, reads ? "read_offset" : "write_offset", 32, event->number);
        set(writer, event, reads ? "read_data" : "write_data", bits, event->value);
        break;
    case EVENT_LOAD:
    case EVENT_STORE:
        set_number(writer, event, reads ? "load_address" : "store_address", 64, event->number);
        break;
    case EVENT_START:
    case EVENT_DONE: set_number(writer, event, "running", 1, event->kind == EVENT_START); break;
    case EVENT_INTERRUPT: set(writer, event, "interrupt", 1, event->value); break;
    case EVENT_VALUE:
        set(writer, event, "data", bits, event->value);
        if (event->has_number)
            set_number(writer, event, "address", 32, event->number);
        break;
    }
}

void signals_from_log(const char *directory, const char *log, uint64_t period)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Writer writer = {directory, .numbers = numbers};
    log_read(log, period, on_event, &writer);
    close_file(&writer);
}
