/* C as it was written in 1989. */
#include "tables.inc"

int count;
int count;
static struct pair { int low, high; } unused_pair, *also_unused;

kernel(text, length)
    char *text;
    unsigned length;
{
    extern int weights[];
    register i;
    struct pair range;
    range.low = range.high = 0;
    for (i = 0; i < length; i++)
        if (text[i] < 'm') range.low += weight(text[i]); else range.high += weights[i & 3];
    printf("%d\n", range.low);
    tally();
    return abs(range.low - range.high) + strlen(text) + count;
}

weight(c) { return weights[c & 3]; }

main()
{
    return kernel("hello", 5) != 10;
}
