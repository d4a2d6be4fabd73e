// Working files of our own. Failing to make, read or write one is fatal (base/tool.h).
#pragma once

#include "base/diag.h"

// The path of a directory that is removed, with its contents, when freed:
//     g_autoptr(TempDir) work = temp_dir_new();
typedef char TempDir;
TempDir *temp_dir_new(void);
void temp_dir_free(TempDir *directory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TempDir, temp_dir_free)

// Removes a file, or a directory and all below it, without following links.
void file_remove_tree(const char *path);

// Writes directory/name and returns its path, which the caller frees.
char *file_write(const char *directory, const char *name, const char *text);
// The same for a caller that has no use for the path.
void file_put(const char *directory, const char *name, const char *text);
// The contents of directory/name, which the caller frees.
char *file_read(const char *directory, const char *name);
// Replaces a file of the user's whole or not at all. A pipe, a device or a link is written to.
void file_replace(const char *path, const char *text);

// The text of a small file of the user's, without a byte-order mark; NULL after reporting an error.
char *file_read_users(const char *path, Diags *diags);
