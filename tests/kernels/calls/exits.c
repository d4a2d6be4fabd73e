// The third launch calls exit, after a write that must still be compared.
#include <stdio.h>
#include <stdlib.h>

int seen[4];

void kernel(int step)
{
    seen[step] = 10 + step;
    if (step == 2)
        exit(0);
}

static void report(void) { printf("checksum=%d %d\n", seen[2], seen[3]); }

int main(void)
{
    atexit(report);
    for (int step = 0; step < 4; step++)
        kernel(step);
    return 1;
}
