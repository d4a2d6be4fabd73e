// What only the compiler can see.
int kernel(int x, float scale, void *out)
{
    static int counter;
    x += *(volatile int *)0x40000000; // refuse unsupported
    x += __atomic_fetch_add(&counter, 1, __ATOMIC_SEQ_CST); // refuse unsupported
    x += __builtin_powf(scale, x); // refuse unsupported
    *(int **)out = &counter; // refuse unsupported
    return x;
}
