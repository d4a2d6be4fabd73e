// A definition that is hard to find: declared before, named by a macro, in the old style, with a
// register parameter. A shared pointer is defined after it.
#include <stdio.h>

#define NAME(a, b) a##b
int kernel() __attribute__((noinline));
static const char decoy[] = "int kernel(void) {";
extern int *cursor;

int (NAME(ker, nel))(count, step)
    register int count;
    char step;
{
    int sum = 0;
    while (count--)
        sum += cursor[count] += step;
    return sum;
}

int *cursor;

int main(void)
{
    int first[6] = {1, 2, 3, 4, 5, 6}, second[2] = {0};
    cursor = first;
    int sum = kernel(6, -2);
    cursor = second;
    sum += kernel(2, decoy[0]);
    printf("checksum=%d %d %d\n", sum, first[5], second[1]);
    return 0;
}
