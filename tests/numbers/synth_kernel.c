// Has one of everything that `hwkit synth` counts, and more ports than an iCE40 has pins. The sum
// puts one net on both inputs of a carry cell, on which nextpnr's router would loop.
#include <stdint.h>

uint8_t kernel(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint8_t address)
{
    static uint16_t history[1024];
    uint8_t x = (a ^ b) >> 56, y = c ^ d;
    uint16_t old = history[4 * address + y % 4];
    history[x + (a & 0x300)] = (old >> 4) * y + x;
    return (old >> 8) + ((old >> 8 & 0x0c) | (y & 0xf3)) + old;
}

int main(void)
{
    return kernel(1, 2, 3, 4, 5);
}
