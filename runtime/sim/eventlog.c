// The event log. Hardware announces its transfers ahead of time, so once such a point is logged,
// lines are held back and sorted.
#include "output.h"
#include "run.h"
#include "text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024 };

typedef struct Flag {
    struct Flag *earlier;
    const char *object, *point;
    bool excludes, has_matched;
} Flag;

typedef struct {
    SimTime time;
    uint64_t number;
    const SimProbe *probe;
    char *text;
} Line;

struct EventLog {
    Simulation *sim;
    Flag *last_flag;
    Output output;
    bool is_csv, is_closed;
    SimTime from, until;

    FILE *scratch; // where a point's format prints
    char *scratch_text;
    size_t scratch_size;

    Line *held;
    size_t count, capacity;
    uint64_t made;
};

static EventLog *log_of(Simulation *sim)
{
    if (sim->event_log)
        return sim->event_log;
    EventLog *log = sim_alloc(sim, sizeof *log);
    if (!log)
        return NULL;
    *log = (EventLog){.sim = sim, .until = SIM_NEVER};
    log->scratch = open_memstream(&log->scratch_text, &log->scratch_size);
    if (!log->scratch) {
        sim_fail(sim, "out of memory for the event log");
        return NULL;
    }
    sim__outputs_close_at_exit(sim);
    return sim->event_log = log;
}

// ---- Writing ----

static void write_line(EventLog *log, SimTime time, const SimProbe *probe, const char *text)
{
    FILE *out = log->output.file ? log->output.file : log->sim->log;
    const char *object = sim__obj_label(probe->owner);
    if (log->is_csv) {
        fprintf(out, "%" PRIu64, time);
        const char *const cells[] = {object, probe->name, text};
        for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
            putc(',', out);
            sim__print_csv_text(out, cells[i]);
        }
        putc('\n', out);
        return;
    }
    // One call, since sim_log is usually unbuffered.
    if (out == log->sim->log)
        fflush(stdout);
    fprintf(out, "%7" PRIu64 ": %s%s%s%s%s\n", time, object, *object ? ": " : "", probe->name,
            *text ? ": " : "", text);
}

static bool runs_ahead(const SimProbe *probe)
{
    return probe->format && probe->format->time;
}

// In an instant, the lines that came ahead of time go first. The order in which they came differs
// between levels, so it has no say.
static int in_order(const void *first, const void *second)
{
    const Line *a = first, *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    int order = runs_ahead(b->probe) - runs_ahead(a->probe);
    if (order == 0 && runs_ahead(a->probe)) {
        order = strcmp(a->probe->owner->name, b->probe->owner->name);
        order = order ? order : strcmp(a->probe->name, b->probe->name);
        order = order ? order : strcmp(a->text, b->text);
    }
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

// Writes the held lines from before `time`.
static void release(EventLog *log, SimTime time)
{
    if (log->count == 0)
        return;
    qsort(log->held, log->count, sizeof(Line), in_order);
    const Line *line = log->held;
    for (; log->count > 0 && line->time < time; line++, log->count--) {
        write_line(log, line->time, line->probe, line->text);
        sim_dealloc(line->text);
    }
    memmove(log->held, line, log->count * sizeof(Line));
}

static bool make_room(EventLog *log)
{
    const Simulation *sim = log->sim;
    release(log, sim->may_have_ended && sim->may_end_at >= sim->last_work_time ? sim->may_end_at
                                                                               : sim_now(sim));
    if (log->count < log->capacity / 2)
        return true;
    size_t capacity = log->capacity ? 2 * log->capacity : FIRST_CAPACITY;
    Line *lines =
        sim__enlarge(log->sim, log->held, log->count * sizeof *lines, capacity * sizeof *lines);
    if (!lines)
        return false;
    log->held = lines;
    log->capacity = capacity;
    return true;
}

static void hold(EventLog *log, SimTime time, const SimProbe *probe, const char *text)
{
    char *copy = sim__alloc_named(log->sim, 0, text);
    if (copy && (log->count < log->capacity || make_room(log)))
        log->held[log->count++] = (Line){time, log->made++, probe, copy};
}

// It lasts until the next call.
static const char *text_of(EventLog *log, const SimProbe *probe, const void *data)
{
    if (!probe->format)
        return "";
    rewind(log->scratch);
    probe->format->print(probe, data, log->scratch);
    putc('\0', log->scratch);
    if (fflush(log->scratch) != 0)
        return "";
    size_t length = strlen(log->scratch_text);
    if (length > 0 && log->scratch_text[length - 1] == '\n')
        log->scratch_text[length - 1] = '\0';
    return log->scratch_text;
}

static void on_notify(const SimProbe *probe, const void *data, void *arg)
{
    EventLog *log = arg;
    SimTime time = runs_ahead(probe) ? probe->format->time(data) : sim_now(log->sim);
    if (time < log->from || time > log->until || log->is_closed)
        return;
    const char *text = text_of(log, probe, data);
    if (log->held || runs_ahead(probe))
        hold(log, time, probe, text);
    else
        write_line(log, time, probe, text);
    if (log->output.file)
        sim__output_check(&log->output);
}

void sim__eventlog_flush(Simulation *sim)
{
    if (sim->event_log)
        release(sim->event_log, sim_now(sim) + 1);
}

void sim__eventlog_close(Simulation *sim)
{
    EventLog *log = sim->event_log;
    if (!log || log->is_closed)
        return;
    // After a failure the time is where the engine stood, and what was done ahead tells more.
    release(log, sim_failed(sim) ? SIM_NEVER : sim_now(sim) + 1);
    log->is_closed = true;
    for (const Flag *flag = log->last_flag; flag; flag = flag->earlier)
        if (!flag->has_matched && !sim_failed(sim))
            sim_warn(sim, "the log flag '%s:%s' matches no probe point", flag->object, flag->point);
    if (log->output.file)
        sim__output_close(&log->output);
    fclose(log->scratch);
    free(log->scratch_text);
}

bool sim_eventlog_output(Simulation *sim, const char *path)
{
    EventLog *log = log_of(sim);
    if (!log || log->is_closed || (log->output.file && !sim__output_close(&log->output)) ||
        !sim__output_open(&log->output, sim, path))
        return false;
    log->is_csv = sim__path_ends_in(path, ".csv");
    if (log->is_csv)
        fputs("time_ps,object,point,message\n", log->output.file);
    return true;
}

void sim_eventlog_window(Simulation *sim, SimTime from, SimTime until)
{
    EventLog *log = log_of(sim);
    if (log) {
        log->from = from;
        log->until = until;
    }
}

// ---- Flags ----

// Not fnmatch, to which the brackets of "lane[2]" would be a set.
static bool matches(const char *pattern, const char *text)
{
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == *text || *pattern == '?') {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static bool is_chosen(EventLog *log, const SimProbe *probe)
{
    const Flag *deciding = NULL;
    bool is_root = probe->owner == &log->sim->root;
    for (Flag *flag = log->last_flag; flag; flag = flag->earlier) {
        if ((is_root ? !*flag->object : matches(flag->object, probe->owner->name)) &&
            matches(flag->point, probe->name)) {
            flag->has_matched = true;
            deciding = deciding ? deciding : flag;
        }
    }
    return deciding && !deciding->excludes;
}

void sim__eventlog_consider(SimProbe *probe)
{
    EventLog *log = probe->owner->sim->event_log;
    if (!log)
        return;
    SimListener *listener = sim__probe_listener(probe, on_notify);
    if (!is_chosen(log, probe))
        sim_listener_free(listener);
    else if (!listener)
        sim_probe_listen(probe, on_notify, log);
}

static void add_flag(EventLog *log, char *item)
{
    item += strspn(item, " ");
    Flag *flag = *item ? sim_alloc(log->sim, sizeof *flag) : NULL;
    if (!flag)
        return;
    char *colon = strrchr(item, ':');
    if (colon)
        *colon = '\0';
    *flag = (Flag){.earlier = log->last_flag,
                   .object = item + (*item == '-'),
                   .point = colon ? colon + 1 : "*",
                   .excludes = *item == '-'};
    log->last_flag = flag;
}

void sim_eventlog_enable(Simulation *sim, const char *flags)
{
    EventLog *log = log_of(sim);
    char *items = log ? sim_format(sim, "%s", flags) : NULL;
    for (char *item; (item = strsep(&items, ","));)
        add_flag(log, item);
    for (SimObj *obj = &sim->root; obj; obj = object_after(obj))
        for (SimProbe *probe = obj->probes; probe; probe = probe->next)
            sim__eventlog_consider(probe);
    sim__expect_observer(sim);
}

// ---- Messages ----

static void print_message(const SimProbe *probe, const void *data, FILE *out)
{
    (void)probe;
    fputs(data, out);
}

void sim_probe_init_messages(SimProbe *probe, SimObj *owner, const char *name)
{
    static const SimProbeFormat format = {.print = print_message};
    sim_probe_init(probe, owner, name);
    sim_probe_set_format(probe, &format);
}

void sim_probe_printf(SimProbe *probe, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *message = sim__vformat(probe->owner->sim, format, args);
    va_end(args);
    if (message)
        sim_probe_notify(probe, message);
    sim_dealloc(message);
}

void sim_probe_set_format(SimProbe *probe, const SimProbeFormat *format)
{
    probe->format = format;
}
