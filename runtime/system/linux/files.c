// Open files and the table of descriptors.
#include "system/linux/process.h"

#include <fcntl.h>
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

int hw__file_reopen(Process *process, File *file, const char *path, int flags)
{
    Place place;
    File model;
    flags &= ~(O_CREAT | O_TRUNC | GUEST_O_TMPFILE);
    int error = open_file(process, path, flags, 0, &place, &model);
    if (!error)
        keep_file(process, file, model);
    return error;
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
