// Pointers of unknown size, walked backwards from one past the end of static, stack and heap arrays,
// beside a private static that is written through a pointer too.
#include <stdio.h>
#include <stdlib.h>

static void remember(int *history, int value) { history[value & 3] += value; }

static int kernel(const short *end, long *out, int n)
{
    static int history[4];
    while (n--) {
        remember(history, *--end);
        *--out = history[n & 3];
    }
    return history[0];
}

int main(void)
{
    static short fixed[3000];
    static long fixed_out[3000];
    short local[9];
    long local_out[9], *heap = calloc(3000, sizeof *heap);
    for (int i = 0; i < 3000; i++)
        fixed[i] = local[i % 9] = (short)(i * 37);
    long sum = kernel(fixed + 3000, heap + 3000, 3000);
    sum += kernel(local + 9, fixed_out + 3000, 9);
    sum += kernel(fixed + 9, local_out + 9, 9);
    sum += kernel(NULL, NULL, 0);
    printf("checksum=%ld\n", sum + heap[0] + fixed_out[2995] + local_out[0]);
    free(heap);
    return 0;
}
