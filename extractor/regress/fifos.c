// `hwkit fifos`: shrinks each FIFO in turn for as long as the timed run ends no later.
//
// A deeper FIFO is taken to be no slower, so each is a binary search. Every step that is kept has
// been run with all the depths chosen so far, so the answer holds even where that is untrue.
#include "base/each.h"
#include "cli/outcome.h"
#include "cli/run.h"
#include "regress/commands.h"
#include "regress/suite.h"

#include <string.h>

enum { AMPLE_DEPTH = 1 << 16 };

#define FIFO_KEY "fifo:"
#define NO_END G_MAXUINT64

typedef struct {
    char *writer; // its port names it
    uint64_t declared, depth;
} SizedFifo;

typedef struct {
    const Options *options;
    const char *program;
    GPtrArray *fifos; // of SizedFifo
} Sizing;

static void fifo_free(void *data)
{
    g_free(((SizedFifo *)data)->writer);
    g_free(data);
}

static Run *run_at_depths(const Sizing *sizing)
{
    g_autoptr(GString) depths = g_string_new("\n");
    FOR_EACH (SizedFifo, fifo, sizing->fifos)
        g_string_append_printf(depths, "%s=%" G_GUINT64_FORMAT "\n", fifo->writer, fifo->depth);
    RunPlan plan = run_plan_for(sizing->options, false);
    plan.is_rerun = plan.may_be_rerun = true;
    plan.depths = depths->str;
    return run_testbench(sizing->program, sizing->options, plan);
}

// NO_END if it failed, as it does on a deadlock.
static uint64_t end_of(const Run *run)
{
    return run->process->status || run_figure(run, "status")
               ? NO_END
               : (uint64_t)run_figure(run, "end_time_ps");
}

static uint64_t end_time(const Sizing *sizing)
{
    g_autoptr(Run) run = run_at_depths(sizing);
    return end_of(run);
}

// The runtime reports each as fifo:DEPTH:WRITER.
static void list_fifos(Sizing *sizing, const Run *run)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (void *at = json_object_iter(run->figures); at;
         at = json_object_iter_next(run->figures, at)) {
        const char *key = json_object_iter_key(at);
        if (!g_str_has_prefix(key, FIFO_KEY))
            continue;
        char *colon = NULL;
        uint64_t depth = g_ascii_strtoull(key + strlen(FIFO_KEY), &colon, 10);
        SizedFifo *fifo = g_hash_table_lookup(known, colon + 1);
        if (!fifo) {
            fifo = g_memdup2(&(SizedFifo){.writer = g_strdup(colon + 1)}, sizeof *fifo);
            g_hash_table_insert(known, fifo->writer, fifo);
            g_ptr_array_add(sizing->fifos, fifo);
        }
        fifo->declared = MAX(fifo->declared, depth);
    }
}

static void reset_depths(const Sizing *sizing, uint64_t least)
{
    FOR_EACH (SizedFifo, fifo, sizing->fifos)
        fifo->depth = MAX(fifo->declared, least);
}

// Most FIFOs need few words, so it doubles from 1 before it halves.
static void shrink(const Sizing *sizing, SizedFifo *fifo, double latest)
{
    uint64_t too_few = 0, enough = fifo->depth;
    while (too_few + 1 < enough) {
        fifo->depth = MIN(MAX(2 * too_few, 1), too_few + (enough - too_few) / 2);
        uint64_t end = end_time(sizing);
        *(end != NO_END && (double)end <= latest ? &enough : &too_few) = fifo->depth;
    }
    fifo->depth = enough;
}

static ExitStatus size_fifos(Sizing *sizing, bool wants_fastest, double tolerance, json_t *result,
                             Diags *diags)
{
    g_autoptr(Run) first = run_at_depths(sizing);
    list_fifos(sizing, first);
    reset_depths(sizing, AMPLE_DEPTH);
    uint64_t declared = end_of(first), fastest = end_time(sizing);
    uint64_t target = wants_fastest ? fastest : declared;
    if (target == NO_END) {
        fputs(first->process->err, stderr);
        Diag *diag = diag_error(diags, "testbench", nowhere,
                                "the testbench fails, so there is no throughput to keep");
        if (fastest != NO_END)
            diag_hint(diag, "it passes with deeper FIFOs, which --fastest finds");
        return STATUS_FAILED;
    }
    if (!sizing->fifos->len) {
        diag_error(diags, "no-fifos", nowhere, "the testbench connects no two streams");
        return STATUS_REFUSED;
    }
    reset_depths(sizing, wants_fastest ? AMPLE_DEPTH : 1);
    json_t *reports = json_array();
    printf("%-32s %8s %8s\n", "FIFO after", "declared", "needed");
    FOR_EACH (SizedFifo, fifo, sizing->fifos) {
        shrink(sizing, fifo, (double)target * (1 + tolerance / 100));
        printf("%-32s %8" G_GUINT64_FORMAT " %8" G_GUINT64_FORMAT "\n", fifo->writer,
               fifo->declared, fifo->depth);
        json_array_append_new(reports, json_pack("{so sI sI}", "writer", outcome_text(fifo->writer),
                                                 "declared", (json_int_t)fifo->declared, "depth",
                                                 (json_int_t)fifo->depth));
    }
    uint64_t end = end_time(sizing);
    json_object_update_new(result,
                           json_pack("{so sI}", "fifos", reports, "end_time_ps", (json_int_t)end));
    fprintf(stderr, "hwkit: with these depths the run ends at %.0f ns\n", (double)end / 1000);
    if (fastest < target)
        fprintf(stderr, "hwkit: with deeper FIFOs it would end at %.0f ns; --fastest finds them\n",
                (double)fastest / 1000);
    return STATUS_PASSED;
}

ExitStatus command_fifos(char **argv, json_t *result, Diags *diags)
{
    gboolean wants_fastest = false;
    double tolerance = 0;
    const GOptionEntry entries[] = {
        OPTION_FLAG("fastest", &wants_fastest, "Keep the throughput that ample FIFOs give"),
        {"tolerance", 0, 0, G_OPTION_ARG_DOUBLE, &tolerance, "By how much the run may lengthen",
         "PERCENT"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) arguments = options_parse_own(argv, "FILE... [-- ARGUMENT...]",
                                                "Find the smallest FIFO depths that keep the "
                                                "throughput. Other options are as for `hwkit sim`.",
                                                entries, diags);
    if (!arguments)
        return STATUS_REFUSED;
    g_auto(GStrv) command = words_insert((char *[]){argv[0], argv[1], "--level", "timed", NULL},
                                         (const char *const *)arguments);
    g_auto(Options) options = {0};
    options_parse(&options, command, TAKES_RUN | TAKES_LEVELS, NULL, diags);
    if (!(tolerance >= 0))
        diag_error(diags, "usage", nowhere, "--tolerance must not be negative");
    if (options_use_level(&options, "rtl") || options_write_reports(&options))
        diag_error(diags, "usage", nowhere,
                   "FIFOs are sized at the timed level, with no log or trace");
    BuildPlan build = {.has_timed = true, .observes = options.max_cycles};
    g_autofree char *program = diags->error_count ? NULL : testbench_build(&options, build, diags);
    if (!program)
        return STATUS_REFUSED;
    g_autoptr(GPtrArray) fifos = g_ptr_array_new_with_free_func(fifo_free);
    return size_fifos(&(Sizing){&options, program, fifos}, wants_fastest, tolerance, result, diags);
}
