// What becomes of a call to a function that the user's sources do not define.
#pragma once

#include "source/tree.h"

typedef enum {
    LIBRARY_NONE,     // the sources define it
    LIBRARY_BUILT,    // the compiler turns it into hardware
    LIBRARY_SUPPLIED, // replaced by hwkit_NAME, from a header of ours
    LIBRARY_PORT,     // a stream operation
    LIBRARY_STRIPPED, // simulation-only without a mark
    LIBRARY_RUNTIME,  // the rest of hwkit's API
    LIBRARY_HEAP,
    LIBRARY_IO,
    LIBRARY_VARARGS,
    LIBRARY_UNDEFINED,
} LibraryKind;

typedef struct {
    LibraryKind kind;
    const char *name;   // without any `__builtin_`
    const char *header; // that declares it, or for LIBRARY_SUPPLIED its path in our prefix
} LibraryFunction;

LibraryFunction library_function(const Symbol *function);
// Whether the node is a direct call of one of these undefined functions (see is_one_of).
bool is_library_call(const Node *node, const char *names);
