// Saves a user's memory without restoring a stale address. A word counts as a pointer if something
// is mapped where it points, and either its type says so, or it is aligned and lies far above the
// numbers that data usually holds. All addresses do in a position-independent program.
#include "archive.h"
#include "simulation.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

extern char __executable_start, end; // NOLINT(bugprone-reserved-identifier): the linker's

static const uint64_t HIGH_ADDRESS = UINT64_C(1) << 40, ADDRESS_LIMIT = UINT64_C(1) << 48;

typedef enum { POINTS_WITHIN, POINTS_INTO_PROGRAM, POINTS_ELSEWHERE } Target;

typedef struct {
    uint64_t offset; // of the pointer
    uint64_t target; // a Target
    uint64_t distance;
} Pointer;

// The words of some memory that may have been pointers when the run began.
struct FirstPointers {
    struct FirstPointers *next;
    const void *memory;
    size_t count;
    struct {
        uint64_t offset, value;
    } words[];
};

// ---- The program ----

static int find_build_id(struct dl_phdr_info *program, size_t size, void *result)
{
    (void)size;
    for (const ElfW(Phdr) *segment = program->dlpi_phdr;
         segment < program->dlpi_phdr + program->dlpi_phnum; segment++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
        const char *at = (const char *)(program->dlpi_addr + segment->p_vaddr);
        for (const char *stop = at + segment->p_memsz; segment->p_type == PT_NOTE && at < stop;) {
            const ElfW(Nhdr) *note = (const void *)at;
            if (note->n_type == NT_GNU_BUILD_ID)
                *(const ElfW(Nhdr) **)result = note;
            at += sizeof *note + (note->n_namesz + 3) / 4 * 4 + (note->n_descsz + 3) / 4 * 4;
        }
    }
    return 1; // the first object is the program
}

void sim__archive_image(SimArchive *archive)
{
    const ElfW(Nhdr) *note = NULL;
    dl_iterate_phdr(find_build_id, (void *)&note);
    const void *own = note ? (const void *)(note + 1) : "", *saved = own;
    size_t own_size = note ? note->n_namesz + note->n_descsz : 0, size = own_size;
    sim_archive_view(archive, "program", &saved, &size);
    archive->is_same_program = note && size == own_size && memcmp(saved, own, size) == 0;
}

// ---- Pointers ----

static uint64_t word_at(const unsigned char *bytes, size_t offset)
{
    uint64_t word;
    memcpy(&word, bytes + offset, sizeof word);
    return word;
}

static bool is_in_range(uint64_t word)
{
    return (word >= HIGH_ADDRESS || word >= (uintptr_t)&__executable_start) && word < ADDRESS_LIMIT;
}

static size_t first_aligned(const void *bytes)
{
    return -(uintptr_t)bytes % sizeof(void *);
}

void sim__note_first_pointers(Simulation *sim, const void *bytes, size_t size)
{
    size_t count = 0;
    for (size_t at = first_aligned(bytes); at + sizeof(void *) <= size; at += sizeof(void *))
        count += is_in_range(word_at(bytes, at));
    struct FirstPointers *first =
        count ? sim_alloc(sim, sizeof *first + count * sizeof *first->words) : NULL;
    if (!first)
        return;
    first->memory = bytes;
    first->next = sim->checkpoints.first_pointers;
    sim->checkpoints.first_pointers = first;
    for (size_t at = first_aligned(bytes); first->count < count; at += sizeof(void *)) {
        first->words[first->count].offset = at;
        first->words[first->count].value = word_at(bytes, at);
        first->count += is_in_range(word_at(bytes, at));
    }
}

static bool has_moved(const Simulation *sim, const unsigned char *bytes, size_t offset)
{
    if (first_aligned(bytes + offset) != 0) // nothing was noted of it
        return true;
    const struct FirstPointers *first = sim->checkpoints.first_pointers;
    while (first && first->memory != bytes)
        first = first->next;
    for (size_t i = 0; first && i < first->count; i++)
        if (first->words[i].offset == offset)
            return first->words[i].value != word_at(bytes, offset);
    return false;
}

static bool is_address(uint64_t word)
{
    unsigned char resident;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): only the kernel looks there
    return is_in_range(word) && mincore((void *)(word & -getauxval(AT_PAGESZ)), 1, &resident) == 0;
}

static Pointer describe(const unsigned char *bytes, size_t size, size_t offset)
{
    uint64_t word = word_at(bytes, offset), program = (uintptr_t)&__executable_start;
    if (word - (uintptr_t)bytes <= size)
        return (Pointer){offset, POINTS_WITHIN, word - (uintptr_t)bytes};
    if (word >= program && word <= (uintptr_t)&end)
        return (Pointer){offset, POINTS_INTO_PROGRAM, word - program};
    return (Pointer){offset, POINTS_ELSEWHERE, 0};
}

static bool is_pointer(SimArchive *archive, const TypeLayout *layout, const unsigned char *bytes,
                       size_t offset)
{
    uint64_t word = word_at(bytes, offset);
    if (!is_in_range(word))
        return false;
    bool is_aligned = first_aligned(bytes + offset) == 0;
    if ((is_aligned && word >= HIGH_ADDRESS) ||
        (layout && sim__layout_has_pointer_at(layout, offset)))
        return is_address(word);
    if (is_aligned && !(layout && *layout->text) && is_address(word))
        sim_archive_refuse(archive,
                           "byte %zu may hold a pointer or a number\n"
                           "  hint: build a position-independent program, with -fpie -pie",
                           offset);
    return false;
}

static void save(SimArchive *archive, unsigned char *bytes, size_t size, const TypeLayout *layout)
{
    sim_archive_bytes(archive, "bytes", bytes, size);
    for (size_t offset = 0; offset + sizeof(void *) <= size; offset++) {
        if (!is_pointer(archive, layout, bytes, offset))
            continue;
        Pointer pointer = describe(bytes, size, offset);
        SIM_ARCHIVE_AS(
            archive, has_moved(archive->sim, bytes, offset) ? "moved_pointer" : "pointer", pointer);
    }
}

// What the pointer is to be in this program, or 0. This program's own value for it will do only if
// the saved one never moved.
static uint64_t relocate(const SimArchive *archive, const Pointer *pointer, bool moved,
                         const unsigned char *bytes, size_t size)
{
    uint64_t program = (uintptr_t)&__executable_start, own = word_at(bytes, pointer->offset);
    if (pointer->target == POINTS_WITHIN && pointer->distance <= size)
        return (uintptr_t)bytes + pointer->distance;
    if (pointer->target == POINTS_INTO_PROGRAM && archive->is_same_program &&
        pointer->distance <= (uintptr_t)&end - program)
        return program + pointer->distance;
    return !moved && is_address(own) ? own : 0;
}

static void load(SimArchive *archive, unsigned char *bytes, size_t size)
{
    unsigned char *loaded = sim_alloc(archive->sim, size);
    if (!loaded)
        return;
    sim_archive_bytes(archive, "bytes", loaded, size);
    sim__note_first_pointers(archive->sim, bytes, size);
    for (bool moved; (moved = sim_archive_has(archive, "moved_pointer")) ||
                     sim_archive_has(archive, "pointer");) {
        Pointer pointer = {0};
        SIM_ARCHIVE_AS(archive, moved ? "moved_pointer" : "pointer", pointer);
        bool fits = size >= sizeof(void *) && pointer.offset <= size - sizeof(void *);
        uint64_t address = fits ? relocate(archive, &pointer, moved, bytes, size) : 0;
        if (address)
            memcpy(loaded + pointer.offset, &address, sizeof address);
        else
            sim_archive_refuse(
                archive,
                "byte %zu holds a pointer to something that was not saved\n"
                "  hint: keep an index instead; one that never moves may be set before restoring",
                (size_t)pointer.offset);
    }
    if (!sim_archive_failed(archive) && size)
        memcpy(bytes, loaded, size);
    sim_dealloc(loaded);
}

void sim__archive_memory(SimArchive *archive, const char *name, void *bytes, size_t size,
                         const TypeLayout *layout)
{
    if (!sim_archive_group(archive, name))
        return;
    if (sim_archive_loading(archive))
        load(archive, bytes, size);
    else
        save(archive, bytes, size, layout);
    sim_archive_leave(archive);
}

void sim_archive_struct_as(SimArchive *archive, const char *name, void *bytes, size_t size,
                           const SimType *type)
{
    sim__archive_memory(archive, name, bytes, size, sim__archive_layout(archive, name, type, 0));
}
