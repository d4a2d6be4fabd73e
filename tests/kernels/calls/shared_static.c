// The testbench calls the kernel's helpers too, and so shares their statics.
#include <stdio.h>

#define ENTRIES 16

static unsigned next(void)
{
    static unsigned seed = 1;
    return seed = seed * 1103515245 + 12345;
}

static inline unsigned square(unsigned x)
{
    static unsigned char ready, table[ENTRIES] = {0};
    for (; ready < ENTRIES; ready++)
        table[ready] = ready * ready;
    return table[x % ENTRIES];
}

unsigned kernel(unsigned x)
{
    return square(x) + next();
}

int main(void)
{
    unsigned checksum = 0;
    for (int i = 0; i < 4; i++) {
        checksum = checksum * 31 + kernel(next() >> 8);
        checksum += square(i);
    }
    printf("checksum=%u\n", checksum);
    return 0;
}
