#pragma once

#include "lower/pointers.h"

// Reports each use of a pointer argument that may have been saved by an earlier launch.
void refuse_kept_pointers(const Program *program, Pointers *pointers, Value entry);
