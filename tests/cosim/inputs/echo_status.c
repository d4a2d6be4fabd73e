// Ends with the number on its standard input, by exit if it has an argument.
#include <stdio.h>
#include <stdlib.h>

int same(int x) { return x; }

int main(int argc, char **argv)
{
    int status = 1;
    scanf("%d", &status);
    if (argc > 1)
        exit(same(status));
    return same(status);
}
