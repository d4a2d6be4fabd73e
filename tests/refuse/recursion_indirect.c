// Recursion through other functions and through pointers. Two tables of one type are no cycle.
static int is_odd(int n);
static int is_even(int n) { return n == 0 || is_odd(n - 1); }
static int is_odd(int n) { return n != 0 && is_even(n - 1); } // refuse recursion

static long (*next_step)(long);
static long count_down(long n) { return n ? next_step(n - 1) : 0; } // refuse recursion

static short twice(short x) { return 2 * x; }
static short negate(short x) { return -x; }
static short (*const inner[])(short) = {twice, negate};
static short by_parity(short x) { return inner[x & 1](x); }
static short (*const outer[])(short) = {by_parity, twice};

int kernel(int n)
{
    next_step = count_down;
    return is_even(n) + next_step(n) + outer[n & 1](n);
}
