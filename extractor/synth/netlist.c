#include "synth/netlist.h"

#include "base/tool.h"

json_t *netlist_load_json(const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    json_error_t error;
    json_t *root = json_load_file(path, 0, &error);
    if (!root)
        fatal("cannot read %s: %s", path, error.text);
    return root;
}

json_t *netlist_synthesize(const char *directory, const char *script, const char *module)
{
    g_autoptr(Tool) yosys = tool_new("yosys", "yosys");
    tool_add(yosys, "-q", "-p", script, NULL);
    tool_set_directory(yosys, directory);
    tool_set_variable(yosys, "TMPDIR", "."); // it passes this to ABC through a shell, unquoted
    tool_run_or_die(yosys);
    json_auto_t *root = netlist_load_json(directory, "netlist.json");
    json_t *found = json_object_get(json_object_get(root, "modules"), module);
    if (!found)
        fatal("Yosys's netlist has no module '%s'", module);
    return json_incref(found);
}

static void *net_at(const json_t *cell, const char *pin)
{
    const json_t *bits = json_object_get(json_object_get(cell, "connections"), pin);
    return GSIZE_TO_POINTER(json_integer_value(json_array_get(bits, 0)));
}

Synthesis *netlist_measure(json_t *module, const CellArea *areas)
{
    Synthesis *synthesis = g_new0(Synthesis, 1);
    synthesis->path = g_array_new(FALSE, FALSE, sizeof(PathStep));
    g_autoptr(GHashTable) inputs = g_hash_table_new(NULL, NULL);
    const char *name;
    json_t *cell;
    json_object_foreach (json_object_get(module, "cells"), name, cell) {
        const CellArea *area = areas;
        while (area->type && !g_pattern_match_simple(area->type, member_text(cell, "type")))
            area++;
        if (area->only_input && !g_hash_table_add(inputs, net_at(cell, area->only_input)))
            continue;
        synthesis->luts += area->luts;
        synthesis->ffs += area->ffs;
        synthesis->dsps += area->dsps;
        synthesis->brams += area->brams;
    }
    return synthesis;
}

void synthesis_free(Synthesis *synthesis)
{
    g_array_unref(synthesis->path);
    g_free(synthesis);
}
