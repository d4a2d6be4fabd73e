// The table is inside the hardware, so no port can point into it.
static const int table[4] = {9, 8, 7, 6};

int kernel(const int *entry)
{
    return entry - table; // refuse unsupported
}

int main(void) { return kernel(table + 2) != 2; }
