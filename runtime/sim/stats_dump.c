// When statistics are dumped and reset, and where the dumps go.
#include "output.h"
#include "run.h"
#include "stats.h"
#include "text.h"

#define JSON_OPENING "{\"version\": 1, \"dumps\": ["
#define JSON_CLOSING "]}\n"

struct StatsOutput {
    StatsOutput *next;
    Output output;
    SimStatsFormat format;
    uint64_t dumps;
};

// The run may turn out to have ended before a scheduled dump or reset, or before some counting:
// daemons run on for a while to show that they get nowhere. This is what undoing that takes.
struct StatsUndo {
    StatsUndo *earlier;
    SimTime time;
    StatsSnapshot *snapshot; // NULL for a dump alone
    size_t output_count;
    struct {
        long position;
        uint64_t dumps;
    } outputs[];
};

// ---- The simulation's own statistics ----

static double ticks(void *sim)
{
    return (double)sim_now(sim);
}

static double ticks_per_second(void *sim)
{
    (void)sim;
    return (double)SIM_SEC;
}

static double seconds(void *sim)
{
    return sim_stat_value(sim__stat_find(sim, "simTicks")) / (double)SIM_SEC;
}

void sim__root_reg_views(SimObj *root)
{
    Simulation *sim = root->sim;
    sim_stat_formula(root, "simSeconds", "Second", "Simulated time since the last reset", seconds,
                     sim);
    sim_stat_total(root, "simTicks", "Tick", "The same in picoseconds", ticks, sim);
    sim_stat_formula(root, "finalTick", "Tick", "The time of this dump", ticks, sim);
    sim_stat_formula(root, "simFreq", "Tick/Second", "Ticks in a second", ticks_per_second, sim);
}

// ---- Dumps ----

static void prepare_dump(Simulation *sim)
{
    sim_instantiate(sim);
    sim__stats_complete(sim);
    if (sim->in_dump_hooks)
        return;
    sim->in_dump_hooks = true;
    for (SimObj *obj = sim->first_object; obj != sim->awaiting[PHASE_REG_STATS]; obj = obj->next)
        if (obj->ops->pre_dump_stats)
            obj->ops->pre_dump_stats(obj);
    sim->in_dump_hooks = false;
}

static void print_dump(Simulation *sim, FILE *out, SimStatsFormat format)
{
    if (out == sim->log)
        fflush(stdout);
    locale_t before = uselocale(sim__file_locale());
    (format == SIM_STATS_JSON ? sim__stats_print_json : sim__stats_print_text)(sim, out);
    uselocale(before);
}

void sim__stats_print(Simulation *sim, FILE *out, SimStatsFormat format)
{
    prepare_dump(sim);
    fputs(format == SIM_STATS_JSON ? JSON_OPENING : "", out);
    print_dump(sim, out, format);
    fputs(format == SIM_STATS_JSON ? JSON_CLOSING : "", out);
}

static void dump_to_outputs(Simulation *sim)
{
    prepare_dump(sim);
    for (StatsOutput *each = sim->stats_outputs; each; each = each->next) {
        if (each->dumps++ > 0 && each->format == SIM_STATS_JSON)
            fputs(", ", each->output.file);
        print_dump(sim, each->output.file, each->format);
        sim__output_check(&each->output);
    }
}

void sim__stats_dump(Simulation *sim)
{
    if (sim->stats_outputs)
        dump_to_outputs(sim);
    else
        sim__stats_print(sim, sim->log, SIM_STATS_TEXT);
}

bool sim_stats_output(Simulation *sim, const char *path)
{
    StatsOutput *added = sim_alloc(sim, sizeof *added), **end = &sim->stats_outputs;
    if (!added || !sim__output_open(&added->output, sim, path))
        return false;
    added->format = sim__path_ends_in(path, ".json") ? SIM_STATS_JSON : SIM_STATS_TEXT;
    fputs(added->format == SIM_STATS_JSON ? JSON_OPENING : "", added->output.file);
    while (*end)
        end = &(*end)->next;
    *end = added;
    sim__outputs_close_at_exit(sim);
    sim__expect_observer(sim);
    if (sim->outputs_closed)
        sim__stats_close(sim);
    return true;
}

// ---- Scheduled dumps and resets ----

static void forget_undo(Simulation *sim)
{
    StatsUndo *undo = sim->stats_undo;
    sim->stats_undo = undo->earlier;
    sim_dealloc(undo->snapshot);
    sim_dealloc(undo);
}

static void prepare_undo(Simulation *sim, bool keeps_values)
{
    while (sim->stats_undo && sim->stats_undo->time < later(sim->last_work_time, sim->may_end_at))
        forget_undo(sim);
    if (agenda_has_foreground(sim) || sim->ordinary_processes > 0 || sim->pause_at != SIM_NEVER)
        return;
    size_t count = 0;
    for (const StatsOutput *each = sim->stats_outputs; each; each = each->next)
        count++;
    StatsUndo *undo = sim_alloc(sim, sizeof *undo + count * sizeof *undo->outputs);
    if (!undo)
        return;
    *undo = (StatsUndo){sim->stats_undo, sim_now(sim),
                        keeps_values ? sim__stats_snapshot(sim) : NULL, count};
    const StatsOutput *each = sim->stats_outputs;
    for (size_t i = 0; i < count; i++, each = each->next) {
        undo->outputs[i].position = ftell(each->output.file);
        undo->outputs[i].dumps = each->dumps;
    }
    sim->stats_undo = undo;
}

void sim__may_have_ended(Simulation *sim, SimTime time)
{
    sim->may_end_at = time;
    sim->may_have_ended = true;
    const StatsUndo *undo = sim->stats_undo;
    while (undo && !undo->snapshot)
        undo = undo->earlier;
    if (!undo || undo->time < time)
        prepare_undo(sim, true);
}

void sim__stats_undo_from(Simulation *sim, SimTime time)
{
    for (const StatsUndo *undo; (undo = sim->stats_undo) && undo->time >= time; forget_undo(sim)) {
        StatsOutput *each = sim->stats_outputs;
        for (size_t i = 0; i < undo->output_count; i++, each = each->next)
            if (sim__output_rewind(&each->output, undo->outputs[i].position))
                each->dumps = undo->outputs[i].dumps;
        if (undo->snapshot)
            sim__stats_return_to(undo->snapshot);
    }
}

typedef struct {
    Link link; // among the checkpoints' `stats_schedules`, or else to itself
    unsigned actions;
    SimTime time, period; // `time` is the next, or an earlier one of its series
} Schedule;

static void act(Simulation *sim, void *arg)
{
    Schedule *schedule = arg;
    sim__stats_complete(sim);
    prepare_undo(sim, schedule->actions & SIM_STATS_RESET);
    if (schedule->actions & SIM_STATS_DUMP)
        sim__stats_dump(sim);
    if (schedule->actions & SIM_STATS_RESET)
        sim__stats_reset(sim);
    schedule->time = time_after(sim, schedule->period);
    if (!schedule->period) {
        list_remove(&schedule->link);
        sim_dealloc(schedule);
    }
}

static void add_schedule(Simulation *sim, Schedule wanted, bool is_saved)
{
    if (wanted.time < sim_now(sim) && !wanted.period) {
        sim_fail(sim, "statistics cannot be scheduled for %s, which is in the past",
                 sim_time_text(wanted.time).text);
        return;
    }
    Schedule *schedule = sim_alloc(sim, sizeof *schedule);
    if (!schedule)
        return;
    *schedule = wanted;
    list_init(&schedule->link);
    if (is_saved)
        list_append(&sim->checkpoints.stats_schedules, &schedule->link);
    sim->stats_scheduled = true;
    sim__observe(sim, wanted.time, wanted.period, act, schedule);
    sim__observations_skip_past(sim);
}

// As with exit events, a restoring program asks again for those of main and of the hooks.
void sim_stats_schedule(Simulation *sim, unsigned actions, SimTime time, SimTime period)
{
    if (!sim->checkpoints.resuming)
        add_schedule(sim, (Schedule){.actions = actions, .time = time, .period = period},
                     sim->phase == RUN_RUNNING && !sim->is_preparing);
}

void sim__stats_schedules_checkpoint(Simulation *sim, SimArchive *archive)
{
    const Link *list = &sim->checkpoints.stats_schedules;
    bool is_loading = sim_archive_loading(archive);
    for (Link *link = list->next; sim_archive_enter(archive, "dump", link != list);
         link = link->next) {
        Schedule schedule = is_loading ? (Schedule){0} : *CONTAINER_OF(link, Schedule, link);
        SIM_ARCHIVE(archive, &schedule, actions);
        SIM_ARCHIVE(archive, &schedule, time);
        SIM_ARCHIVE(archive, &schedule, period);
        if (is_loading && !sim_archive_failed(archive))
            add_schedule(sim, schedule, true);
        sim_archive_leave(archive);
    }
}

void sim__stats_close(Simulation *sim)
{
    // A run that was refused before it began has nothing to replace earlier statistics with.
    bool has_begun = sim->events_run > 0 || sim->status != STATUS_BAD_USAGE;
    if (sim->stats_outputs && has_begun)
        dump_to_outputs(sim);
    for (StatsOutput *each = sim->stats_outputs; each; each = each->next) {
        fputs(each->format == SIM_STATS_JSON ? JSON_CLOSING : "", each->output.file);
        if (has_begun)
            sim__output_close(&each->output);
        else
            sim__output_discard(&each->output);
    }
    sim->stats_outputs = NULL;
    sim->stats_undo = NULL;
}
