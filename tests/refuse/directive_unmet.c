// Directives that are understood and cannot be met.
int kernel(int table[64], int n)
{
    int at = 0;
    for (int i = 0; i < 64; i++) {
#pragma HLS pipeline II=1 // warn directive-unmet
        at = table[table[table[at & 63] & 63] & 63];
    }
    for (int i = 0; i < n; i++) {
#pragma HLS unroll // warn directive-unmet
        at ^= table[i];
    }
    return at;
}
