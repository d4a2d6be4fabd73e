// The usual Vitis kernel: three masters, and everything else in registers.
#include <stdio.h>

int kernel(const int *a, const int *b, int *sum, int n)
{
#pragma HLS interface m_axi port=a offset=slave bundle=gmem0 depth=1024
#pragma HLS INTERFACE mode=m_axi port=b bundle=gmem1
#pragma HLS interface m_axi port=sum
#pragma HLS interface s_axilite port=a bundle=control
#pragma HLS interface s_axilite port=n
#pragma HLS interface s_axilite port=return
    int total = 0;
    for (int i = 0; i < n; i++) {
        sum[i] = a[i] + b[i];
        total += a[i];
    }
    return total;
}

int main(void)
{
    static int a[1100], b[1100], sum[1101];
    static const int lengths[] = {-3, 0, 1, 2, 16, 17, 1100};
    for (int i = 0; i < 1100; i++)
        a[i] = 7 * i, b[i] = -i * i;
    for (int k = 0; k < 7; k++) {
        int n = lengths[k], used = n > 0 ? n : 0;
        if (kernel(a, b, sum, n) != 7 * used * (used - 1) / 2 || sum[used] != 0)
            return 1;
        for (int i = 0; i < n; i++)
            if (sum[i] != 7 * i - i * i)
                return 1;
    }
    puts("ok");
    return 0;
}
