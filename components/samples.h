// The samples that the library's signal blocks pass to each other: 16 bits, from -1 to nearly 1.
#pragma once

#include <hwkit/fixed.h>

typedef FX_FIXED(16, 1, FX_RND_CONV, FX_SAT) Sample;
typedef FX_COMPLEX(Sample) Iq;
