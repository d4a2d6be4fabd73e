// Each folder holds a manifest with the hash of every file that we wrote there. While files are
// being replaced it lists the old and the new hashes, so a run that is killed can be repeated.
#include "cli/output.h"

#include "base/each.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define MANIFEST ".hwkit-files"
#define MANIFEST_TITLE "hwkit files 1\n"

static const SourcePos nowhere;

static char *read_in(const OutputFolder *folder, const char *name, gsize *length)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    char *text = NULL;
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

void output_check(const OutputFolder *folder, Diags *diags)
{
    g_autofree char *manifest = read_manifest(folder);
    if (!g_str_has_prefix(manifest, MANIFEST_TITLE))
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

static bool replace(const OutputFolder *folder, const char *name, const char *text, Diags *diags)
{
    if (already_holds(folder, name, text))
        return true;
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;
    if (g_mkdir_with_parents(parent, 0777) == 0 && g_file_set_contents(path, text, -1, &error))
        return true;
    diag_error(diags, "unwritable-output", nowhere, "cannot write '%s': %s", path,
               error ? error->message : g_strerror(errno));
    return false;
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

bool output_write(const OutputFolder *folder, Diags *diags)
{
    g_autofree char *before = read_manifest(folder);
    g_autoptr(GString) after = g_string_new(MANIFEST_TITLE);
    g_autoptr(GString) both = g_string_new(before);
    FOR_EACH (KernelFile, file, folder->files) {
        g_autofree char *line = manifest_line(file->name, file->text, strlen(file->text));
        g_string_append(after, line);
        if (!strstr(before, line))
            g_string_append(both, line);
    }
    if (!replace(folder, MANIFEST, both->str, diags))
        return false;
    FOR_EACH (KernelFile, file, folder->files)
        if (!replace(folder, file->name, file->text, diags))
            return false;
    remove_obsolete(folder, before, after->str);
    return replace(folder, MANIFEST, after->str, diags);
}

bool output_check_report_path(const char *option, const char *path, Diags *diags)
{
    static const char *const source_suffixes[] = {".c", ".h", ".v", ".sv", NULL};
    if (!path)
        return true;
    const char *suffix = strrchr(path, '.');
    if (suffix && g_strv_contains(source_suffixes, suffix)) {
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
