// Open files and the table of descriptors.
#include "system/linux/process.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

File *hw__file_of(Process *process, uint64_t descriptor)
{
    uint32_t number = (uint32_t)descriptor;
    unsigned file = number < MAX_DESCRIPTORS ? process->descriptors[number].file : 0;
    return file ? &process->files[file - 1] : NULL;
}

int hw__file_add_descriptor(Process *process, File *file, unsigned lowest, bool closes_on_exec)
{
    for (unsigned number = lowest; number < MAX_DESCRIPTORS; number++) {
        if (!process->descriptors[number].file) {
            process->descriptors[number] = (Descriptor){file - process->files + 1, closes_on_exec};
            file->descriptors++;
            return (int)number;
        }
    }
    return -EMFILE;
}

static void close_file(File *file)
{
    if (file->kind == FILE_HOST || file->kind == FILE_PIPE)
        close(file->fd);
    *file = (File){0};
}

static void keep_file(Process *process, File *file, File model)
{
    *file = model;
    file->path = sim_format(process->sim, "%s", model.path);
    file->flags &= ~(O_CREAT | O_EXCL | O_TRUNC | O_NOCTTY | O_CLOEXEC);
}

int hw__file_add(Process *process, File model)
{
    for (File *file = process->files; file < process->files + MAX_FILES; file++) {
        if (file->kind == FILE_FREE) {
            keep_file(process, file, model);
            int descriptor = hw__file_add_descriptor(process, file, 0, model.flags & O_CLOEXEC);
            hw__file_release(process, file);
            return descriptor;
        }
    }
    close_file(&model);
    return -ENFILE;
}

static bool is_mapped(const Process *process, const File *file)
{
    const HwRanges *ranges = &process->space.mappings;
    for (size_t i = 0; process->has_shared_mappings && i < ranges->count; i++) {
        const Mapping *mapping = ranges->items[i].owner;
        if (mapping->kind == MAPPING_SHARED && &process->files[mapping->file] == file)
            return true;
    }
    return false;
}

void hw__file_release(Process *process, File *file)
{
    if (!file->descriptors && !is_mapped(process, file)) {
        sim_dealloc(file->path);
        close_file(file);
    }
}

void hw__file_close(Process *process, unsigned descriptor)
{
    File *file = hw__file_of(process, descriptor);
    if (!file)
        return;
    process->descriptors[descriptor] = (Descriptor){0};
    file->descriptors--;
    hw__file_release(process, file);
}

void hw__files_close_all(Process *process)
{
    for (File *file = process->files; file < process->files + MAX_FILES; file++)
        if (file->kind != FILE_FREE)
            close_file(file);
}

// ---- Opening ----

static int open_node(Process *process, const Node *node, int flags, File *file)
{
    GuestStat stat;
    hw__node_stat(node, &stat);
    bool writes = flags & O_ACCMODE;
    if ((flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL))
        return -EEXIST;
    if (node->kind == NODE_FOLDER ? writes : flags & GUEST_O_DIRECTORY)
        return node->kind == NODE_FOLDER ? -EISDIR : -ENOTDIR;
    if (writes && !(stat.mode & S_IWOTH))
        return -EACCES;
    *file = (File){
        .kind = FILE_NODE, .flags = flags, .path = (char *)node->path, .fd = -1, .node = node};
    if (node->kind == NODE_CONSOLE) {
        HwConsole console = hw_system_console(process->workload.system);
        file->fd = (int[]){console.input, console.output, console.error}[node->number];
    } else if (node->kind == NODE_UIO) {
        hw__uio_poll(process);
        file->position = process->interrupts[node->number].events;
    }
    return 0;
}

static int host_flags(int flags)
{
    int same =
        flags & O_PATH ? O_PATH : O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND | O_NONBLOCK;
    return (flags & same) | (flags & GUEST_O_DIRECTORY ? O_DIRECTORY : 0) |
           (flags & GUEST_O_NOFOLLOW ? O_NOFOLLOW : 0) | (flags & GUEST_O_TMPFILE ? O_TMPFILE : 0);
}

// The file's path lasts as long as `place`.
static int open_file(Process *process, const char *path, int flags, unsigned mode, Place *place,
                     File *file)
{
    const Node *node = hw__node_find(process, path);
    if (node)
        return open_node(process, node, flags, file);
    bool follows_link = !(flags & GUEST_O_NOFOLLOW) && !(flags & O_CREAT && flags & O_EXCL);
    int error = hw__process_find(process, path, follows_link, place);
    if (error)
        return error;
    int fd = hw__place_open(place, host_flags(flags), mode & 0777 & ~process->umask);
    *file = (File){.kind = FILE_HOST,
                   .flags = flags,
                   .path = place->path,
                   .fd = fd,
                   .is_in_writable_folder = place->folder->is_writable};
    return fd < 0 ? fd : 0;
}

int hw__process_find(const Process *process, const char *path, bool follows_link, Place *place)
{
    int error = hw__folders_find(process->folders, path, follows_link, place);
    // A driver that counts its devices expects to be told that there are no more.
    bool is_ours = strncmp(path, "/dev/", 5) == 0 || strncmp(path, "/sys/", 5) == 0;
    return error == -EACCES && is_ours ? -ENOENT : error;
}

int hw__file_open(Process *process, const char *path, int flags, unsigned mode)
{
    Place place;
    File file;
    int error = open_file(process, path, flags, mode, &place, &file);
    return error ? error : hw__file_add(process, file);
}

void hw__files_open_console(Process *process)
{
    hw__file_open(process, "/dev/stdin", O_RDONLY, 0);
    hw__file_open(process, "/dev/stdout", O_WRONLY, 0);
    hw__file_open(process, "/dev/stderr", O_WRONLY, 0);
}

// ---- Status ----

int hw__host_stat(int fd, GuestStat *stat)
{
    struct stat host;
    if (fstat(fd, &host) < 0)
        return -errno;
    // The block size decides how stdio buffers, and so how long a program takes.
    *stat = (GuestStat){.device = host.st_dev,
                        .inode = host.st_ino,
                        .mode = host.st_mode,
                        .links = host.st_nlink,
                        .user = host.st_uid == geteuid() ? USER_ID : 0,
                        .group = host.st_gid == getegid() ? USER_ID : 0,
                        .special_device = host.st_rdev,
                        .size = host.st_size,
                        .block_size = HW_GUEST_PAGE,
                        .blocks = host.st_blocks,
                        .accessed = {host.st_atim.tv_sec, host.st_atim.tv_nsec},
                        .modified = {host.st_mtim.tv_sec, host.st_mtim.tv_nsec},
                        .changed = {host.st_ctim.tv_sec, host.st_ctim.tv_nsec}};
    return 0;
}

int hw__file_stat(const File *file, GuestStat *stat)
{
    bool is_output = file_is_output(file);
    if (file->fd >= 0 && !is_output) {
        int error = hw__host_stat(file->fd, stat);
        if (!error && file->kind == FILE_PIPE)
            stat->mode = S_IFIFO | 0600;
        return error;
    }
    hw__node_stat(file->node, stat);
    // A run takes the same cycles wherever its output is redirected to.
    if (is_output && !isatty(file->fd))
        stat->mode = S_IFIFO | 0600;
    return 0;
}

// ---- Checkpoints ----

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
    Place place;
    File model, *file = &process->files[saved.index];
    int flags = saved.flags & ~(O_CREAT | O_TRUNC | GUEST_O_TMPFILE);
    int error = open_file(process, path, flags, 0, &place, &model);
    if (error) {
        sim_archive_refuse(archive, "cannot open %s again: %s", path, strerror(-error));
        return;
    }
    keep_file(process, file, model);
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
