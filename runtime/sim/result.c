#include "result.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void sim_result_add(const char *key, uint64_t value)
{
    const char *path = getenv("HWKIT_RESULT");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (file) {
        fprintf(file, "%s %" PRIu64 "\n", key, value);
        fclose(file);
    }
}
