// Fills in the ports and directives of a Kernel whose C has been written.
#pragma once

#include "source/slice.h"

// Takes layouts from the extracted C, and reports any error that the compiler finds in it.
void describe_ports(const Slice *slice, Kernel *kernel);
// These take the ports from the user's own C. `function` is `top` there, or in the extracted C.
void describe_table(const Component *component, Kernel *kernel);
void describe_signature(const Symbol *top, CXCursor function, Kernel *kernel);
// `loops` is slice_write's result. Directives that cannot be used give warnings (directives.c).
void describe_directives(const Slice *slice, Kernel *kernel, GHashTable *loops);

// The result belongs to the kernel. `example` is an expression of the type, which is how a type
// with no name is spelled.
const Type *describe_type(Kernel *kernel, CXType type, const char *example);

// Reports the described ports whose type does not suit their entry or their side signals
// (shapes.c).
void check_port_shapes(const Kernel *kernel, Diags *diags);
