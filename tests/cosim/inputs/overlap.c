// In C the second read sees the write. Hardware, which takes the two for separate memories, reads once.
int smear(const int *in, int *out)
{
    int first = in[1];
    out[0] = first + 1;
    return in[1] - first;
}

int main(void)
{
    int data[2] = {3, 4};
    smear(data, data + 1);
    return 0;
}
