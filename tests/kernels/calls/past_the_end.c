// The last count lands on the neighbouring array, which is then overwritten. It must not wrap around.
#include <stdio.h>

void kernel(const unsigned char keys[8], int counts[4], int total[1])
{
    for (int i = 0; i < 8; i++)
        counts[(keys[i] & 3) + 1]++;
    total[0] = counts[0] + counts[3];
}

int main(void)
{
    struct { int counts[4], total[1]; } data = {0};
    kernel((const unsigned char[]){3, 1, 2, 3, 0, 7, 2, 2}, data.counts, data.total);
    printf("checksum=%d %d\n", data.counts[0], data.total[0]);
    return 0;
}
