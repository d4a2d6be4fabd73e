// The kernel counts one bin past its parameter's declared size, into the caller's larger array.
#include <stdio.h>

void kernel(const unsigned char x[32], unsigned bins[8])
{
    for (int i = 0; i < 32; i++)
        bins[(x[i] & 7) + 1]++;
}

int main(void)
{
    unsigned char x[32];
    unsigned bins[9] = {0};
    for (int i = 0; i < 32; i++)
        x[i] = (unsigned char)(i * 5);
    kernel(x, bins);
    return bins[0] != 0 || bins[8] != 4;
}
