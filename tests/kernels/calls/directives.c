// Each directive changes the schedule and none the result. tests/cosim/schedules.sh reads its report.
#include <stdint.h>
#include <stdio.h>

static unsigned scramble(unsigned v)
{
#pragma HLS inline off
    return (v ^ v >> 7) * 40503u;
}

unsigned kernel(const uint16_t in[96], const uint8_t order[96], uint32_t table[96], float scale[96])
{
    uint16_t banked[96], rows[3][40];
#pragma HLS array_partition variable=banked cyclic factor=4
#pragma HLS array_partition variable=rows complete dim=1
    unsigned sum = 0;
    for (int i = 0; i < 96; i++) { // slowed
#pragma HLS pipeline II=3
        banked[i] = in[i];
    }
    for (int i = 0; i < 96; i++) { // by four
#pragma HLS unroll factor=4
        sum += banked[i] ^ i;
    }
    for (int r = 0; r < 3; r++) {
        for (int x = 0; x < 40; x++) { // kept apart
#pragma HLS loop_flatten off
#pragma HLS unroll off=true
            rows[r][x] = in[r * 20 + x];
        }
    }
    for (int x = 0; x < 40; x++) // three rows
        sum += rows[0][order[x] / 3] * 3 + rows[1][order[x] / 4] - rows[2][order[x] / 5];
    for (int i = 0; i < 96; i++) { // promised
#pragma HLS dependence variable=scale inter false
        scale[order[i]] *= 1.5f;
    }
    for (int i = 0; i < 96; i++) { // in sequence
#pragma HLS pipeline off
        table[i] = in[i] + 1u;
    }
    for (int i = 0; i < 2; i++) // calls
        sum = scramble(scramble(sum) + 1);
    return sum;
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
    static uint16_t in[96];
    static uint8_t order[96];
    static uint32_t table[96];
    static float scale[96];
    for (int t = 0; t < 2; t++) {
        for (int i = 0; i < 96; i++)
            in[i] = (uint16_t)rnd(), order[i] = (uint8_t)(i * 7 % 96), scale[i] = (float)(rnd() % 999);
        mix(kernel(in, order, table, scale));
        for (int i = 0; i < 96; i++)
            mix(table[i]), mix((uint64_t)scale[i]);
    }
    printf("checksum=%016llx\n", checksum);
    return 0;
}
