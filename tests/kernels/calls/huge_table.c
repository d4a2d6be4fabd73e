// A table large enough for its Verilog to be filled from long constants, the last of them partly,
// and one as large that is mostly zeros.
#include <stdint.h>

enum { WORDS = 33001, READS = 8 };

static const uint16_t dense[WORDS] = {
    [0] = 0x1236,          [1] = 7,         [3 ... 126] = 5,
    [127] = 0xffff,        [128] = 0x8001,  [129 ... 32767] = 99,
    [32768 ... 32999] = 1, [33000] = 0xbeef};
static const uint16_t sparse[WORDS] = {[1] = 3, [32768] = 0x100};

void kernel(const uint16_t at[READS], uint16_t found[READS])
{
    for (int i = 0; i < READS; i++)
        found[i] = dense[at[i]] ^ sparse[at[i]];
}

int main(void)
{
    const uint16_t at[READS] = {0, 1, 2, 127, 128, 32767, 32768, WORDS - 1};
    uint16_t found[READS];
    kernel(at, found);
    for (int i = 0; i < READS; i++)
        if (found[i] != (dense[at[i]] ^ sparse[at[i]]))
            return 1;
    return 0;
}
