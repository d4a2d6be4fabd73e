// A testbench whose outcome follows its seed. It notes each run in the file `runs`.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef FAILS
#define FAILS 0
#endif
#ifndef HANGS
#define HANGS 0
#endif

int main(void)
{
    long seed = strtol(getenv("HWKIT_SEED"), NULL, 10);
    FILE *runs = fopen("runs", "a");
    fprintf(runs, "%ld %s\n", seed, getenv("HWKIT_STALL"));
    fclose(runs);
    while (seed == HANGS && access("awake", F_OK) != 0)
        usleep(10000);
    if (seed == FAILS)
        puts("<odd> & \"\033\xff text");
    return seed == FAILS;
}
