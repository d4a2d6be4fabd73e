// Differential fuzzing: random C programs go through `hwkit cosim`, which holds their RTL against
// the native code. docs/fuzzing.md is the manual.
#include "family.h"
#include "trial.h"

#include "base/each.h"
#include "base/files.h"

#include <stdio.h>
#include <sys/resource.h>

enum { MIN_ACCEPTED_PERCENT = 95 };

static const Family *const FAMILIES[] = {&csmith_family, &csmith_large_family, &loops_family,
                                         &buses_family, &streams_family};

typedef struct {
    int first_seed, count, batch_size;
    gboolean print;
    char *keep_dir, *reduce, *symptom;
} Options;

typedef struct {
    const Family *family;
    Trial trial;
    const char *keep_dir;
    unsigned passed, refused, failed, batches;
} Campaign;

static void program_free(void *data)
{
    g_free(((Program *)data)->text);
    g_free(data);
}

// The next programs from `*seed` on: `count` of them, less any that the family screens out.
static GPtrArray *next_batch(const Campaign *campaign, uint32_t *seed, unsigned count)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func(program_free);
    for (; programs->len < count; ++*seed) {
        Program program = {*seed, campaign->family->generate(*seed, campaign->trial.work_dir)};
        if (program.text)
            g_ptr_array_add(programs, g_memdup2(&program, sizeof program));
    }
    if (campaign->family->screen)
        campaign->family->screen(programs, campaign->trial.work_dir);
    return programs;
}

static void keep(const Campaign *campaign, const GPtrArray *programs, const char *text,
                 const Tool *run)
{
    const Program *first = programs->pdata[0];
    g_autofree char *stem = g_strdup_printf("%s_%u%s", campaign->family->name, first->seed,
                                            programs->len > 1 ? "_batch" : "");
    g_autofree char *source_name = g_strconcat(stem, ".c", NULL);
    g_autofree char *log_name = g_strconcat(stem, ".log", NULL);
    g_mkdir_with_parents(campaign->keep_dir, 0777);
    g_autofree char *path = file_write(campaign->keep_dir, source_name, text);
    file_put(campaign->keep_dir, log_name, run->err);
    printf("%s (status %d): %s\n", run->status == STATUS_REFUSED ? "refused" : "FAILED",
           run->status, path);
    fflush(stdout);
}

// Halves a batch that does not pass, to find the programs at fault. Returns whether it passed.
static bool run_batch(Campaign *campaign, const GPtrArray *programs)
{
    g_autofree char *text = campaign->family->assemble(programs);
    g_autoptr(Tool) run = trial_run(&campaign->trial, text);
    campaign->batches++;
    if (run->status == STATUS_PASSED) {
        campaign->passed += programs->len;
        return true;
    }
    bool halves_pass = true;
    for (unsigned side = 0; programs->len > 1 && side < 2; side++) {
        g_autoptr(GPtrArray) half = g_ptr_array_new();
        for (unsigned k = side * programs->len / 2; k < (side + 1) * programs->len / 2; k++)
            g_ptr_array_add(half, programs->pdata[k]);
        halves_pass &= run_batch(campaign, half);
    }
    if (halves_pass) {
        // If there are several, the fault needs them together, and counts against one of them.
        campaign->passed -= programs->len > 1;
        campaign->refused += run->status == STATUS_REFUSED;
        campaign->failed += run->status != STATUS_REFUSED;
        keep(campaign, programs, text, run);
    }
    return false;
}

static unsigned programs_run(const Campaign *campaign)
{
    return campaign->passed + campaign->refused + campaign->failed;
}

static int fuzz(Campaign *campaign, const Options *options)
{
    unsigned count = options->count;
    unsigned batch_size =
        options->batch_size > 0 ? (unsigned)options->batch_size : campaign->family->batch_size;
    uint32_t seed = options->first_seed;
    while (programs_run(campaign) < count) {
        g_autoptr(GPtrArray) programs =
            next_batch(campaign, &seed, MIN(batch_size, count - programs_run(campaign)));
        if (programs->len > 0)
            run_batch(campaign, programs);
    }
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%s, seeds %d to %u: %u programs in %u runs: %u passed, %u refused, %u failed; %ld s of "
           "CPU\n",
           campaign->family->name, options->first_seed, seed - 1, count, campaign->batches,
           campaign->passed, campaign->refused, campaign->failed,
           usage.ru_utime.tv_sec + usage.ru_stime.tv_sec);
    return campaign->failed > 0 || 100ULL * campaign->passed < 1ULL * MIN_ACCEPTED_PERCENT * count;
}

static int print_programs(const Campaign *campaign, const Options *options)
{
    uint32_t seed = options->first_seed;
    g_autoptr(GPtrArray) programs = next_batch(campaign, &seed, MAX(options->batch_size, 1));
    g_autofree char *text = campaign->family->assemble(programs);
    fputs(text, stdout);
    return 0;
}

static int reduce(const Campaign *campaign, const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    g_autoptr(GRegex) symptom = g_regex_new(options->symptom ?: "", 0, 0, &error);
    if (!symptom || !g_file_get_contents(options->reduce, &text, NULL, &error))
        fatal("%s", error->message);
    g_autofree char *smaller = trial_reduce(&campaign->trial, text, symptom);
    fputs(smaller, stdout);
    return 0;
}

static const Family *find_family(const char *name)
{
    for (size_t k = 0; k < G_N_ELEMENTS(FAMILIES); k++)
        if (g_strcmp0(name, FAMILIES[k]->name) == 0)
            return FAMILIES[k];
    return NULL;
}

int main(int argc, char **argv)
{
    Options options = {.first_seed = 1, .count = 100};
    const GOptionEntry entries[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT, &options.first_seed, "The first seed (1)", "N"},
        {"count", 0, 0, G_OPTION_ARG_INT, &options.count, "Programs to run (100)", "N"},
        {"batch", 0, 0, G_OPTION_ARG_INT, &options.batch_size, "Programs in one file", "N"},
        {"keep", 0, 0, G_OPTION_ARG_FILENAME, &options.keep_dir,
         "Where failures go (fuzz_failures)", "DIR"},
        {"print", 0, 0, G_OPTION_ARG_NONE, &options.print, "Print the first file and run nothing",
         NULL},
        {"reduce", 0, 0, G_OPTION_ARG_FILENAME, &options.reduce,
         "Print a smaller file that fails too", "FILE"},
        {"symptom", 0, 0, G_OPTION_ARG_STRING, &options.symptom, "What its messages must match",
         "REGEX"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context =
        g_option_context_new("csmith|csmith-large|loops|buses|streams [-- COSIM_OPTIONS]");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    bool parsed = g_option_context_parse(context, &argc, &argv, &error);
    const Family *family = parsed && argc > 1 ? find_family(argv[1]) : NULL;
    if (!family || options.count < 1) {
        fprintf(stderr, "fuzz: %s\n",
                error ? error->message : "name a family and a positive count; see --help");
        return STATUS_REFUSED;
    }

    g_autoptr(TempDir) work_dir = temp_dir_new();
    char **arguments = argv + 2 + (argc > 2 && g_str_equal(argv[2], "--"));
    Campaign campaign = {.family = family,
                         .trial = {work_dir, family->top, arguments},
                         .keep_dir = options.keep_dir ?: "fuzz_failures"};
    if (options.reduce)
        return reduce(&campaign, &options);
    return options.print ? print_programs(&campaign, &options) : fuzz(&campaign, &options);
}
