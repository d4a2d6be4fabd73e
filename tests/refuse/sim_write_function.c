// In a plain function, parameters, statics and what the testbench passes are all hardware state.
#include <hwkit/hwkit.h>
#include <stdio.h>

static int total, buffer[4], calls;

static int draw(void)
{
    static int seed = 1;
    return seed *= 5;
}

int kernel(int *data, int *only_logged)
{
    SIM_ONLY total = 0; // refuse sim-write
    SIM_ONLY only_logged[0] = 1; // refuse sim-write
    SIM_ONLY buffer[0] = 1; // refuse sim-write
    SIM_ONLY calls++;
    printf("%d\n", draw()); // refuse stripped-argument
    return total += data[0] + draw();
}

int main(void) { return kernel(buffer, buffer) + calls; }
