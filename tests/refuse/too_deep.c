#define TIMES_8(x) x x x x x x x x

int kernel(int x)
{
    return x TIMES_8(TIMES_8(TIMES_8(TIMES_8(TIMES_8(+x))))); // refuse too-deep
}
