// Applies a gain read from a calibration file; the result depends on file input.
#include <stdint.h>
#include <stdio.h>

int64_t kernel(int32_t sample)
{
    int16_t gain = 256, stored;
    FILE *f = fopen("calibration.bin", "rb"); // refuse io
    if (f) {
        if (fread(&stored, sizeof stored, 1, f) == 1) // refuse io
            gain = stored;
        fclose(f);
    }
    return (int64_t)sample * gain / 256;
}

static uint64_t rng_state = 0xfa021849u;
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
    mix(kernel(INT32_MIN));
    mix(kernel((int32_t)rnd()));
    printf("checksum=%016llx\n", checksum);
    return 0;
}
