// cosim: --top kernel --timed
// Long enough to get seams, outside a loop and inside one, and for clang to build its RTL model.
#include <stdint.h>

#define STEP(x, y, z)                      \
    for (uint32_t i = 0; i < (y & 3); i++) \
        x += a[(i + z) & 15] ^ first;      \
    if (x % 8 == 1)                        \
        a[y & 15] = z;                     \
    y += x >> 3;
#define THREE STEP(u, v, w) STEP(v, w, u) STEP(w, u, v)
#define FIVE(steps) steps steps steps steps steps

uint32_t kernel(uint32_t a[16], uint32_t rounds)
{
    uint32_t first = a[0], u = 1, v = 2, w = 3;
    FIVE(FIVE(THREE THREE))
    while (rounds--) {
        FIVE(FIVE(THREE))
        if (u % 4 == 0)
            break;
        FIVE(FIVE(THREE))
    }
    return u ^ v ^ w;
}

int main(void)
{
    uint32_t a[16];
    for (uint32_t i = 0; i < 16; i++)
        a[i] = (i + 1) * 2654435761U;
    for (uint32_t rounds = 0; rounds < 6; rounds++)
        a[rounds] = kernel(a, rounds);
    return 0;
}
