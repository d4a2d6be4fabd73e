// Arrays as streams, with a table and a result behind AXI4-Lite.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct { int16_t re, im; uint16_t tag; } Sample;

void kernel(const Sample in[3][20], float *out, const int8_t gains[5], bool negate, short bias,
            int64_t *total)
{
#pragma HLS interface axis port=in
#pragma HLS interface axis port=out
#pragma HLS interface s_axilite port=gains
#pragma HLS interface s_axilite port=negate
#pragma HLS interface s_axilite port=total
    int64_t sum = *total;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 20; column++) {
            Sample sample = in[row][column];
            int value = (sample.re - sample.im) * gains[sample.tag % 5] + bias;
            if (value & 1)
                *out++ = negate ? -value : value;
            sum += value;
        }
    }
    *total = sum;
}

int main(void)
{
    Sample in[3][20];
    int64_t total = 1LL << 40;
    for (int launch = 0; launch < 3; launch++) {
        float out[60] = {0};
        int8_t gains[5] = {1, -3, 5, (int8_t)launch, 127};
        for (int i = 0; i < 60; i++)
            in[i / 20][i % 20] = (Sample){i * i, 7 * i / 3 + launch, 11 * i / 2};
        kernel(in, out, gains, launch == 1, (short)-launch, &total);
        printf("%lld %g %g %g\n", (long long)total, out[0], out[10], out[59]);
    }
    return 0;
}
