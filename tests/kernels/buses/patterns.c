// Loops over m_axi pointers that are bursts, and loops that must not be.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct { int32_t key; int16_t low, high; int32_t unused; } Entry;

unsigned kernel(int job, int32_t *data, const uint8_t *bytes, Entry *entries, int table[16], unsigned n)
{
#pragma HLS interface m_axi port=data
#pragma HLS interface m_axi port=bytes offset=off
#pragma HLS interface m_axi port=entries offset=direct
    unsigned count = 0;
    int32_t local[32];
    switch (job) {
    case 0: for (unsigned i = 0; i <= n; i++) data[i] = 3 * data[i] + table[i % 16]; break;
    case 1: for (unsigned i = 1; i < n; i++) data[i] += data[i - 1] ^ data[i + 1]; break;
    case 2: for (unsigned i = 0; i < n; i++) data[i + 2] = data[i] + 1; break;
    case 3: for (unsigned i = 0; i < n; i++) data[bytes[i] % 8]++; break;
    case 4: for (unsigned i = 0; i < n; i++) if (bytes[i] & 4) data[count++] = bytes[i]; break;
    case 5: for (unsigned i = 0; i + 2 < n; i += 3) *data++ = bytes[i] + 2 * bytes[i + 1] - bytes[i + 2]; break;
    case 6: for (const Entry *e = entries, *end = e + n; e != end; e++) count += e->key; break;
    case 7: for (unsigned i = n; i > 0; i--) entries[i].high = (int16_t)data[-(int)i]; break;
    case 8: while (bytes[count] != 200 && count < n) count++; break;
    case 9:
        for (unsigned row = 0; row < n % 5; row++)
            for (unsigned column = 0; column < 20; column++)
                table[(row + column) % 16] += data[24 * row + column];
        break;
    case 10:
        memcpy(local, data + n, sizeof local);
        memset(data, 1, 4 * (n % 30));
        count = local[n % 32] + data[0];
        break;
    case 11:
        for (unsigned i = 0; i + 1 < n; i += 2) {
            int32_t second = data[i + 1], first = data[i];
            data[i] = second;
            data[i + 1] = first ^ bytes[0] ^ bytes[2];
        }
        break;
    default: for (uint8_t i = 250; n--; i++) count = 3 * count + bytes[i];
    }
    return count;
}

int main(void)
{
    static int32_t data[400];
    static uint8_t bytes[256];
    static Entry entries[101];
    static int table[16];
    static const unsigned lengths[] = {0, 1, 2, 3, 19, 99};
    unsigned hash = 1;
    for (int job = 0; job < 13; job++) {
        for (int k = 0; k < 6; k++) {
            for (unsigned i = 0; i < 400; i++) {
                data[i] = (int32_t)(hash = hash * 1103515245 + 12345) >> 8;
                bytes[i % 256] = hash >> 20;
                entries[i % 101].key = (int32_t)(hash >> 12);
            }
            hash += kernel(job, data + 100, bytes, entries, table, lengths[k]);
            for (unsigned i = 0; i < 400; i++)
                hash = 31 * hash + data[i] + entries[i % 101].high + table[i % 16];
        }
        printf("%d %08x\n", job, hash);
    }
    return 0;
}
