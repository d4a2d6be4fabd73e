// `hwkit new`: copies the project template.
#include "base/each.h"
#include "base/files.h"
#include "base/support.h"
#include "cli/commands.h"

#include <errno.h>
#include <glib/gstdio.h>

static void copy_template(const char *directory, const char *project)
{
    g_autofree char *template = support_path("share/hwkit/template");
    g_autoptr(GDir) listing = g_dir_open(template, 0, NULL);
    if (!listing)
        fatal("cannot read '%s'", template);
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *original = file_read(template, name);
        g_autoptr(GString) text = g_string_new(original);
        g_string_replace(text, "@NAME@", project, 0);
        g_autofree char *path =
            g_build_filename(directory, g_str_equal(name, "gitignore") ? ".gitignore" : name, NULL);
        Draft *draft = draft_new(path);
        if (!draft || !file_try_write(draft->path, text->str))
            fatal("cannot write '%s': %s", path, g_strerror(errno));
        g_ptr_array_add(drafts, draft);
    }
    FOR_EACH (Draft, draft, drafts)
        if (!draft_publish(draft))
            fatal("cannot write '%s': %s", draft->target, g_strerror(errno));
}

ExitStatus command_new(char **argv, G_GNUC_UNUSED json_t *result, Diags *diags)
{
    g_auto(GStrv) rest = options_parse_own(argv, "NAME", "Start a CMake project in a new directory",
                                           (GOptionEntry[]){G_OPTION_ENTRY_NULL}, diags);
    if (rest && (g_strv_length(rest) != 1 || rest[0][0] == '-'))
        diag_error(diags, "usage", nowhere, "`hwkit new` takes one name");
    if (diags->error_count)
        return STATUS_REFUSED;

    g_autofree char *directory = g_canonicalize_filename(rest[0], NULL);
    g_autofree char *project = g_path_get_basename(directory);
    g_strcanon(project, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    g_autoptr(GDir) existing = g_dir_open(directory, 0, NULL);
    if (existing && g_dir_read_name(existing))
        diag_error(diags, "foreign-output", nowhere, "'%s' exists and is not empty", rest[0]);
    else if (g_mkdir_with_parents(directory, 0777) != 0)
        diag_error(diags, "unwritable-output", nowhere, "cannot make '%s': %s", rest[0],
                   g_strerror(errno));
    if (diags->error_count)
        return STATUS_REFUSED;

    copy_template(directory, project);
    g_autofree char *prefix = support_path("");
    g_autofree char *quoted = g_shell_quote(prefix);
    fprintf(stderr,
            "hwkit: wrote %s. In it, run:\n"
            "    cmake -S . -B build -DCMAKE_PREFIX_PATH=%s && cmake --build build\n"
            "    ctest --test-dir build\n"
            "    hwkit regress\n",
            rest[0], quoted);
    return STATUS_PASSED;
}
