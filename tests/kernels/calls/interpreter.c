// A switch within a switch, in a loop: timed code is written once for each case.
#include <stdint.h>
#include <stdio.h>

uint32_t kernel(const uint8_t program[64], uint32_t a)
{
    uint32_t b = 1;
    for (int pc = 0; pc < 64; pc++) {
        unsigned operand = program[pc] & 7;
        switch (program[pc] >> 5) {
        case 0:
            switch (operand) {
            case 0: a += b; break;
            case 1: a ^= b << 3; break;
            case 2: b = a - b; break;
            case 4: b = ~a; break;
            case 5: a = a >> 1 | b << 31; break;
            case 7: pc += a & 1; break;
            }
            break;
        case 1: a += operand; break;
        case 2: b ^= a >> operand; break;
        case 3: a *= 2 * operand + 1; break;
        case 5: b += a < b; break;
        case 6: pc += operand & 1; break;
        default: a = b - a;
        }
    }
    return a ^ b;
}

int main(void)
{
    uint8_t program[64];
    uint32_t state = 1, sum = 0;
    for (int run = 0; run < 20; run++) {
        for (int i = 0; i < 64; i++)
            program[i] = (uint8_t)((state = state * 1664525 + 1013904223) >> 24) & (i % 3 ? 0xff : 0x1f);
        sum = kernel(program, sum);
    }
    printf("checksum=%08x\n", sum);
    return 0;
}
