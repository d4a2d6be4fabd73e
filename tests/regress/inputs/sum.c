#ifndef COUNT
#define COUNT 20
#endif

short sum(const short values[COUNT])
{
    short total = 0;
    for (int i = 0; i < COUNT; i++)
        total += values[i];
    return total;
}

int main(void)
{
    short values[COUNT] = {3, 4};
    return sum(values) != 7;
}
