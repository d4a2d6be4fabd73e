#include "type_layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOR_EACH_TAGGED(child, info, parent, tag) \
    for (const DebugEntry *child = (parent);      \
         ((child) = sim__debug_child(info, parent, child, tag));)

static bool is_record(const DebugEntry *type)
{
    return type->tag == TAG_STRUCT || type->tag == TAG_UNION;
}

static uint64_t size_of(const DebugEntry *element)
{
    return element->tag == TAG_POINTER ? sizeof(void *) : element->size;
}

// The innermost element of an array, or the type itself. `*count` is how many of it there are.
static const DebugEntry *element_of(const DebugInfo *info, const DebugEntry *type, uint64_t *count)
{
    for (*count = 1; type && type->tag == TAG_ARRAY; type = sim__debug_type_of(info, type))
        FOR_EACH_TAGGED (dimension, info, type, TAG_DIMENSION)
            *count *= dimension->size;
    return type;
}

// ---- The text ----

typedef struct {
    TypeLayout *layout;
    FILE *out;
    bool is_whole; // every type was found
} Listing;

// The way from the whole to a field, innermost step first.
typedef struct Path {
    const struct Path *outer;
    const char *name;
    bool is_array;
} Path;

static void print_path(FILE *out, const Path *path)
{
    if (path->outer) {
        print_path(out, path->outer);
        fputs(path->outer->is_array ? "[]." : ".", out);
    }
    fputs(path->name, out);
}

static void print_element(Listing *listing, const DebugEntry *element)
{
    static const char *const encodings[] = {
        [2] = "bool", [3] = "complex", [4] = "float", [5] = "int",
        [6] = "int",  [7] = "uint",    [8] = "uint"};
    const char *encoding = element->encoding < sizeof encodings / sizeof *encodings
                               ? encodings[element->encoding]
                               : NULL;
    listing->layout->has_pointers |= element->tag == TAG_POINTER;
    if (element->tag == TAG_POINTER)
        fputs("pointer", listing->out);
    else if (is_record(element))
        fprintf(listing->out, "%" PRIu64 " bytes", element->size);
    else if (element->tag == TAG_ENUM)
        fprintf(listing->out, "enum%" PRIu64, 8 * element->size);
    else
        fprintf(listing->out, "%s%" PRIu64, encoding ? encoding : "number", 8 * element->size);
}

static void print_dimensions(const Listing *listing, const DebugEntry *type)
{
    const DebugInfo *info = listing->layout->info;
    for (; type->tag == TAG_ARRAY; type = sim__debug_type_of(info, type))
        FOR_EACH_TAGGED (dimension, info, type, TAG_DIMENSION)
            fprintf(listing->out, "[%" PRIu64 "]", dimension->size);
}

// Lists nothing for a type that is no enum. `path` is NULL for the whole.
static void list_constants(const Listing *listing, const DebugEntry *element, const Path *path)
{
    FOR_EACH_TAGGED (constant, listing->layout->info, element, TAG_ENUMERATOR) {
        if (path) {
            print_path(listing->out, path);
            fputs(": ", listing->out);
        }
        fprintf(listing->out, "%s = %" PRId64 "\n", constant->name, constant->value);
    }
}

static void list_fields(Listing *listing, const DebugEntry *record, uint64_t first_bit,
                        const Path *outer)
{
    const DebugInfo *info = listing->layout->info;
    uint64_t skipped_bits = 8 * listing->layout->skipped, count;
    FOR_EACH_TAGGED (member, info, record, TAG_MEMBER) {
        const DebugEntry *type = sim__debug_type_of(info, member);
        const DebugEntry *element = element_of(info, type, &count);
        uint64_t bit = first_bit + member->place;
        listing->is_whole &= element != NULL;
        // Compilers differ on whether an unnamed bit-field is a member.
        if (!element || bit < skipped_bits || (!*member->name && !is_record(element)))
            continue;
        Path path = {outer, member->name, type != element};
        print_path(listing->out, &path);
        fputs(": ", listing->out);
        print_element(listing, element);
        print_dimensions(listing, type);
        if (member->bits && (member->bits != 8 * element->size || bit % 8))
            fprintf(listing->out, " of %u bits at bit %" PRIu64 "\n", member->bits,
                    bit - skipped_bits);
        else
            fprintf(listing->out, " at byte %" PRIu64 "\n", (bit - skipped_bits) / 8);
        list_constants(listing, element, &path);
        if (is_record(element))
            list_fields(listing, element, bit, &path);
    }
}

static const DebugEntry *find_element(const DebugInfo *info, const SimType *type)
{
    const DebugEntry *probe = info ? sim__debug_variable_at(info, type->probe) : NULL;
    const DebugEntry *pointer = probe ? sim__debug_type_of(info, probe) : NULL;
    return pointer ? element_of(info, sim__debug_type_of(info, pointer), &(uint64_t){0}) : NULL;
}

// False if it is not known.
static bool list_type(Simulation *sim, TypeLayouts *layouts, TypeLayout *layout, FILE *out)
{
    const char *number = layout->type->number;
    layout->info = sim__debug_info_of(sim, &layouts->opened, layout->type->probe);
    const DebugEntry *element = layout->entry = find_element(layout->info, layout->type);
    // A struct that is only declared here has no size.
    if (!number && (!element || !size_of(element)))
        return false;
    Listing listing = {layout, out, true};
    if (number) {
        fprintf(out, "%s\n", number);
    } else if (is_record(element)) {
        list_fields(&listing, element, 0, NULL);
        fprintf(out, "%" PRIu64 " bytes in all\n", element->size - layout->skipped);
    } else {
        print_element(&listing, element);
        fputc('\n', out);
    }
    if (element) // C takes an enum for a number too
        list_constants(&listing, element, NULL);
    return listing.is_whole;
}

const TypeLayout *sim__layout_of(Simulation *sim, TypeLayouts *layouts, const SimType *type,
                                 size_t skipped)
{
    for (const TypeLayout *layout = layouts->first; layout; layout = layout->next)
        if (layout->type == type)
            return layout;
    TypeLayout *layout = sim_alloc(sim, sizeof *layout);
    if (!layout)
        return NULL;
    *layout = (TypeLayout){.next = layouts->first, .type = type, .skipped = skipped};
    size_t length;
    FILE *out = open_memstream(&layout->text, &length);
    bool is_known = out && list_type(sim, layouts, layout, out);
    if (!out || fclose(out) != 0) {
        sim_fail(sim, "out of memory");
        return NULL;
    }
    if (!is_known) {
        *layout->text = '\0';
        layout->has_pointers = false;
    }
    return layouts->first = layout;
}

void sim__layouts_free(TypeLayouts *layouts)
{
    for (TypeLayout *layout = layouts->first, *next; layout; layout = next) {
        next = layout->next;
        free(layout->text);
        sim_dealloc(layout);
    }
    sim__debug_info_free(layouts->opened);
}

// ---- Pointers ----

static bool has_pointer_at(const DebugInfo *info, const DebugEntry *element, uint64_t offset)
{
    offset %= size_of(element);
    if (!is_record(element))
        return element->tag == TAG_POINTER && offset == 0;
    FOR_EACH_TAGGED (member, info, element, TAG_MEMBER) {
        uint64_t count, within = offset - member->place / 8;
        const DebugEntry *inner = element_of(info, sim__debug_type_of(info, member), &count);
        if (within < count * size_of(inner) && has_pointer_at(info, inner, within))
            return true;
    }
    return false;
}

bool sim__layout_has_pointer_at(const TypeLayout *layout, uint64_t offset)
{
    return layout->has_pointers &&
           has_pointer_at(layout->info, layout->entry, layout->skipped + offset);
}
