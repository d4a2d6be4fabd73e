// The dump of the configuration, as JSON or as gem5's config.ini.
#include "output.h"
#include "run.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

struct SimConfig {
    FILE *out;
    bool is_json;
    const char *separator; // before the next item of a JSON object
};

// An object, and its place in the hierarchy.
typedef struct {
    SimObj *obj;
    SimObj *parent; // the root, for an object at the top
    size_t number;
} Node;

static void begin_item(SimConfig *config, const char *name)
{
    if (config->is_json) {
        fprintf(config->out, "%s\n      ", config->separator);
        sim__print_json_text(config->out, name);
        fputs(": ", config->out);
        config->separator = ",";
    } else {
        putc('\n', config->out);
        sim__print_plain_text(config->out, name, "=[");
        putc('=', config->out);
    }
}

void sim__config_literal(SimConfig *config, const char *name, const char *literal)
{
    begin_item(config, name);
    fputs(literal, config->out);
}

void sim_config_number(SimConfig *config, const char *name, uint64_t value)
{
    begin_item(config, name);
    fprintf(config->out, "%" PRIu64, value);
}

void sim_config_real(SimConfig *config, const char *name, double value)
{
    begin_item(config, name);
    sim__print_json_number(config->out, value);
}

void sim_config_text(SimConfig *config, const char *name, const char *text)
{
    begin_item(config, name);
    if (!text)
        fputs(config->is_json ? "null" : "", config->out);
    else if (config->is_json)
        sim__print_json_text(config->out, text);
    else
        sim__print_plain_text(config->out, text, "");
}

static void add_to_list(SimConfig *config, const char *list, bool is_first, const char *name)
{
    if (is_first)
        sim__config_literal(config, list, config->is_json ? "[" : "");
    else
        fputs(config->is_json ? ", " : " ", config->out);
    if (config->is_json)
        sim__print_json_text(config->out, name);
    else
        sim__print_plain_text(config->out, name, " ");
}

static void end_list(SimConfig *config, bool has_items)
{
    if (has_items && config->is_json)
        putc(']', config->out);
}

// ---- Objects ----

static int by_parent(const void *first, const void *second)
{
    const Node *a = first, *b = second;
    if (a->parent != b->parent)
        return (uintptr_t)a->parent < (uintptr_t)b->parent ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

// `nodes` is sorted by parent.
static void list_children(SimConfig *config, const SimObj *obj, const Node *nodes, size_t count)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)nodes[middle].parent < (uintptr_t)obj)
            low = middle + 1;
        else
            high = middle;
    }
    size_t prefix = *obj->name ? strlen(obj->name) + 1 : 0, i = low;
    for (; i < count && nodes[i].parent == obj; i++)
        add_to_list(config, "children", i == low, sim__obj_label(nodes[i].obj) + prefix);
    end_list(config, i > low);
}

static void describe(SimConfig *config, SimObj *obj, const Node *nodes, size_t count)
{
    config->separator = "";
    sim_config_text(config, "type", obj->ops->type ? obj->ops->type : "SimObj");
    list_children(config, obj, nodes, count);
    for (const SimProbe *probe = obj->probes; probe; probe = probe->next)
        add_to_list(config, "probes", probe == obj->probes, probe->name);
    end_list(config, obj->probes);
    if (obj->clock) {
        sim_config_text(config, "clock", sim_clock_name(obj->clock));
        sim_config_number(config, "clock_period", sim_obj_period(obj));
    }
    sim__params_describe(obj, config);
    if (obj->ops->describe)
        obj->ops->describe(obj, config);
}

static void print_json(SimConfig *config, Simulation *sim, const Node *nodes, size_t count)
{
    fprintf(config->out, "{\n  \"version\": %d,\n  \"root\": {", FORMAT_VERSION);
    describe(config, &sim->root, nodes, count);
    fputs("\n  },\n  \"objects\": {", config->out);
    for (SimObj *obj = sim->first_object; obj; obj = obj->next) {
        fputs(obj->previous ? ",\n    " : "\n    ", config->out);
        sim__print_json_text(config->out, sim__obj_label(obj));
        fputs(": {", config->out);
        describe(config, obj, nodes, count);
        fputs("\n    }", config->out);
    }
    fputs("\n  }\n}\n", config->out);
}

static void print_ini(SimConfig *config, Simulation *sim, const Node *nodes, size_t count)
{
    fprintf(config->out, "[root]\nversion=%d", FORMAT_VERSION);
    describe(config, &sim->root, nodes, count);
    for (SimObj *obj = sim->first_object; obj; obj = obj->next) {
        fputs("\n\n[", config->out);
        sim__print_plain_text(config->out, sim__obj_label(obj), "");
        putc(']', config->out);
        describe(config, obj, nodes, count);
    }
    putc('\n', config->out);
}

static Node *sort_by_parent(Simulation *sim, size_t *count)
{
    *count = 0;
    for (const SimObj *obj = sim->first_object; obj; obj = obj->next)
        ++*count;
    Node *nodes = sim_alloc(sim, *count * sizeof *nodes);
    if (!nodes)
        return NULL;
    SimObj *obj = sim->first_object;
    for (size_t i = 0; i < *count; i++, obj = obj->next) {
        SimObj *parent = sim_obj_parent(obj);
        nodes[i] = (Node){obj, parent ? parent : &sim->root, i};
    }
    qsort(nodes, *count, sizeof *nodes, by_parent);
    return nodes;
}

bool sim_config_dump(Simulation *sim, const char *path)
{
    size_t count;
    Output output;
    Node *nodes = sim_instantiate(sim) ? sort_by_parent(sim, &count) : NULL;
    if (!nodes || !sim__output_open(&output, sim, path))
        return false;
    SimConfig config = {.out = output.file, .is_json = sim__path_ends_in(path, ".json")};
    locale_t before = uselocale(sim__file_locale());
    (config.is_json ? print_json : print_ini)(&config, sim, nodes, count);
    uselocale(before);
    sim_dealloc(nodes);
    return sim__output_close(&output);
}
