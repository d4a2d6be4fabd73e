// One dump of the statistics as a JSON object.
#include "run.h"
#include "stats.h"
#include "text.h"

#include <inttypes.h>

static void print_number(FILE *out, const char *key, double value)
{
    fprintf(out, ", \"%s\": ", key);
    sim__print_json_number(out, value);
}

static void print_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, ", \"%s\": ", key);
    sim__print_json_text(out, text);
}

static void print_items(FILE *out, const char *key, const SimStat *stat)
{
    fprintf(out, ", \"%s\": [", key);
    for (size_t i = 0; i < stat->size; i++) {
        fputs(i ? ", " : "", out);
        sim__print_json_number(out, sim_stat_item(stat, i));
    }
    putc(']', out);
}

static void print_vector(FILE *out, const SimStat *stat)
{
    print_items(out, "values", stat);
    for (size_t i = 0; stat->labels && i < stat->size; i++) {
        fputs(i ? ", " : ", \"labels\": [", out);
        sim__print_json_text(out, stat->labels[i]);
    }
    fputs(stat->labels ? "]" : "", out);
    if (stat->kind != STAT_FORMULA)
        print_number(out, "total", sim_stat_value(stat));
}

static void print_samples(FILE *out, const SimStat *stat)
{
    SimStatSummary summary = sim_stat_summary(stat);
    print_number(out, "samples", (double)summary.samples);
    print_number(out, "mean", summary.mean);
    if (stat->kind == STAT_HISTOGRAM)
        print_number(out, "gmean", summary.geometric_mean);
    print_number(out, "stdev", summary.deviation);
    print_number(out, "min_value", summary.min);
    print_number(out, "max_value", summary.max);
    print_number(out, "low", summary.low);
    print_number(out, "bucket_size", summary.bucket_size);
    print_items(out, "buckets", stat);
    if (stat->kind == STAT_DISTRIBUTION) {
        print_number(out, "underflows", (double)summary.underflows);
        print_number(out, "overflows", (double)summary.overflows);
    }
}

static const char *type_of(const SimStat *stat)
{
    if (stat_has_samples(stat))
        return stat->kind == STAT_HISTOGRAM ? "histogram" : "distribution";
    if (stat->is_vector)
        return "vector";
    return stat->kind == STAT_FORMULA || stat->kind == STAT_RATIO ? "formula" : "scalar";
}

static void print_group(FILE *out, const SimObj *obj, int indent)
{
    putc('{', out);
    for (const SimStat *stat = stat_first(obj); stat; stat = stat_next(stat)) {
        fprintf(out, "\n%*s", indent + 2, "");
        sim__print_json_text(out, stat->name);
        fprintf(out, ": {\"type\": \"%s\"", type_of(stat));
        if (stat_has_samples(stat))
            print_samples(out, stat);
        else if (stat->is_vector)
            print_vector(out, stat);
        else
            print_number(out, "value", sim_stat_value(stat));
        print_text(out, "unit", stat->unit);
        print_text(out, "description", stat->description);
        fputs(stat_next(stat) ? "}," : "}", out);
    }
    fprintf(out, "\n%*s}", indent, "");
}

void sim__stats_print_json(Simulation *sim, FILE *out)
{
    fprintf(out, "{\n  \"time_ps\": %" PRIu64 ",\n  \"root\": ", sim_now(sim));
    print_group(out, &sim->root, 2);
    fputs(",\n  \"objects\": {", out);
    const char *separator = "";
    for (SimObj *obj = sim->first_object; obj; obj = obj->next) {
        if (!obj->engine->stats)
            continue;
        fprintf(out, "%s\n    ", separator);
        sim__print_json_text(out, sim__obj_label(obj));
        fputs(": ", out);
        print_group(out, obj, 4);
        separator = ",";
    }
    fputs("\n  }\n}", out);
}
