// A second-order recurrence through memory, walked downwards with a conditional store.
// iterations: 498
#include <stdint.h>
#include <stdio.h>

void kernel(uint32_t y[500], const uint8_t x[500])
{
    for (int i = 497; i >= 0; i--)
        if (x[i] & 3)
            y[i] = y[i + 1] + (y[i + 2] ^ x[i]);
}

static uint32_t rng_state = 0x9e3779b9u;
static uint32_t rnd(void)
{
    rng_state = rng_state * 1664525u + 1013904223u;
    return rng_state ^ (rng_state >> 15);
}
static unsigned long long checksum = 1;
static void mix(uint64_t v) { checksum = (checksum ^ (checksum >> 29) ^ v) * 0x100000001b3u + 1; }

int main(void)
{
    static uint32_t y[500];
    static uint8_t x[500];
    for (int t = 0; t < 3; t++) {
        for (int i = 0; i < 500; i++)
            x[i] = (uint8_t)rnd(), y[i] = rnd();
        kernel(y, x);
        for (int i = 0; i < 500; i++)
            mix(y[i]);
    }
    printf("checksum=%016llx\n", checksum);
    return 0;
}
