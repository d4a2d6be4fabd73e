#include "common.h"

int main(void)
{
    const Point square[SIDES] = {{1, 1}, {3, 1}, {3, 3}, {1, 3}};
    testbench_only = kernel(square);
    bias = 0;
    return testbench_only != 174 || kernel(square) != 272;
}
