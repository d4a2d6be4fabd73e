// Each folder holds a manifest with the hash of every file that we wrote there. All that changes is
// first written aside, so a full disk changes nothing, and then renamed into place. Meanwhile the
// manifest lists the old and the new hashes, so a run that is killed just then can be repeated.
#include "cli/output.h"

#include "../../runtime/sim/option_table.h"
#include "base/each.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define MANIFEST ".hwkit-files"
#define MANIFEST_MEANWHILE MANIFEST "-meanwhile"
#define MANIFEST_TITLE "hwkit files 1\n"

static char *read_in(const OutputFolder *folder, const char *name, gsize *length)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    char *text = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &text, length, NULL);
    return text;
}

static char *manifest_line(const char *name, const char *text, gsize length)
{
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, length);
    return g_strdup_printf("%s %s\n", hash, name);
}

static char *read_manifest(const OutputFolder *folder)
{
    char *text = read_in(folder, MANIFEST, NULL);
    return text ? text : g_strdup(MANIFEST_TITLE);
}

static bool is_listed(const OutputFolder *folder, const char *manifest, const char *name)
{
    gsize length = 0;
    g_autofree char *text = read_in(folder, name, &length);
    g_autofree char *line = text ? manifest_line(name, text, length) : NULL;
    return line && strstr(manifest, line);
}

static bool already_holds(const OutputFolder *folder, const char *name, const char *wanted)
{
    gsize length = 0;
    g_autofree char *text = read_in(folder, name, &length);
    return text && length == strlen(wanted) && g_str_equal(text, wanted);
}

static void refuse(const OutputFolder *folder, const char *name, Diags *diags)
{
    diag_hint(diag_error(diags, "foreign-output", nowhere,
                         "will not overwrite '%s/%s': hwkit did not write it, or it was edited",
                         folder->path, name),
              "move or delete the file, or choose another directory with -o");
}

static void check_folder(const OutputFolder *folder, Diags *diags)
{
    g_autofree char *manifest = read_manifest(folder);
    g_autofree char *manifest_path = g_build_filename(folder->path, MANIFEST, NULL);
    if (!g_str_has_prefix(manifest, MANIFEST_TITLE) ||
        g_file_test(manifest_path, G_FILE_TEST_IS_SYMLINK))
        refuse(folder, MANIFEST, diags);
    FOR_EACH (KernelFile, file, folder->files) {
        g_autofree char *path = g_build_filename(folder->path, file->name, NULL);
        struct stat status;
        if (lstat(path, &status) != 0 || already_holds(folder, file->name, file->text))
            continue;
        if (!S_ISREG(status.st_mode) || !is_listed(folder, manifest, file->name))
            refuse(folder, file->name, diags);
    }
}

static void remove_obsolete(const OutputFolder *folder, const char *before, const char *after)
{
    g_auto(GStrv) lines = g_strsplit(before + strlen(MANIFEST_TITLE), "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *space = strchr(*line, ' ');
        if (!space || strstr(space, "..") || !is_listed(folder, before, space + 1) ||
            is_listed(folder, after, space + 1))
            continue;
        g_autofree char *path = g_build_filename(folder->path, space + 1, NULL);
        unlink(path);
    }
}

// ---- Writing ----

// What is to change in one folder.
typedef struct {
    const OutputFolder *folder;
    bool is_new;
    char *before;     // the manifest
    GString *after;   // likewise
    TempDir *aside;   // laid out like the folder; NULL if nothing changes
    GPtrArray *names; // of the files in it, but for the manifests
} Update;

static void update_free(void *data)
{
    Update *update = data;
    g_clear_pointer(&update->aside, temp_dir_free);
    g_ptr_array_unref(update->names);
    g_string_free(update->after, TRUE);
    g_free(update->before);
    g_free(update);
}

static bool make_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    return g_mkdir_with_parents(parent, 0777) == 0;
}

static bool write_aside(Update *update, const char *name, const char *text)
{
    g_autofree char *parent = g_path_get_dirname(update->folder->path);
    if (!update->aside)
        update->aside = temp_dir_new_in(update->is_new ? parent : update->folder->path);
    if (!update->aside)
        return false;
    g_autofree char *draft = g_build_filename(update->aside, name, NULL);
    g_autofree char *path = g_build_filename(update->folder->path, name, NULL);
    return make_parent(draft) && file_try_write(draft, text) &&
           (update->is_new || make_parent(path));
}

static bool prepare(Update *update)
{
    const OutputFolder *folder = update->folder;
    g_autoptr(GString) meanwhile = g_string_new(update->before);
    FOR_EACH (KernelFile, file, folder->files) {
        g_autofree char *line = manifest_line(file->name, file->text, strlen(file->text));
        g_string_append(update->after, line);
        if (!strstr(update->before, line))
            g_string_append(meanwhile, line);
        if (already_holds(folder, file->name, file->text))
            continue;
        g_ptr_array_add(update->names, file->name);
        if (!write_aside(update, file->name, file->text))
            return false;
    }
    if (!update->aside && already_holds(folder, MANIFEST, update->after->str))
        return true;
    return write_aside(update, MANIFEST, update->after->str) &&
           (update->is_new || write_aside(update, MANIFEST_MEANWHILE, meanwhile->str));
}

static bool move_in(const Update *update, const char *draft_name, const char *name)
{
    g_autofree char *draft = g_build_filename(update->aside, draft_name, NULL);
    g_autofree char *path = g_build_filename(update->folder->path, name, NULL);
    return rename(draft, path) == 0;
}

static bool publish(Update *update)
{
    if (!update->aside)
        return true;
    if (update->is_new)
        return rename(update->aside, update->folder->path) == 0;
    if (!move_in(update, MANIFEST_MEANWHILE, MANIFEST))
        return false;
    FOR_EACH (char, name, update->names)
        if (!move_in(update, name, name))
            return false;
    remove_obsolete(update->folder, update->before, update->after->str);
    return move_in(update, MANIFEST, MANIFEST);
}

static bool refuse_to_write(const char *path, Diags *diags)
{
    diag_error(diags, "unwritable-output", nowhere, "cannot write '%s': %s", path,
               g_strerror(errno));
    return false;
}

static bool for_all(const GPtrArray *updates, bool (*step)(Update *update), Diags *diags)
{
    FOR_EACH (Update, update, updates)
        if (!step(update))
            return refuse_to_write(update->folder->path, diags);
    return true;
}

static bool write_folders(const GPtrArray *folders, Diags *diags)
{
    g_autoptr(GPtrArray) updates = g_ptr_array_new_with_free_func(update_free);
    FOR_EACH (OutputFolder, folder, folders) {
        check_folder(folder, diags);
        Update update = {folder, .is_new = !g_file_test(folder->path, G_FILE_TEST_EXISTS),
                         .before = read_manifest(folder), .after = g_string_new(MANIFEST_TITLE),
                         .names = g_ptr_array_new()};
        g_ptr_array_add(updates, g_memdup2(&update, sizeof update));
    }
    if (diags->error_count || !for_all(updates, prepare, diags))
        return false;
    sigset_t all, blocked_before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &blocked_before);
    bool published = for_all(updates, publish, diags);
    sigprocmask(SIG_SETMASK, &blocked_before, NULL);
    return published;
}

bool output_write(const char *directory, const GPtrArray *folders, Diags *diags)
{
    int lock =
        g_mkdir_with_parents(directory, 0777) == 0 ? open(directory, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        return refuse_to_write(directory, diags);
    flock(lock, LOCK_EX);
    bool written = write_folders(folders, diags);
    close(lock);
    return written;
}

bool output_check_report_path(const char *option, const char *path, Diags *diags)
{
    if (!path)
        return true;
    if (option_names_source_file(path)) {
        diag_hint(diag_error(diags, "usage", nowhere, "%s would write over the source file '%s'",
                             option, path),
                  "%s takes the name of the file to write", option);
        return false;
    }
    g_autofree char *parent = g_path_get_dirname(path);
    bool is_directory = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (!is_directory && access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : parent, W_OK) == 0)
        return true;
    diag_error(diags, "unwritable-output", nowhere, "%s cannot write '%s': %s", option, path,
               g_strerror(is_directory ? EISDIR : errno));
    return false;
}
