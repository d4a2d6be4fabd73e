// Every problem is reported in one run, and what only the testbench does is no problem.
#include <alloca.h>
#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

extern int missing_table[8];
static _Thread_local int per_thread; // refuse unsupported
typedef int Lanes __attribute__((vector_size(16)));

static int sum(int count, ...) // refuse varargs
{
    va_list rest;
    va_start(rest, count);
    int total = va_arg(rest, int);
    va_end(rest);
    return total;
}

static int storage(int n, int rows[][n])
{
    int window[n]; // refuse variable-length-array
    const int taps = 4;
    int mixed[taps][n]; // refuse variable-length-array
    int lines[2][taps + 1];
    int (*row)[n] = rows;
    int *scratch = alloca(n); // refuse heap
    int *table = calloc(n, sizeof *table); // refuse heap
    free(table);
    return window[0] + scratch[0] + row[0][0];
}

static int outside(int x)
{
    x += printf("%d", x); // refuse io
    x += getchar(); // refuse io
    x += rand(); // refuse undefined
    x += missing_table[x & 7]; // refuse undefined
    x += (int)tan(x); // refuse undefined
    __asm__("" : "+r"(x)); // refuse assembly
    FILE *log = stderr; // refuse io
    return x + (log != NULL);
}

static double numbers(double x)
{
    long double wide = x; // refuse unsupported-type
    double complex turn; // refuse unsupported-type
    Lanes lanes; // refuse unsupported-type
    _Atomic int counter; // refuse unsupported-type
    double folded = 0.1L;
    return folded + x * 0.5L; // refuse unsupported-type
}

int kernel(int x)
{
    static void *const places[] = {&&one, &&two};
    goto *places[x & 1]; // refuse unsupported
one:
    x += sum(1, x) + per_thread;
two:
    return storage(x, 0) + outside(x) + (int)numbers(x);
}

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(void)
{
    int *input = malloc(sizeof *input);
    return scanf("%d", input) + kernel(fibonacci(*input));
}
