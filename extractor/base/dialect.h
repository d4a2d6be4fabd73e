// The C that kernels and testbenches are written in.
#pragma once

// Flags that every compilation of the user's or the extracted C takes, in gcc and clang alike: the
// dialect, wrapping arithmetic, and the old C that clang would refuse. NULL-terminated.
extern const char *const dialect_flags[];
