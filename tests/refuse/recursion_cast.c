// A cast does not hide a cycle.
static int (*again)(unsigned);

static int count_down(int n) { return n ? again(n - 1) + 1 : 0; } // refuse recursion

int kernel(int n)
{
    again = (int (*)(unsigned))count_down;
    return count_down(n);
}
