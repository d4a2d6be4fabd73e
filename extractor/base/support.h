// Files that ship with hwkit: headers, libraries and data, found relative to the program.
#pragma once

#define FRONT_END_MODULE "lib/hwkit/front_end.so"

// `relative` is a path under the prefix, such as "share/hwkit/operators.bc". The caller frees.
char *support_path(const char *relative);
