// Master ports that cannot be built, or are not listed as they must be.
#include <hwkit/hwkit.h>

typedef struct { char bytes[12]; } Odd;

typedef struct {
    HwComponent base;
    int plain;
    HW_MASTER(int) good;
    HW_MASTER(Odd) odd; // refuse port-type
    HW_MASTER(int) many[2]; // refuse port-type
    HW_MASTER(int) forgotten; // refuse component-table
} Block;

static void run(Block *self) { hw_store(self->good, 0, self->plain); }

HW_COMPONENT(Block, HW_ON_START(run), HW_MASTER_PORT(odd), HW_MASTER_PORT(many),
             HW_IN(good), // refuse component-table
             HW_MASTER_PORT(plain)); // refuse component-table
