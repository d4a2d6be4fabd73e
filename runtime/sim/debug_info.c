#include "debug_info.h"

#include "simulation.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// What is left to read. Reading past its end gives zeros.
typedef struct {
    const unsigned char *at;
    uint64_t size;
} Bytes;

typedef enum { ENTRIES, SHAPES, TEXTS, TEXT_OFFSETS, ADDRESSES, SECTION_COUNT } Section;

struct DebugInfo {
    DebugInfo *next;
    Simulation *sim;
    uintptr_t load_address;
    Bytes file, sections[SECTION_COUNT];
    DebugEntry *entries; // by offset
    size_t count, room;
};

// ---- Bytes ----

static Bytes from(Bytes bytes, uint64_t offset)
{
    return offset < bytes.size ? (Bytes){bytes.at + offset, bytes.size - offset} : (Bytes){0};
}

static Bytes take(Bytes *bytes, uint64_t size)
{
    Bytes taken = size <= bytes->size ? (Bytes){bytes->at, size} : (Bytes){0};
    *bytes = from(*bytes, size);
    return taken;
}

static uint64_t take_number(Bytes *bytes, unsigned size)
{
    uint64_t number = 0;
    Bytes taken = take(bytes, size);
    if (taken.size)
        memcpy(&number, taken.at, size < sizeof number ? size : sizeof number);
    return number;
}

static uint64_t take_leb128(Bytes *bytes, bool is_signed)
{
    uint64_t number = 0, byte = 0x80;
    unsigned shift = 0;
    for (; byte & 0x80; shift += 7) {
        byte = take_number(bytes, 1);
        number |= shift < 64 ? (byte & 0x7f) << shift : 0;
    }
    return is_signed && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
}

static const char *text_of(Bytes bytes)
{
    return bytes.size && memchr(bytes.at, 0, bytes.size) ? (const char *)bytes.at : "";
}

// ---- Attributes ----

enum {
    AT_LOCATION = 0x02,
    AT_NAME = 0x03,
    AT_BYTE_SIZE = 0x0b,
    AT_BIT_OFFSET = 0x0c,
    AT_BIT_SIZE = 0x0d,
    AT_CONSTANT_VALUE = 0x1c,
    AT_UPPER_BOUND = 0x2f,
    AT_ABSTRACT_ORIGIN = 0x31,
    AT_COUNT = 0x37,
    AT_MEMBER_LOCATION = 0x38,
    AT_ENCODING = 0x3e,
    AT_TYPE = 0x49,
    AT_DATA_BIT_OFFSET = 0x6b,
    AT_TEXT_OFFSETS_BASE = 0x72,
    AT_ADDRESSES_BASE = 0x73,
};
enum { OP_ADDRESS = 0x03, OP_PLUS_CONSTANT = 0x23, OP_ADDRESS_INDEX = 0xa1 };
enum { FORM_IMPLICIT = 0x21 };
enum { LEB128 = 32, SIGNED_LEB128, OFFSET }; // widths other than a number of bytes

typedef enum {
    UNKNOWN,
    UNUSED,
    CONSTANT,
    BLOCK,
    TEXT,
    TEXT_OFFSET,
    TEXT_INDEX,
    UNIT_REFERENCE,
    REFERENCE
} Meaning;

// Each form begins with a number of this width.
static const struct {
    uint8_t width, meaning;
} forms[] = {
    [0x01] = {8, UNUSED},
    [0x03] = {2, BLOCK},
    [0x04] = {4, BLOCK},
    [0x05] = {2, CONSTANT},
    [0x06] = {4, CONSTANT},
    [0x07] = {8, CONSTANT},
    [0x08] = {0, TEXT},
    [0x09] = {LEB128, BLOCK},
    [0x0a] = {1, BLOCK},
    [0x0b] = {1, CONSTANT},
    [0x0c] = {1, UNUSED},
    [0x0d] = {SIGNED_LEB128, CONSTANT},
    [0x0e] = {OFFSET, TEXT_OFFSET},
    [0x0f] = {LEB128, CONSTANT},
    [0x10] = {OFFSET, REFERENCE},
    [0x11] = {1, UNIT_REFERENCE},
    [0x12] = {2, UNIT_REFERENCE},
    [0x13] = {4, UNIT_REFERENCE},
    [0x14] = {8, UNIT_REFERENCE},
    [0x15] = {LEB128, UNIT_REFERENCE},
    [0x17] = {OFFSET, CONSTANT},
    [0x18] = {LEB128, BLOCK},
    [0x19] = {0, UNUSED},
    [0x1a] = {LEB128, TEXT_INDEX},
    [0x1b] = {LEB128, UNUSED},
    [0x1e] = {16, UNUSED},
    [0x1f] = {OFFSET, UNUSED},
    [0x20] = {8, UNUSED},
    [FORM_IMPLICIT] = {SIGNED_LEB128, CONSTANT},
    [0x22] = {LEB128, UNUSED},
    [0x23] = {LEB128, UNUSED},
    [0x25] = {1, TEXT_INDEX},
    [0x26] = {2, TEXT_INDEX},
    [0x27] = {3, TEXT_INDEX},
    [0x28] = {4, TEXT_INDEX},
    [0x29] = {1, UNUSED},
    [0x2a] = {2, UNUSED},
    [0x2b] = {3, UNUSED},
    [0x2c] = {4, UNUSED},
};

typedef struct {
    const DebugInfo *info;
    Bytes rest;
    uint64_t offset, text_offsets_base, addresses_base;
    unsigned offset_size;
    Bytes *shapes; // DWARF's abbreviations, by their code
    size_t shape_count;
} Unit;

typedef struct {
    Meaning meaning;
    uint64_t number;
    Bytes bytes; // of a block, or from a text on
} Value;

static uint64_t table_item(const Unit *unit, Section table, uint64_t offset, unsigned size)
{
    Bytes item = from(unit->info->sections[table], offset);
    return take_number(&item, size);
}

static Value take_value(Unit *unit, uint64_t form, Bytes *shape)
{
    if (form >= sizeof forms / sizeof *forms)
        return (Value){.meaning = UNKNOWN};
    Bytes *source = form == FORM_IMPLICIT ? shape : &unit->rest;
    unsigned width = forms[form].width == OFFSET ? unit->offset_size : forms[form].width;
    Value value = {.meaning = forms[form].meaning,
                   .number = width >= LEB128 ? take_leb128(source, width == SIGNED_LEB128)
                                             : take_number(source, width)};
    if (value.meaning == TEXT_INDEX)
        value.number = table_item(unit, TEXT_OFFSETS,
                                  unit->text_offsets_base + value.number * unit->offset_size,
                                  unit->offset_size);
    switch (value.meaning) {
    case BLOCK: value.bytes = take(source, value.number); break;
    case TEXT: value.bytes = take(source, strlen(text_of(*source)) + 1); break;
    case TEXT_INDEX:
    case TEXT_OFFSET: value.bytes = from(unit->info->sections[TEXTS], value.number); break;
    case UNIT_REFERENCE: value.number += unit->offset; break;
    default: break;
    }
    return value;
}

// The address or offset that an expression of one operation gives, or 0.
static uint64_t evaluate(const Unit *unit, Bytes expression)
{
    uint64_t operation = take_number(&expression, 1), result = 0;
    if (operation == OP_ADDRESS)
        result = take_number(&expression, sizeof(void *));
    else if (operation == OP_PLUS_CONSTANT)
        result = take_leb128(&expression, false);
    else if (operation == OP_ADDRESS_INDEX)
        result = table_item(unit, ADDRESSES,
                            unit->addresses_base + take_leb128(&expression, false) * sizeof(void *),
                            sizeof(void *));
    return expression.size ? 0 : result;
}

// False if the unit cannot be read any further.
static bool take_attributes(Unit *unit, Bytes shape, DebugEntry *entry)
{
    bool counts_from_top = false; // as bit-fields did before DWARF 5
    for (uint64_t attribute; (attribute = take_leb128(&shape, false));) {
        uint64_t form = take_leb128(&shape, false);
        Value value = take_value(unit, form, &shape);
        if (value.meaning == UNKNOWN)
            return false;
        uint64_t constant = value.meaning == CONSTANT ? value.number : 0;
        uint64_t place = value.meaning == BLOCK ? evaluate(unit, value.bytes) : 0;
        switch (attribute) {
        case AT_NAME: entry->name = text_of(value.bytes); break;
        case AT_TYPE:
        case AT_ABSTRACT_ORIGIN: entry->type = value.meaning == UNUSED ? 0 : value.number; break;
        case AT_BYTE_SIZE:
        case AT_COUNT: entry->size = constant; break;
        case AT_UPPER_BOUND: entry->size = constant + (value.meaning == CONSTANT); break;
        case AT_LOCATION: entry->place = place; break;
        case AT_MEMBER_LOCATION: entry->place += 8 * (constant + place); break;
        case AT_DATA_BIT_OFFSET: entry->place += constant; break;
        case AT_BIT_OFFSET:
            entry->place -= constant;
            counts_from_top = true;
            break;
        case AT_BIT_SIZE: entry->bits = (unsigned)constant; break;
        case AT_CONSTANT_VALUE: entry->value = (int64_t)constant; break;
        case AT_ENCODING: entry->encoding = (unsigned)constant; break;
        case AT_TEXT_OFFSETS_BASE: unit->text_offsets_base = constant; break;
        case AT_ADDRESSES_BASE: unit->addresses_base = constant; break;
        default: break;
        }
    }
    if (counts_from_top)
        entry->place += 8 * entry->size - entry->bits;
    return true;
}

// ---- Units ----

// Compilers number them from 1. Gives how many there are, and lists them unless `shapes` is NULL.
static size_t list_shapes(Bytes table, Bytes *shapes)
{
    size_t count = 0;
    for (; take_leb128(&table, false) == count + 1; count++) {
        if (shapes)
            shapes[count] = table;
        take_leb128(&table, false); // the tag
        take(&table, 1);            // whether it has children
        while (take_leb128(&table, false))
            if (take_leb128(&table, false) == FORM_IMPLICIT)
                take_leb128(&table, true);
        take(&table, 1);
    }
    return count;
}

// Reads up to the first entry. A unit that is not wholly in this file is left with none.
static Unit take_unit(const DebugInfo *info, Bytes *section)
{
    enum { COMPILATION_UNIT = 1 };
    Unit unit = {.info = info, .offset = section->at - info->sections[ENTRIES].at};
    uint64_t length = take_number(section, 4);
    unit.offset_size = length == UINT32_MAX ? 8 : 4;
    unit.rest = take(section, length == UINT32_MAX ? take_number(section, 8) : length);
    uint64_t version = take_number(&unit.rest, 2);
    if (version > 5 || (version == 5 && take_number(&unit.rest, 1) != COMPILATION_UNIT))
        return (Unit){0};
    take(&unit.rest, version == 5); // the size of an address comes before the table or after it
    Bytes table = from(info->sections[SHAPES], take_number(&unit.rest, unit.offset_size));
    take(&unit.rest, version < 5);
    unit.shapes = sim_alloc(info->sim, list_shapes(table, NULL) * sizeof *unit.shapes);
    unit.shape_count = unit.shapes ? list_shapes(table, unit.shapes) : 0;
    return unit;
}

static bool add_entry(DebugInfo *info, DebugEntry entry)
{
    if (info->count == info->room) {
        size_t room = 2 * info->room + 1024;
        DebugEntry *entries =
            sim__enlarge(info->sim, info->entries, info->count * sizeof entry, room * sizeof entry);
        if (!entries)
            return false;
        info->entries = entries;
        info->room = room;
    }
    info->entries[info->count++] = entry;
    return true;
}

// False if some of it cannot be read.
static bool add_entries(DebugInfo *info, Unit *unit)
{
    for (unsigned depth = 0; unit->rest.size;) {
        DebugEntry entry = {
            .offset = unit->rest.at - info->sections[ENTRIES].at, .depth = depth, .name = ""};
        uint64_t code = take_leb128(&unit->rest, false);
        if (code == 0) {
            depth--;
            continue;
        }
        if (code > unit->shape_count)
            return false;
        Bytes shape = unit->shapes[code - 1];
        entry.tag = take_leb128(&shape, false);
        depth += take_number(&shape, 1);
        if (!take_attributes(unit, shape, &entry) || !add_entry(info, entry))
            return false;
    }
    return true;
}

// A unit counts whole or not at all, so that no struct is taken to have fewer fields.
static void add_units(DebugInfo *info)
{
    for (Bytes section = info->sections[ENTRIES]; section.size;) {
        Unit unit = take_unit(info, &section);
        size_t before = info->count;
        if (!add_entries(info, &unit))
            info->count = before;
        sim_dealloc(unit.shapes);
    }
}

// ---- Files ----

static ElfW(Shdr) section_header(Bytes file, const ElfW(Ehdr) * header, size_t number)
{
    ElfW(Shdr) section = {0};
    Bytes bytes = from(file, header->e_shoff + number * sizeof section);
    if (bytes.size >= sizeof section)
        memcpy(&section, bytes.at, sizeof section);
    return section;
}

static void find_sections(DebugInfo *info)
{
    static const char *const names[SECTION_COUNT] = {".debug_info", ".debug_abbrev", ".debug_str",
                                                     ".debug_str_offsets", ".debug_addr"};
    const ElfW(Ehdr) *header = (const void *)info->file.at;
    Bytes texts =
        from(info->file, section_header(info->file, header, header->e_shstrndx).sh_offset);
    for (size_t i = 0; i < header->e_shnum; i++) {
        ElfW(Shdr) section = section_header(info->file, header, i);
        Bytes contents = from(info->file, section.sh_offset);
        for (Section which = 0; which < SECTION_COUNT; which++) {
            if (strcmp(text_of(from(texts, section.sh_name)), names[which]) != 0)
                continue;
            if (section.sh_flags & SHF_COMPRESSED) {
                info->sections[ENTRIES] = (Bytes){0};
                return;
            }
            info->sections[which] = take(&contents, section.sh_size);
        }
    }
}

static void read_file(DebugInfo *info, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    struct stat status;
    void *bytes = fstat(file, &status) == 0
                      ? mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
    close(file);
    if (bytes == MAP_FAILED)
        return;
    info->file = (Bytes){bytes, status.st_size};
    find_sections(info);
    add_units(info);
}

typedef struct {
    uintptr_t address, load_address;
    const char *path;
} Module;

static int find_module(struct dl_phdr_info *loaded, size_t size, void *result)
{
    (void)size;
    Module *module = result;
    module->load_address = loaded->dlpi_addr;
    module->path = *loaded->dlpi_name ? loaded->dlpi_name : "/proc/self/exe";
    for (const ElfW(Phdr) *segment = loaded->dlpi_phdr;
         segment < loaded->dlpi_phdr + loaded->dlpi_phnum; segment++)
        if (module->address - loaded->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return 1;
    return 0;
}

const DebugInfo *sim__debug_info_of(Simulation *sim, DebugInfo **opened, const void *address)
{
    Module module = {.address = (uintptr_t)address};
    if (!dl_iterate_phdr(find_module, &module))
        return NULL;
    for (const DebugInfo *info = *opened; info; info = info->next)
        if (info->load_address == module.load_address)
            return info;
    DebugInfo *info = sim_alloc(sim, sizeof *info);
    if (!info)
        return NULL;
    *info = (DebugInfo){.next = *opened, .sim = sim, .load_address = module.load_address};
    read_file(info, module.path);
    return *opened = info;
}

void sim__debug_info_free(DebugInfo *opened)
{
    for (DebugInfo *next; opened; opened = next) {
        next = opened->next;
        if (opened->file.size)
            munmap((void *)opened->file.at, opened->file.size);
        sim_dealloc(opened->entries);
        sim_dealloc(opened);
    }
}

// ---- Looking up ----

const DebugEntry *sim__debug_variable_at(const DebugInfo *info, const void *address)
{
    for (size_t i = 0; i < info->count; i++)
        if (info->entries[i].tag == TAG_VARIABLE &&
            info->entries[i].place == (uintptr_t)address - info->load_address)
            return &info->entries[i];
    return NULL;
}

static int by_offset(const void *a, const void *b)
{
    uint64_t left = ((const DebugEntry *)a)->offset, right = ((const DebugEntry *)b)->offset;
    return (left > right) - (left < right);
}

// After link-time optimisation, a variable has its type from another entry of itself.
static bool only_passes_on(DebugTag tag)
{
    return tag == TAG_TYPEDEF || tag == TAG_CONST || tag == TAG_VOLATILE || tag == TAG_RESTRICT ||
           tag == TAG_ATOMIC || tag == TAG_VARIABLE;
}

const DebugEntry *sim__debug_type_of(const DebugInfo *info, const DebugEntry *entry)
{
    do
        entry = bsearch(&(DebugEntry){.offset = entry->type}, info->entries, info->count,
                        sizeof *entry, by_offset);
    while (entry && only_passes_on(entry->tag));
    return entry;
}

const DebugEntry *sim__debug_child(const DebugInfo *info, const DebugEntry *parent,
                                   const DebugEntry *after, DebugTag tag)
{
    for (after++; after < info->entries + info->count && after->depth > parent->depth; after++)
        if (after->depth == parent->depth + 1 && after->tag == tag)
            return after;
    return NULL;
}
