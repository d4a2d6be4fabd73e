#include "foreign/rtl_files.h"

#include "base/each.h"
#include "base/files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool rtl_file_is_verilog(const char *path)
{
    return g_regex_match_simple("\\.s?v$", path, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void add_directory(GPtrArray *files, const char *path, Diags *diags)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (rtl_file_is_verilog(name) && *name != '.')
            g_ptr_array_add(found, g_build_filename(path, name, NULL));
    if (!found->len)
        diag_error(diags, "unreadable-file", nowhere, "'%s' holds no .v or .sv file", path);
    g_ptr_array_sort(found, by_name);
    g_ptr_array_extend_and_steal(files, found);
}

static bool declares_package(const char *path)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple("^\\s*package\\s+\\w+\\s*;", text, G_REGEX_RAW | G_REGEX_MULTILINE,
                                0);
}

char **rtl_files_list(char **paths, Diags *diags)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (; *paths; paths++) {
        if (access(*paths, R_OK) != 0)
            diag_error(diags, "unreadable-file", nowhere, "cannot read '%s': %s", *paths,
                       g_strerror(errno));
        else if (g_file_test(*paths, G_FILE_TEST_IS_DIR))
            add_directory(files, *paths, diags);
        else if (g_file_test(*paths, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(files, g_strdup(*paths));
        else
            diag_error(diags, "unreadable-file", nowhere, "'%s' is not a file", *paths);
    }
    GPtrArray *ordered = g_ptr_array_new_null_terminated(files->len + 1, NULL, TRUE);
    int packages = 0;
    FOR_EACH (char, path, files)
        if (file_check_text_size(path, diags))
            g_ptr_array_insert(ordered, declares_package(path) ? packages++ : -1, g_strdup(path));
    return (char **)g_ptr_array_free(ordered, FALSE);
}

static gboolean place_image(const GMatchInfo *match, GString *out, void *files)
{
    g_autofree char *opening = g_match_info_fetch(match, 1);
    g_autofree char *path = g_match_info_fetch(match, 2);
    for (char **file = files; *file && access(path, F_OK) != 0; file++) {
        g_autofree char *directory = g_path_get_dirname(*file);
        g_autofree char *absolute = g_canonicalize_filename(directory, NULL);
        g_autofree char *beside = g_canonicalize_filename(path, absolute);
        if (access(beside, F_OK) == 0) {
            g_autofree char *escaped = g_strescape(beside, NULL);
            g_string_append_printf(out, "%s\"%s\"", opening, escaped);
            return FALSE;
        }
    }
    g_string_append_printf(out, "%s\"%s\"", opening, path);
    return FALSE;
}

void rtl_files_find_images(char **text, char **files)
{
    g_autoptr(GRegex) call =
        g_regex_new("(\\$readmem[bh]\\s*\\(\\s*)\"([^\"\\\\]+)\"", G_REGEX_RAW, 0, NULL);
    g_autofree char *before = *text;
    *text = g_regex_replace_eval(call, before, -1, 0, 0, place_image, files, NULL);
}
