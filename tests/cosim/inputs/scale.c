#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { short re, im; } Sample;

int peak;

int scale(const Sample *in, Sample *out, unsigned char marks[8], int n)
{
    int total = 0;
    for (int i = 0; i < n; i++) {
        out[i].re = in[i].re;
        out[i].im = in[i].im ^ 0x55;
        marks[i] = (unsigned char)i;
        total += in[i].re;
    }
    peak = total | 1;
    return total - n;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    Sample in[16], *out = calloc(16, sizeof *out);
    unsigned char marks[16] = {0};
    for (int i = 0; i < 16; i++)
        in[i] = (Sample){(short)(i + 1), (short)(3 * i)};
    if (!strcmp(mode, "idle"))
        return 0;
    if (!strcmp(mode, "crash"))
        abort();
    scale(in, out, marks, 0);
    int result = scale(in, out, marks, !strcmp(mode, "long") ? 12 : 8);
    printf("%d %d %s", result, peak, mode);
    free(out);
    return !strcmp(mode, "fail") ? 7 : 0;
}
