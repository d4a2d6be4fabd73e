// A struct of no size has no pin, as an argument or as the result.
typedef struct {} Nothing;

Nothing kernel(Nothing tag, int x, int *out)
{
    *out = x + 1;
    return tag;
}

int main(void)
{
    int out = 0;
    kernel((Nothing){}, 41, &out);
    return out != 42;
}
