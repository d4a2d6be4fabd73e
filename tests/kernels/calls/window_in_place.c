// Loops that write what they also read: a table filled from its own last row, with rows repeated and
// out of order, and a reversal whose two ends may meet.
#include <stdint.h>
#include <stdio.h>

void kernel(uint16_t table[12][24], const uint8_t rows[16], uint16_t line[64], int n)
{
    for (int r = 0; r < 16; r++) {
        uint16_t *above = table[rows[r]];
        for (int x = 1; x < 24; x++) {
#pragma HLS loop_flatten
            above[x + 24] = above[x + 23] + (above[x] ^ above[x - 1]) + 1;
        }
    }
    for (int i = 0, j = n; i < 40; i++, j--) {
        uint16_t held = line[i];
        line[i] = line[j] + 1;
        line[j] = held;
    }
}

int main(void)
{
    static uint16_t table[12][24], line[64];
    uint8_t rows[16];
    unsigned long long checksum = 1;
    for (int t = 0; t < 8; t++) {
        for (int r = 0; r < 16; r++)
            rows[r] = (uint8_t)(t % 2 ? (r * r / 3 + t) % 11 : r * 2 / 3);
        kernel(table, rows, line, 40 + 3 * t);
        for (int i = 0; i < 12 * 24; i++)
            checksum = checksum * 1000003 + table[i / 24][i % 24] + line[i % 64];
    }
    printf("checksum=%016llx\n", checksum);
    return 0;
}
