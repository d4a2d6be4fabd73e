// A checkpoint's file: a header, then a tree of named fields. docs/checkpoints.md has the format.
#pragma once

#include "type_layout.h"

#include <hwkit/sim_checkpoint.h>

enum { ARCHIVE_VERSION = 1, ARCHIVE_MAX_DEPTH = 32 };

typedef enum { RECORD_FIELD = 1, RECORD_GROUP, RECORD_END } RecordKind;

// A field or group of a file that is being loaded.
typedef struct {
    const char *name;
    const unsigned char *bytes; // NULL for a group
    size_t size;
    size_t end; // the index of the record after it and all that it holds
    bool is_read;
} Record;

typedef struct {
    size_t record; // when loading
    size_t unread; // none of its children before this is
    const char *name;
} OpenGroup;

typedef struct {
    uint32_t table[8][256];
    uint32_t value;
} Crc32;

struct SimArchive {
    Simulation *sim;
    const char *path;
    OpenGroup groups[ARCHIVE_MAX_DEPTH + 1];
    unsigned depth;
    bool failed;
    Crc32 crc;
    TypeLayouts layouts;
    // Saving.
    FILE *out;
    uint64_t length;
    // Loading.
    unsigned char *file;
    Record *records;
    bool is_same_program; // as saved it
};

// ---- archive_file.c ----

// These give NULL after failing the run. An archive is freed with sim__archive_free.
SimArchive *sim__archive_create(Simulation *sim, const char *path, FILE *out);
SimArchive *sim__archive_open(Simulation *sim, const char *path);
// Completes the header of one that was created.
void sim__archive_finish(SimArchive *archive);
void sim__archive_free(SimArchive *archive);
void sim__archive_put(SimArchive *archive, RecordKind kind, const char *name, const void *bytes,
                      size_t size);
// Sets the length and checksum in a file's header to suit its other bytes, for tests and fuzzers.
void sim__archive_seal(unsigned char *file, size_t size);

// ---- archive.c ----

// The name of the first thing in the open group that has not been loaded, or NULL.
const char *sim__archive_unread(const SimArchive *archive);
// sim_archive_leave, which refuses a file that has more in the group than was loaded.
void sim__archive_leave_all_read(SimArchive *archive);
// Lets a group that has been left, and the groups in it, be entered again for their unread fields.
void sim__archive_offer_again(SimArchive *archive, const char *name);
// Whether something of this name in the open group has been loaded.
bool sim__archive_has_read(const SimArchive *archive, const char *name);

// ---- archive_layout.c ----

// Saves the type of what is archived next, under `name`; or refuses a file that may have another.
// NULL if the run has failed.
const TypeLayout *sim__archive_layout(SimArchive *archive, const char *name, const SimType *type,
                                      size_t skipped);
// The same for the items of all stores.
void sim__archive_item_types(SimArchive *archive);

// ---- archive_pointers.c ----

// Notes which program this is.
void sim__archive_image(SimArchive *archive);
// sim_archive_struct, once the type has been seen to. `layout` may be NULL.
void sim__archive_memory(SimArchive *archive, const char *name, void *bytes, size_t size,
                         const TypeLayout *layout);
