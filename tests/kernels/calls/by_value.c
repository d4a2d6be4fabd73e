// Structs with padding are passed, changed, returned and stored; the kernel is called through a
// pointer, and makes NaNs whose sign differs between the host and the hardware.
#include <stdio.h>
#include <string.h>

typedef struct { char tag; double weight; short bins[9]; unsigned flag : 3; } Record;

static Record kernel(Record in, Record *log, float ratios[2], float zero)
{
    Record out;
    in.bins[in.tag] += 7;
    out.tag = in.tag + 1;
    out.weight = in.weight;
    out.flag = in.flag + 5;
    for (int i = 0; i < 9; i++)
        out.bins[i] = in.bins[8 - i];
    log[in.tag] = out;
    ratios[in.tag & 1] = zero * (1e38f * (zero + 1e38f));
    return out;
}

int main(void)
{
    Record (*volatile call)(Record, Record *, float *, float) = kernel;
    Record log[5], record = {0, 2.5, {1, 2, 3, 4, 5, 6, 7, 8, 9}, 1};
    float ratios[2];
    memset(log, 0x5a, sizeof log);
    for (int i = 0; i < 5; i++)
        record = call(record, log, ratios, 0);
    printf("checksum=%d %d %d %d\n", record.bins[0], log[3].bins[5], log[4].flag, ratios[0] != ratios[0]);
    return 0;
}
