// Effects whose order C leaves open, beside some that look alike and are safe.
#include <hwkit/hwkit.h>

typedef struct { int a, b; } Pair;

typedef struct {
    HwComponent base;
    HW_STREAM(int) in, other, out;
    int stack[8], depth, calls;
} Block;

static int subtract(int a, int b) { return a - b; }
static int take(Block *self) { return hw_read(self->in); }
static int pop(Block *self) { return self->stack[--self->depth & 7]; }
static int step(int *seed) { return *seed *= 5; }
static int counted(Block *self, int x) { self->calls++; return x; }

static void fire(Block *self)
{
    bool last;
    int i = 0, seed = 1, other_seed = 2;
    int x = subtract(hw_read(self->in), hw_read(self->in)); // refuse unsequenced
    x += hw_read(self->in) + hw_read(self->other); // refuse unsequenced
    x += take(self) - take(self); // refuse unsequenced
    self->stack[hw_read(self->in) & 7] = hw_read(self->in); // refuse unsequenced
    Pair swapped = {.b = hw_read(self->in), .a = hw_read(self->in)}; // refuse unsequenced
    x += subtract(hw_read_last(self->in, &last), last); // refuse unsequenced
    x += subtract(pop(self), pop(self)); // refuse unsequenced
    x += subtract(step(&seed), step(&seed)); // refuse unsequenced
    x += seed + step(&seed); // refuse unsequenced
    self->stack[i] = i++; // refuse unsequenced

    Pair ordered = {hw_read(self->in), hw_read(self->in)};
    x += hw_read(self->in) && hw_read(self->in) ? hw_read(self->in) : hw_read(self->other);
    x += subtract(step(&seed), step(&other_seed));
    x += subtract(counted(self, 1), counted(self, 2));
    x += step(&seed) << 8 | step(&seed);
    seed = step(&seed);
    self->stack[self->depth++ & 7] = hw_read(self->in);
    hw_write_last(self->out, hw_read_last(self->in, &last) + x + swapped.a + ordered.a, last);
}

HW_COMPONENT(Block, HW_FREE_RUNNING(fire), HW_STREAM_IN(in), HW_STREAM_IN(other), HW_STREAM_OUT(out));
