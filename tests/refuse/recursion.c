// Ackermann's function; the nested recursion has no static depth bound.
#include <stdint.h>
#include <stdio.h>

static uint32_t ackermann(uint32_t m, uint32_t n)
{
    if (m == 0)
        return n + 1;
    return ackermann(m - 1, n ? ackermann(m, n - 1) : 1); // refuse recursion
}

uint32_t kernel(uint32_t m, uint32_t n)
{
    return ackermann(m, n);
}

static uint32_t rng_state = 0x109d2569u;
static uint32_t rnd(void)
{
    rng_state ^= rng_state << 13;
    rng_state ^= rng_state >> 17;
    return rng_state ^= rng_state << 5;
}
static unsigned long long checksum = 1;
static void mix(uint64_t v) { checksum = (checksum ^ (checksum >> 29) ^ v) * 0x100000001b3u + 1; }

int main(void)
{
    mix(kernel(0, UINT32_MAX));
    for (uint32_t m = 0; m < 4; m++)
        mix(kernel(m, rnd() % 4));
    printf("checksum=%016llx\n", checksum);
    return 0;
}
