// Writing what `extract` makes, without harming a file that anyone else wrote or edited.
#pragma once

#include "ir/kernel.h"

typedef struct {
    char *path;
    GPtrArray *files; // of KernelFile, whose names may hold folders
} OutputFolder;

// Reports each existing file that writing the folder would replace and that is not as we left it.
void output_check(const OutputFolder *folder, Diags *diags);

// Replaces each file whole, leaves unchanged ones alone, and removes ours that are no longer made.
bool output_write(const OutputFolder *folder, Diags *diags);

// Whether `path`, the value of `option`, may take a report: it must not look like a source file.
bool output_check_report_path(const char *option, const char *path, Diags *diags);
