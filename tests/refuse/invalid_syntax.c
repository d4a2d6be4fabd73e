#define TWICE(x) ((x) + )

int kernel(int x)
{
    x += undeclared; // refuse invalid-c
    return TWICE(x); // refuse invalid-c
}
