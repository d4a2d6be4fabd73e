// The sections that tell of the design itself: its source and its pipelines.
#include "base/each.h"
#include "base/support.h"
#include "report/report.h"

// ---- Source ----

static void append_file(GString *html, const char *path, GHashTable *kept)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    markup_append(html, "<h3>%s</h3><pre>", path);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(valid), "\n", -1);
    for (unsigned i = 0; lines[i]; i++)
        markup_append(html, "<span class='%s'><i>%5u</i>  %s</span>\n",
                      g_hash_table_contains(kept, GUINT_TO_POINTER(i + 1)) ? "kept" : "stripped",
                      i + 1, g_strchomp(lines[i]));
    g_string_append(html, "</pre>\n");
}

void report_source(GString *html, const Report *report)
{
    g_autofree char *ours = support_path("include/hwkit");
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GHashTable) kept =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    FOR_EACH (Design, design, report->designs) {
        const GArray *origins = design->kernel->line_origins;
        for (unsigned i = 0; i < origins->len; i++) {
            SourcePos pos = g_array_index(origins, SourcePos, i);
            if (!pos.file || g_str_has_prefix(pos.file, ours))
                continue;
            if (!g_hash_table_contains(kept, pos.file)) {
                g_hash_table_insert(kept, (char *)pos.file, g_hash_table_new(NULL, NULL));
                g_ptr_array_add(paths, (char *)pos.file);
            }
            g_hash_table_add(g_hash_table_lookup(kept, pos.file), GUINT_TO_POINTER(pos.line));
        }
    }
    if (paths->len)
        g_string_append(html, "<h2>Source</h2><p>Grey lines are not in the extracted C.</p>\n");
    FOR_EACH (char, path, paths)
        append_file(html, path, g_hash_table_lookup(kept, path));
}

// ---- Pipelines ----

// A row for each kind of operation, with how many of them each stage starts.
static void append_operations(GString *html, const Region *region)
{
    unsigned stages = MAX(region->depth, 1);
    g_autofree unsigned *counts = g_new0(unsigned, (size_t)OP_KIND_COUNT *stages);
    bool is_used[OP_KIND_COUNT] = {0};
    FOR_EACH (Op, op, region->ops) {
        if (op->kind == OP_CONST || op->kind == OP_GET || op_info[op->kind].traits & TRAIT_WIRING)
            continue;
        counts[op->kind * stages + MIN(op->stage, stages - 1)]++;
        is_used[op->kind] = true;
    }
    g_string_append(html, "<div><table><tr><th>stage");
    for (unsigned stage = 0; stage < stages; stage++)
        markup_append(html, "<th>%u", stage);
    for (OpKind kind = 0; kind < OP_KIND_COUNT; kind++) {
        if (!is_used[kind])
            continue;
        markup_append(html, "\n<tr><td>%s", op_info[kind].name);
        for (unsigned stage = 0; stage < stages; stage++)
            markup_append(html, counts[kind * stages + stage] ? "<td class='busy'>%u" : "<td>",
                          counts[kind * stages + stage]);
    }
    g_string_append(html, "</table></div>\n");
}

void report_pipelines(GString *html, const Report *report)
{
    const char *heading = "<h2>Pipelines</h2>\n";
    FOR_EACH (Design, design, report->designs) {
        FOR_EACH (Region, region, design->regions) {
            if (!region->ii && !region_is_loop(region))
                continue;
            g_string_append(html, heading);
            heading = "";
            g_autofree char *file = g_path_get_basename(region->pos.file ? region->pos.file : "");
            markup_append(html, "<h3>%s, %s:%u: depth %u, ", design->kernel->name, file,
                          region->pos.line, region->depth);
            markup_append(html, region->ii ? "II %u</h3>" : "not overlapped</h3>", region->ii);
            append_operations(html, region);
        }
    }
}
