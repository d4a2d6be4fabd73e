#define _GNU_SOURCE
#include "base/files.h"

#include "base/tool.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

enum { OPEN_DIRECTORY_LIMIT = 16, MOST_USER_FILE_BYTES = 16 << 20 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

TempDir *temp_dir_new(void)
{
    g_autoptr(GError) error = NULL;
    char *directory = g_dir_make_tmp("hwkit-XXXXXX", &error);
    if (!directory)
        fatal("%s", error->message);
    return directory;
}

void temp_dir_free(TempDir *directory)
{
    file_remove_tree(directory);
    g_free(directory);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void file_remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_DIRECTORY_LIMIT, FTW_DEPTH | FTW_PHYS);
}

char *file_write(const char *directory, const char *name, const char *text)
{
    char *path = g_build_filename(directory, name, NULL);
    g_autoptr(GError) error = NULL;
    remove(path); // GLib 2.74 does not truncate a file that it writes in place
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, &error))
        fatal("%s", error->message);
    return path;
}

void file_put(const char *directory, const char *name, const char *text)
{
    g_free(file_write(directory, name, text));
}

void file_replace(const char *path, const char *text)
{
    struct stat status;
    g_autoptr(GError) error = NULL;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        FILE *stream = fopen(path, "w");
        if (!stream || fputs(text, stream) < 0 || fclose(stream) != 0)
            fatal("cannot write '%s': %s", path, g_strerror(errno));
    } else if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                         &error)) {
        fatal("%s", error->message);
    }
}

char *file_read(const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    g_autoptr(GError) error = NULL;
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error))
        fatal("%s", error->message);
    return text;
}

char *file_read_users(const char *path, Diags *diags)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    gsize length = 0;
    struct stat status;
    const char *fault = NULL;
    if (stat(path, &status) != 0)
        fault = g_strerror(errno);
    else if (!S_ISREG(status.st_mode) || status.st_size > MOST_USER_FILE_BYTES)
        fault = "it is not a file of at most 16 MiB";
    else if (!g_file_get_contents(path, &text, &length, &error))
        fault = error->message;
    else if (strlen(text) != length)
        fault = "it holds zero bytes, as UTF-16 does; save it as UTF-8";
    else
        return g_strdup(text +
                        (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
    diag_error(diags, "unreadable-file", (SourcePos){0}, "cannot read '%s': %s", path, fault);
    return NULL;
}
