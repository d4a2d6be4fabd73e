// A user's memory is saved as bytes, which mean the same only to the same fields. So they are
// restored only into the same layout or, where that is not known, into the same program.
#include "archive.h"

#include <string.h>

// The linker's, for the section of <hwkit/sim_type.h>.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern const SimStoreUse __start_sim_store_uses[] __attribute__((weak)),
    __stop_sim_store_uses[] __attribute__((weak));

typedef struct {
    const char *bytes;
    size_t size;
} Text;

static Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static bool text_is(Text text, const char *string)
{
    return text.size == strlen(string) && memcmp(text.bytes, string, text.size) == 0;
}

// Saves `own`, or gives what was saved.
static Text archive_text(SimArchive *archive, const char *name, const char *own)
{
    const void *bytes = own;
    size_t size = strlen(own);
    sim_archive_view(archive, name, &bytes, &size);
    return (Text){bytes, size};
}

static int line_length(Text text, size_t first)
{
    enum { MOST_SHOWN = 200 };
    int length = 0;
    while (first + length < text.size && text.bytes[first + length] != '\n' && length < MOST_SHOWN)
        length++;
    return length;
}

static void refuse_difference(SimArchive *archive, const char *name, Text saved, Text own)
{
    size_t line = 0;
    for (size_t i = 0; i < saved.size && i < own.size && saved.bytes[i] == own.bytes[i]; i++)
        line = own.bytes[i] == '\n' ? i + 1 : line;
    sim_archive_refuse(archive, "the type of '%s' has changed: it has '%.*s' there and '%.*s' here",
                       name, line_length(saved, line), saved.bytes + line, line_length(own, line),
                       own.bytes + line);
}

// Without debug information an enum is known only as a number, which is the first of its lines.
static bool is_first_line_of(Text line, Text text)
{
    const char *end = memchr(text.bytes, '\n', text.size);
    return end && line.size == (size_t)(end + 1 - text.bytes) &&
           memcmp(line.bytes, text.bytes, line.size) == 0;
}

static bool is_same_type(Text saved, const char *own)
{
    return text_is(saved, own) || is_first_line_of(saved, text_of(own)) ||
           is_first_line_of(text_of(own), saved);
}

static void compare(SimArchive *archive, const char *name, Text saved, const char *own)
{
    if (saved.size && *own && !is_same_type(saved, own))
        refuse_difference(archive, name, saved, text_of(own));
    else if ((!saved.size || !*own) && !archive->is_same_program)
        sim_archive_refuse(archive,
                           "another program saved '%s', and its type may have changed: %s program "
                           "does not describe it\n"
                           "  hint: compile both with -g, do not strip them, and pass no void *",
                           name, saved.size ? "this" : "that");
}

const TypeLayout *sim__archive_layout(SimArchive *archive, const char *name, const SimType *type,
                                      size_t skipped)
{
    const TypeLayout *layout = sim__layout_of(archive->sim, &archive->layouts, type, skipped);
    char *field = sim_format(archive->sim, "%s: type", name);
    if (layout && field && sim_archive_has(archive, name)) {
        Text saved = sim_archive_has(archive, field) ? archive_text(archive, field, layout->text)
                                                     : text_of("");
        if (sim_archive_loading(archive))
            compare(archive, name, saved, layout->text);
    }
    sim_dealloc(field);
    return layout;
}

void sim_archive_type(SimArchive *archive, const char *name, const SimType *type)
{
    const TypeLayout *layout = sim__archive_layout(archive, name, type, 0);
    if (layout && layout->has_pointers)
        sim_archive_refuse(archive, "'%s' holds a pointer, so it needs sim_archive_struct", name);
}

// ---- Stores ----

static const char *layout_of_use(SimArchive *archive, const SimStoreUse *use)
{
    const TypeLayout *layout = sim__layout_of(archive->sim, &archive->layouts, use->type, 0);
    return layout ? layout->text : "";
}

// This program's use of a store that comes nearest to a saved one. One of the same spelling is
// taken for the same store.
static const SimStoreUse *nearest_use(SimArchive *archive, Text store, Text type)
{
    const SimStoreUse *nearest = NULL;
    int best = -1;
    for (const SimStoreUse *use = __start_sim_store_uses; use != __stop_sim_store_uses; use++) {
        int likeness =
            2 * text_is(store, use->store) + is_same_type(type, layout_of_use(archive, use));
        if (likeness > best) {
            best = likeness;
            nearest = use;
        }
    }
    return nearest;
}

void sim__archive_item_types(SimArchive *archive)
{
    bool is_loading = sim_archive_loading(archive);
    const SimStoreUse *use = __start_sim_store_uses;
    if (!sim_archive_group(archive, "item_types"))
        return;
    if (is_loading && (use == __stop_sim_store_uses || !sim_archive_has(archive, "use")))
        compare(archive, "an item of a store", text_of(""), "");
    while (sim_archive_enter(archive, "use", use != __stop_sim_store_uses)) {
        Text store = archive_text(archive, "store", is_loading ? "" : use->store);
        Text type = archive_text(archive, "type", is_loading ? "" : layout_of_use(archive, use++));
        sim_archive_leave(archive);
        const SimStoreUse *own = is_loading ? nearest_use(archive, store, type) : NULL;
        if (own)
            compare(archive, own->store, type, layout_of_use(archive, own));
    }
    sim_archive_leave(archive);
}
