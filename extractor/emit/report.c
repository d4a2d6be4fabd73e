#include "emit/report.h"

#include <string.h>

static int by_position(const void *left, const void *right)
{
    const SourcePos *a = &((const LoopNote *)left)->pos, *b = &((const LoopNote *)right)->pos;
    int files = g_strcmp0(a->file, b->file);
    return files                ? files
           : a->line != b->line ? (int)a->line - (int)b->line
                                : (int)a->column - (int)b->column;
}

// In source order, and without the repeats that inlining makes.
static GArray *sorted_notes(const Design *design)
{
    GArray *notes = g_array_copy(design->loop_notes);
    g_array_sort(notes, by_position);
    for (unsigned i = notes->len; i-- > 1;) {
        const LoopNote *note = &g_array_index(notes, LoopNote, i);
        if (!by_position(note, note - 1) && note->unrolled == note[-1].unrolled &&
            note->ii == note[-1].ii && note->depth == note[-1].depth)
            g_array_remove_index(notes, i);
    }
    return notes;
}

static void write_row(GString *out, const LoopNote *note)
{
    g_autofree char *file = g_path_get_basename(note->pos.file ? note->pos.file : "");
    g_autofree char *place = g_strdup_printf("%s:%u", file, note->pos.line);
    g_string_append_printf(out, "  %-24s", place);
    if (note->ii)
        g_string_append_printf(out, " %4u %5u ", note->ii, note->depth);
    else
        g_string_append(out, "    -     - ");
    if (note->unrolled)
        g_string_append_printf(out, " unrolled, %" G_GUINT64_FORMAT " copies", note->trip_count);
    if (note->flattened)
        g_string_append_printf(out, " flattened with %u outer %s%s", note->flattened,
                               note->flattened == 1 ? "loop" : "loops", note->limit ? ";" : "");
    if (note->limit && note->ii)
        g_string_append_printf(out, " II %u: %s", note->ii, note->limit);
    else if (note->limit)
        g_string_append_printf(out, " not pipelined: %s", note->limit);
    g_string_truncate(out, strlen(g_strchomp(out->str)));
    g_string_append_c(out, '\n');
    if (note->advice && note->ii)
        g_string_append_printf(out, "%39sto improve it, %s\n", "", note->advice);
}

char *emit_report_text(const Design *design)
{
    g_autoptr(GArray) notes = sorted_notes(design);
    GString *out = g_string_new("");
    if (notes->len)
        g_string_append_printf(out, "  %-24s %4s %5s  %s\n", "loop", "II", "depth", "notes");
    for (unsigned i = 0; i < notes->len; i++)
        write_row(out, &g_array_index(notes, LoopNote, i));
    return g_string_free(out, false);
}

static json_t *count_or_null(uint64_t count)
{
    return count ? json_integer((json_int_t)count) : json_null();
}

static json_t *text_or_null(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *emit_report_json(const Design *design)
{
    g_autoptr(GArray) notes = sorted_notes(design);
    json_t *loops = json_array();
    for (unsigned i = 0; i < notes->len; i++) {
        const LoopNote *note = &g_array_index(notes, LoopNote, i);
        json_array_append_new(
            loops,
            json_pack("{so si so so so sb si so so}", "file", text_or_null(note->pos.file), "line",
                      (int)note->pos.line, "ii", count_or_null(note->ii), "depth",
                      count_or_null(note->depth), "trip_count", count_or_null(note->trip_count),
                      "unrolled", note->unrolled, "flattened", (int)note->flattened, "limit",
                      text_or_null(note->limit), "advice", text_or_null(note->advice)));
    }
    return json_pack("{so}", "loops", loops);
}
