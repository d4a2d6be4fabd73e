// What `#pragma HLS interface` asks of a plain function's ports.
#pragma once

#include "ir/kernel.h"

// One pragma. The words are interned, and NULL where they were not given.
typedef struct {
    SourcePos pos;
    const char *mode, *port, *bundle, *offset;
} InterfaceRequest;

// Gives the ports their buses and registers, and warns of each request that it cannot meet.
void apply_interfaces(Kernel *kernel, const GArray *requests, Diags *diags);
