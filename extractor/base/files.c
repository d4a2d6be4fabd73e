#include "base/files.h"

#include "base/tool.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_USER_FILE_BYTES = 16 << 20 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool file_try_write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *stream = fopen(path, "we");
    if (!stream)
        return false;
    bool written = fwrite(bytes, 1, size, stream) == size;
    return fclose(stream) == 0 && written;
}

bool file_try_write(const char *path, const char *text)
{
    return file_try_write_bytes(path, text, strlen(text));
}

char *file_write(const char *directory, const char *name, const char *text)
{
    char *path = g_build_filename(directory, name, NULL);
    remove(path); // some file systems flush a file that is truncated and written again
    if (!file_try_write(path, text))
        fatal("cannot write '%s': %s", path, g_strerror(errno));
    return path;
}

void file_put(const char *directory, const char *name, const char *text)
{
    g_free(file_write(directory, name, text));
}

// /dev/stdout leads to a file, but one that is open and must not be replaced.
static bool is_replaceable(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        return true;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(path, "/dev/") &&
           !g_str_has_prefix(path, "/proc/");
}

Draft *draft_new(const char *target)
{
    Draft draft = {0};
    if (is_replaceable(target)) {
        g_autofree char *resolved = realpath(target, NULL);
        g_autofree char *parent = g_path_get_dirname(resolved ? resolved : target);
        draft.aside = temp_dir_new_in(parent);
        if (!draft.aside)
            return NULL;
        draft.target = g_strdup(resolved ? resolved : target);
    }
    draft.path = draft.aside ? g_build_filename(draft.aside, "draft", NULL) : g_strdup(target);
    return g_memdup2(&draft, sizeof draft);
}

bool draft_publish(const Draft *draft)
{
    return !draft->aside || rename(draft->path, draft->target) == 0;
}

void draft_free(Draft *draft)
{
    int error = errno;
    g_clear_pointer(&draft->aside, temp_dir_free);
    g_free(draft->path);
    g_free(draft->target);
    g_free(draft);
    errno = error;
}

bool file_try_replace(const char *path, const char *text)
{
    g_autoptr(Draft) draft = draft_new(path);
    return draft && file_try_write(draft->path, text) && draft_publish(draft);
}

void file_replace(const char *path, const char *text)
{
    if (!file_try_replace(path, text))
        fatal("cannot write '%s': %s", path, g_strerror(errno));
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

bool file_check_text_size(const char *path, Diags *diags)
{
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size <= MAX_TEXT_MIB << 20)
        return true;
    diag_error(diags, "too-large", nowhere, "'%s' has more than %d MiB", path, MAX_TEXT_MIB);
    return false;
}

static char *plain_text(char *text)
{
    for (char *at = text; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? ' ' : '\n';
    return g_strdup(text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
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
        return plain_text(text);
    diag_error(diags, "unreadable-file", nowhere, "cannot read '%s': %s", path, fault);
    return NULL;
}
