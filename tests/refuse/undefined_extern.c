// Chains a block cipher over four words; the cipher is declared but never defined.
#include <stdint.h>
#include <stdio.h>

extern uint32_t vendor_encrypt(uint32_t block, uint32_t key);

void kernel(uint32_t data[4], uint32_t key, uint32_t iv)
{
    for (int i = 0; i < 4; i++) {
        iv = vendor_encrypt(data[i] ^ iv, key); // refuse undefined
        data[i] = iv;
    }
}

static uint64_t rng_state = 0x53529dbbu;
static uint32_t rnd(void)
{
    rng_state = rng_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(rng_state >> 32);
}
static unsigned long long checksum = 1;
static void mix(uint64_t v) { checksum = (checksum ^ (checksum >> 29) ^ v) * 0x100000001b3u + 1; }

int main(void)
{
    uint32_t data[4];
    for (uint32_t t = 0; t < 3; t++) {
        for (int i = 0; i < 4; i++)
            data[i] = t == 2 ? UINT32_MAX : rnd();
        kernel(data, rnd(), t);
        for (int i = 0; i < 4; i++)
            mix(data[i]);
    }
    printf("checksum=%016llx\n", checksum);
    return 0;
}
