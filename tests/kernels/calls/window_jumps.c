// A stencil whose rows are visited out of order and cut short, so its window has to start again.
#include <stdint.h>
#include <stdio.h>

void kernel(const uint8_t in[24][32], const uint8_t rows[12], int width, uint16_t out[12][32])
{
    for (int r = 0; r < 12; r++)
        for (int x = 1; x < width; x++)
            out[r][x] = in[rows[r]][x - 1] + 2 * in[rows[r]][x] + 3 * in[rows[r]][x + 1] +
                        in[rows[r] + 1][x];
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
    static uint8_t in[24][32], rows[12];
    static uint16_t out[12][32];
    for (int t = 0; t < 8; t++) {
        for (int i = 0; i < 24 * 32; i++)
            in[i / 32][i % 32] = (uint8_t)rnd();
        for (int r = 0; r < 12; r++)
            rows[r] = (uint8_t)(t % 2 ? rnd() % 23 : 3 + r - r / 5);
        kernel(in, rows, t < 4 ? 31 : t * t % 7, out);
        for (int i = 0; i < 12 * 32; i++)
            mix(out[i / 32][i % 32]);
    }
    printf("checksum=%016llx\n", checksum);
    return 0;
}
