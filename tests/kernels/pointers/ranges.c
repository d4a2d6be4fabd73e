// Pointer parameters that bound one array, beside two that are only checked for overlap.
#include <stddef.h>
#include <stdio.h>

short pool[6] = {1, 2, 3, 4, 5, 6};

static ptrdiff_t lower_bound(const int *begin, const int *end, int key)
{
    const int *low = begin, *high = end;
    while (low < high) {
        const int *middle = low + (high - low) / 2;
        if (*middle < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low - begin;
}

int kernel(const int *begin, const int *end, char *first, char *last, const short *item,
           unsigned *to, const unsigned *from)
{
    int sum = 0;
    for (const int *p = begin; p != end; p++)
        sum += *p;
    while (first < last) {
        char kept = *first;
        *first++ = *last;
        *last-- = kept;
    }
    for (const unsigned *stop = from + (end - begin > 2); from < stop; from++, to++)
        if (to != from)
            *to = *from;
    pool[item - pool] += 10;
    return sum * 100 + (int)lower_bound(begin, end, 7);
}

int main(void)
{
    static const int sorted[] = {1, 3, 4, 7, 9, 12, 20};
    static const unsigned from = 77;
    char text[] = "abcdefg";
    unsigned to = 0, checksum = 0;
    for (int n = 0; n < 6; n++)
        checksum = checksum * 31 + kernel(sorted + 1, sorted + 1 + n, text, text + n, pool + n % 4, &to, &from);
    printf("checksum=%u %s %u %d %d\n", checksum, text, to, pool[1], pool[3]);
    return 0;
}
