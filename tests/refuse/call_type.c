// Without a prototype, C does not check a call.
static long scale(long x, double by) { return x * by; }
static long shift(long x, double by) { return x + by; }

int kernel(int x)
{
    long (*any)() = x > 0 ? scale : shift;
    return any(x); // refuse call-type
}
