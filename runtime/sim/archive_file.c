// The bytes of a checkpoint. Reading trusts none of them: the whole file is checked and indexed
// before anything is loaded from it.
#include "archive.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie");

static const char MAGIC[8] = {'H', 'W', 'K', 'I', 'T', 'C', 'K', 'P'};

typedef struct {
    char magic[sizeof MAGIC];
    uint32_t version;
    uint32_t checksum; // of all that follows the header
    uint64_t length;   // of the whole file
} Header;

// ---- The checksum: CRC-32 as in zlib, eight bytes at a time ----

static void crc_start(Crc32 *crc)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t value = byte;
        for (unsigned bit = 1; bit <= 64; bit++) {
            value = value >> 1 ^ (value & 1 ? 0xedb88320 : 0);
            if (bit % 8 == 0)
                crc->table[bit / 8 - 1][byte] = value;
        }
    }
    crc->value = 0;
}

static uint32_t crc_add(Crc32 *crc, const unsigned char *bytes, size_t size)
{
    uint32_t value = ~crc->value;
    for (; size >= 8; bytes += 8, size -= 8) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        word ^= value;
        value = 0;
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++)
            value ^= crc->table[7 - i][word >> 8 * i & 0xff];
    }
    for (; size > 0; bytes++, size--)
        value = value >> 8 ^ crc->table[0][(value ^ *bytes) & 0xff];
    return crc->value = ~value;
}

static Header header_for(uint32_t checksum, uint64_t length)
{
    Header header = {.version = ARCHIVE_VERSION, .checksum = checksum, .length = length};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    return header;
}

void sim__archive_seal(unsigned char *file, size_t size)
{
    if (size < sizeof(Header))
        return;
    Crc32 crc;
    crc_start(&crc);
    Header header = header_for(crc_add(&crc, file + sizeof header, size - sizeof header), size);
    memcpy(file, &header, sizeof header);
}

static SimArchive *archive_new(Simulation *sim, const char *path)
{
    SimArchive *archive = sim_alloc(sim, sizeof *archive + strlen(path) + 1);
    if (!archive)
        return NULL;
    archive->sim = sim;
    archive->path = memcpy(archive + 1, path, strlen(path) + 1);
    crc_start(&archive->crc);
    return archive;
}

void sim__archive_free(SimArchive *archive)
{
    if (!archive)
        return;
    sim__layouts_free(&archive->layouts);
    sim_dealloc(archive->file);
    sim_dealloc(archive->records);
    sim_dealloc(archive);
}

// ---- Writing ----

SimArchive *sim__archive_create(Simulation *sim, const char *path, FILE *out)
{
    SimArchive *archive = archive_new(sim, path);
    if (!archive)
        return NULL;
    archive->out = out;
    archive->length = sizeof(Header);
    fwrite(&(Header){0}, sizeof(Header), 1, out);
    return archive;
}

static void append(SimArchive *archive, const void *bytes, size_t size)
{
    if (!size || archive->failed)
        return;
    crc_add(&archive->crc, bytes, size);
    archive->length += size;
    if (fwrite(bytes, 1, size, archive->out) != size)
        sim_archive_refuse(archive, "%s", strerror(errno));
}

void sim__archive_put(SimArchive *archive, RecordKind kind, const char *name, const void *bytes,
                      size_t size)
{
    append(archive, &(uint8_t){kind}, 1);
    if (kind != RECORD_END)
        append(archive, name, strlen(name) + 1);
    if (kind == RECORD_FIELD)
        append(archive, &(uint64_t){size}, sizeof(uint64_t));
    append(archive, bytes, size);
}

void sim__archive_finish(SimArchive *archive)
{
    Header header = header_for(archive->crc.value, archive->length);
    if (fseek(archive->out, 0, SEEK_SET) != 0 ||
        fwrite(&header, sizeof header, 1, archive->out) != 1)
        sim_archive_refuse(archive, "%s", strerror(errno));
}

// ---- Reading ----

static bool check_header(SimArchive *archive, const Header *header, uint64_t size)
{
    if (memcmp(header->magic, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0)
        sim_archive_refuse(archive, "it is not a checkpoint");
    else if (size < sizeof *header)
        sim_archive_refuse(archive, "it is truncated to %" PRIu64 " bytes", size);
    else if (header->version != ARCHIVE_VERSION)
        sim_archive_refuse(archive,
                           "its format is version %" PRIu32 ", and this hwkit reads version %d",
                           header->version, ARCHIVE_VERSION);
    else if (size != header->length)
        sim_archive_refuse(archive, "it is %s: it has %" PRIu64 " bytes, and should have %" PRIu64,
                           size < header->length ? "truncated" : "damaged", size, header->length);
    return !archive->failed;
}

// Gives the size of what follows the header.
static size_t read_body(SimArchive *archive, FILE *in)
{
    struct stat status;
    if (fstat(fileno(in), &status) != 0 || !S_ISREG(status.st_mode)) {
        sim_archive_refuse(archive, "it is not a regular file");
        return 0;
    }
    Header header = {0};
    size_t found = fread(&header, 1, sizeof header, in);
    if (!check_header(archive, &header, found < sizeof header ? found : (uint64_t)status.st_size))
        return 0;
    size_t size = header.length - sizeof header;
    archive->file = sim_alloc(archive->sim, size);
    if (!archive->file)
        archive->failed = true;
    else if (fread(archive->file, 1, size, in) != size)
        sim_archive_refuse(archive, "%s", ferror(in) ? strerror(errno) : "it is truncated");
    else if (crc_add(&archive->crc, archive->file, size) != header.checksum)
        sim_archive_refuse(archive, "it is damaged: its checksum is wrong");
    return size;
}

// Reads the record at `*at`, but for its kind. False if it does not end by `end`.
static bool read_record(RecordKind kind, const unsigned char **at, const unsigned char *end,
                        Record *record)
{
    const unsigned char *zero = memchr(*at, 0, (size_t)(end - *at));
    if (!zero)
        return false;
    *record = (Record){.name = (const char *)*at};
    *at = zero + 1;
    if (kind == RECORD_GROUP)
        return true;
    uint64_t size;
    if (kind != RECORD_FIELD || (size_t)(end - *at) < sizeof size)
        return false;
    memcpy(&size, *at, sizeof size);
    record->bytes = *at + sizeof size;
    record->size = size;
    if (size > (uint64_t)(end - record->bytes))
        return false;
    *at = record->bytes + size;
    return true;
}

// Counts the records, of which the first stands for the file, and fills in `records` unless that is
// NULL. Gives 0 if they are malformed.
static size_t index_records(const unsigned char *at, const unsigned char *end, Record *records)
{
    size_t open[ARCHIVE_MAX_DEPTH + 1] = {0};
    size_t count = 1;
    unsigned depth = 0;
    while (at < end) {
        RecordKind kind = *at++;
        if (kind == RECORD_END && depth > 0) {
            if (records)
                records[open[depth]].end = count;
            depth--;
            continue;
        }
        Record record;
        if (!read_record(kind, &at, end, &record) ||
            (kind == RECORD_GROUP && depth == ARCHIVE_MAX_DEPTH))
            return 0;
        record.end = count + 1;
        if (records)
            records[count] = record;
        if (kind == RECORD_GROUP)
            open[++depth] = count;
        count++;
    }
    return depth == 0 ? count : 0;
}

static void index_file(SimArchive *archive, size_t size)
{
    size_t count = index_records(archive->file, archive->file + size, NULL);
    if (!count) {
        sim_archive_refuse(archive, "it is damaged: its records are malformed");
        return;
    }
    archive->records = sim_alloc(archive->sim, count * sizeof(Record));
    archive->failed = !archive->records;
    if (archive->records)
        archive->records[0].end =
            index_records(archive->file, archive->file + size, archive->records);
    archive->groups[0].unread = 1;
}

SimArchive *sim__archive_open(Simulation *sim, const char *path)
{
    SimArchive *archive = archive_new(sim, path);
    if (!archive)
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a FIFO must not hang it
    FILE *in = file < 0 ? NULL : fdopen(file, "rb");
    size_t size = 0;
    if (in) {
        size = read_body(archive, in);
        fclose(in);
    } else {
        sim_archive_refuse(archive, "%s", strerror(errno));
    }
    if (!archive->failed)
        index_file(archive, size);
    if (!archive->failed)
        return archive;
    sim__archive_free(archive);
    return NULL;
}
