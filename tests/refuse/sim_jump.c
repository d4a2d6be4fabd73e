// Jumps across the edge of simulation-only code.
#include <hwkit/hwkit.h>

int kernel(int x)
{
    SIM_ONLY if (x < 0) return 0; // refuse sim-jump
    for (int i = 0; i < 4; i++) {
        SIM_ONLY if (i == x) break; // refuse sim-jump
        SIM_ONLY switch (x) { case 1: continue; default: break; } // refuse sim-jump
        SIM_ONLY { goto done; } // refuse sim-jump
        x += i;
    }
    if (x == 7)
        goto inside; // refuse sim-jump
    SIM_ONLY { inside:; }
    switch (x) {
    case 0: x++;
        SIM_ONLY { case 1:; } // refuse sim-jump
    }
    SIM_ONLY for (int i = 0;; i++) { again: if (i++ < 2) goto again; else break; }
done:
    return x;
}
