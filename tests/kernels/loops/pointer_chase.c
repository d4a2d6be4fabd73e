// Each address is the word that the last iteration loaded.
// iterations: 400
#include <stdint.h>
#include <stdio.h>

unsigned kernel(const uint8_t next[256], uint8_t at, uint8_t visited[400])
{
    for (int i = 0; i < 400; i++)
        visited[i] = at = next[at];
    return at;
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
    static uint8_t next[256], visited[400];
    for (int t = 0; t < 3; t++) {
        for (int i = 0; i < 256; i++)
            next[i] = (uint8_t)rnd();
        mix(kernel(next, (uint8_t)t, visited));
        for (int i = 0; i < 400; i++)
            mix(visited[i]);
    }
    printf("checksum=%016llx\n", checksum);
    return 0;
}
