// A process's open files in a checkpoint. Their contents stay on the host, so each is opened again
// by its path, and refused if it is no longer what the process saw.
#include "system/linux/process.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_still_at_its_path(const File *file)
{
    struct stat opened, named;
    return fstat(file->fd, &opened) == 0 && lstat(file->path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino &&
           !S_ISFIFO(opened.st_mode);
}

const char *hw__files_drain(Process *process)
{
    for (const File *file = process->files; file < process->files + MAX_FILES; file++) {
        if (file->kind == FILE_PIPE)
            return "has a pipe open";
        if (file->kind == FILE_HOST && !is_still_at_its_path(file)) {
            snprintf(process->drain_reason, sizeof process->drain_reason,
                     "has a file open that cannot be opened again as %s", file->path);
            return process->drain_reason;
        }
    }
    return NULL;
}

static void archive_path(SimArchive *archive, const char *name, char *path)
{
    const void *bytes = path;
    size_t size = strlen(path);
    sim_archive_view(archive, name, &bytes, &size);
    if (!size || size >= PATH_MAX || *(const char *)bytes != '/')
        sim_archive_refuse(archive, "that is no absolute path");
    else if (sim_archive_loading(archive))
        snprintf(path, PATH_MAX, "%.*s", (int)size, (const char *)bytes);
}

typedef struct {
    uint32_t index;
    int32_t flags;
    int64_t position, size;
    uint64_t checksum;
} SavedFile;

// Output is not rewound: the restored run adds to its own.
static bool has_host_position(const File *file)
{
    return file->fd >= 0 && !file_is_output(file);
}

static int64_t size_on_host(const File *file)
{
    GuestStat stat;
    bool is_regular =
        file->kind == FILE_HOST && !hw__host_stat(file->fd, &stat) && S_ISREG(stat.mode);
    return is_regular ? stat.size : 0;
}

// FNV-1a, of the first `size` bytes of a file that the program can read. Someone may have edited
// it, and the run that went on after the checkpoint may have left its own future there.
static uint64_t checksum_on_host(const File *file, int64_t size)
{
    if ((file->flags & O_ACCMODE) == O_WRONLY)
        return 0;
    uint64_t sum = 0;
    unsigned char block[4096];
    for (ssize_t at = 0, count; at < size && (count = pread(file->fd, block, sizeof block, at)) > 0;
         at += count)
        for (ssize_t i = 0; i < count && at + i < size; i++)
            sum = (sum ^ block[i]) * 0x100000001b3;
    return sum;
}

// One that is only written gets the same bytes in the same places again, and one that is only read
// may grow, as it could in an unbroken run.
static bool must_keep_its_size(const File *file)
{
    return (file->flags & O_ACCMODE) == O_RDWR || file->flags & O_APPEND;
}

static const char *use_of(const File *file)
{
    return file->flags & O_APPEND                ? "appends to"
           : (file->flags & O_ACCMODE) == O_RDWR ? "reads and writes"
                                                 : "reads";
}

static void reopen(Process *process, SimArchive *archive, const char *path, SavedFile saved)
{
    if (saved.index >= MAX_FILES || process->files[saved.index].kind != FILE_FREE) {
        sim_archive_refuse(archive, "no process can have that file");
        return;
    }
    File *file = &process->files[saved.index];
    int error = hw__file_reopen(process, file, path, saved.flags);
    if (error) {
        sim_archive_refuse(archive, "cannot open %s again: %s", path, strerror(-error));
        return;
    }
    if (size_on_host(file) < saved.size)
        sim_archive_refuse(archive, "%s has become shorter than its %" PRId64 " bytes", path,
                           saved.size);
    else if ((must_keep_its_size(file) && size_on_host(file) != saved.size) ||
             checksum_on_host(file, saved.size) != saved.checksum)
        sim_archive_refuse(
            archive, "%s has changed since, when it had %" PRId64 " bytes, and the program %s it",
            path, saved.size, use_of(file));
    if (!has_host_position(file))
        file->position = saved.position;
    else if (saved.position > 0)
        lseek(file->fd, saved.position, SEEK_SET);
}

static void save_files(Process *process, SimArchive *archive)
{
    for (unsigned i = 0; i < MAX_FILES; i++) {
        const File *file = &process->files[i];
        if (!sim_archive_enter(archive, "file", file->kind != FILE_FREE))
            continue;
        int64_t position =
            has_host_position(file) ? lseek(file->fd, 0, SEEK_CUR) : (int64_t)file->position;
        int64_t size = size_on_host(file);
        SavedFile saved = {i, file->flags, position, size, checksum_on_host(file, size)};
        archive_path(archive, "path", file->path);
        SIM_ARCHIVE_AS(archive, "state", saved);
        sim_archive_leave(archive);
    }
}

static void load_files(Process *process, SimArchive *archive)
{
    while (sim_archive_enter(archive, "file", true)) {
        char path[PATH_MAX] = "";
        SavedFile saved = {0};
        archive_path(archive, "path", path);
        SIM_ARCHIVE_AS(archive, "state", saved);
        if (!sim_archive_failed(archive))
            reopen(process, archive, path, saved);
        sim_archive_leave(archive);
    }
}

// Counts the uses of the loaded files. False if one of them is of no file.
static bool count_uses(Process *process)
{
    for (unsigned i = 0; i < MAX_DESCRIPTORS; i++) {
        unsigned file = process->descriptors[i].file;
        if (file > MAX_FILES || (file && process->files[file - 1].kind == FILE_FREE))
            return false;
        if (file)
            process->files[file - 1].descriptors++;
    }
    bool has_shared = false;
    for (size_t i = 0; i < process->space.mappings.count; i++) {
        const Mapping *mapping = process->space.mappings.items[i].owner;
        if (mapping->kind != MAPPING_SHARED)
            continue;
        if ((unsigned)mapping->file >= MAX_FILES || process->files[mapping->file].kind != FILE_HOST)
            return false;
        has_shared = true;
    }
    process->restores_shared_mappings = has_shared;
    return true;
}

void hw__files_checkpoint(Process *process, SimArchive *archive)
{
    bool is_loading = sim_archive_loading(archive);
    archive_path(archive, "working_folder", process->working_folder);
    SIM_ARCHIVE(archive, process, umask);
    SIM_ARCHIVE(archive, process, descriptors);
    if (is_loading)
        load_files(process, archive);
    else
        save_files(process, archive);
    if (is_loading && !count_uses(process))
        sim_archive_refuse(archive, "it uses a file that is not open");
}
