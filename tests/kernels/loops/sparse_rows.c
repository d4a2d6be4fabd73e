// Sparse matrix times vector; the inner bounds are loaded, and some rows are short or empty.
// iterations: 600
#include <stdint.h>
#include <stdio.h>

void kernel(const int16_t start[121], const uint8_t column[600], const int16_t value[600],
            const int16_t x[256], int32_t y[120])
{
    for (int row = 0; row < 120; row++) {
        int32_t sum = 0;
        for (int k = start[row]; k < start[row + 1]; k++)
            sum += value[k] * x[column[k]];
        y[row] = sum;
    }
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
    static int16_t start[121], value[600], x[256];
    static uint8_t column[600];
    static int32_t y[120];
    for (int t = 0; t < 3; t++) {
        for (int row = 0; row <= 120; row++)
            start[row] = (int16_t)(5 * row - (row % 40 == 7 ? 5 : row % 3 == 1 ? 4 : 0));
        for (int k = 0; k < 600; k++)
            column[k] = (uint8_t)rnd(), value[k] = (int16_t)rnd(), x[k % 256] = (int16_t)rnd();
        kernel(start, column, value, x, y);
        for (int row = 0; row < 120; row++)
            mix(y[row]);
    }
    printf("checksum=%016llx\n", checksum);
    return 0;
}
