// Mistakes in tables, and fields that cannot be ports.
#include <hwkit/hwkit.h>

typedef struct { int value; SIM_ONLY int tag; } Tagged;

typedef struct {
    HwComponent base;
    int x, y;
    SIM_ONLY int debug;
    int *address; // refuse port-type
    HW_STREAM(Tagged) tagged; // refuse port-type
    HW_STREAM(int) in;
    HW_STREAM(int) forgotten; // refuse component-table
} Block;

static void run(Block *self) { self->y = self->x; }

HW_COMPONENT(Block, HW_ON_START(run), HW_IN(x), HW_IN(address), HW_STREAM_IN(tagged),
             HW_FREE_RUNNING(run), // refuse component-table
             HW_OUT(x), // refuse component-table
             HW_OUT(z), // refuse component-table
             HW_OUT(debug), // refuse component-table
             HW_IN(in), // refuse component-table
             HW_STREAM_OUT(y), // refuse component-table
             HW_INOUT(y)); // refuse component-table

typedef struct { int x; HwComponent base; } Backwards;
HW_COMPONENT(Backwards, HW_IN(x)); // refuse component-table

typedef struct { HwComponent base; int x; } Idle;
HW_COMPONENT(Idle, HW_IN(x)); // refuse component-table

typedef struct { HwComponent base; } Borrowed;
HW_COMPONENT(Borrowed, HW_ON_START(run)); // refuse component-table

typedef struct { HwComponent base; } Absent;
void absent_run(Absent *self);
HW_COMPONENT(Absent, HW_ON_START(absent_run)); // refuse undefined
