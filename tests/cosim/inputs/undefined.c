int shift(int value, int count)
{
    int table[4] = {value, 1, 2, 3};
    table[value & 3] = count;
    return table[count] + 1000 / (value | 1); // reads past the table
}

int main(void)
{
    for (int count = 0; count < 8; count++)
        shift(77, count);
    return 0;
}
