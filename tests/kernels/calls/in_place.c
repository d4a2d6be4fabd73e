// Both arguments are the same buffer, which does no harm here.
#include <stdio.h>

void kernel(const int *in, int *out, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = 3 * in[i] + 1;
}

int main(void)
{
    int data[20] = {5, 6, 7};
    kernel(data, data, 20);
    printf("checksum=%d %d\n", data[2], data[19]);
    return 0;
}
