// Counts primes with a sieve; the table is allocated on the heap with a run-time size.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int kernel(unsigned limit)
{
    unsigned char *composite = malloc((size_t)limit + 1); // refuse heap
    int count = 0;
    if (!composite)
        return -1;
    memset(composite, 0, (size_t)limit + 1);
    for (size_t p = 2; p <= limit; p++) {
        if (composite[p])
            continue;
        count++;
        for (size_t m = p * p; m <= limit; m += p)
            composite[m] = 1;
    }
    free(composite);
    return count;
}

static uint64_t rng_state = 0x4eb6bf9du;
static uint32_t rnd(void)
{
    rng_state = rng_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(rng_state >> 32);
}
static unsigned long long checksum = 1;
static void mix(uint64_t v) { checksum = (checksum ^ (checksum >> 29) ^ v) * 0x100000001b3u + 1; }

int main(void)
{
    mix(kernel(0));
    for (int t = 0; t < 3; t++)
        mix(kernel(rnd() % 2000));
    printf("checksum=%016llx\n", checksum);
    return 0;
}
