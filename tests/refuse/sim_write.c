// Simulation-only code that changes hardware state, in each way that it could.
#include <assert.h>
#include <hwkit/hwkit.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    int *target;
} Handle;

typedef struct {
    HwComponent base;
    int x, y, table[4];
    char text[8];
    SIM_ONLY int *probe, *aimed_by_testbench;
    SIM_ONLY void (*hook)(int *);
} Block;

#define QUIETLY(statement) SIM_ONLY statement
#define RESET(self) do { SIM_ONLY (self)->y = 0; } while (0)

static void bump(int *p) { ++*p; }
static void bump_twice(int *p) { bump(p), bump(p); }
static int *first_of(Block *self) { return self->table; }
static int next(Block *self) { return self->y++; }
static void poke(Handle handle) { *handle.target = 1; }

SIM_ONLY static void observe(Block *self, int *value)
{
    self->y = 1; // refuse sim-write
    *value = 2; // refuse sim-write
}

static void run(Block *self)
{
    int local = self->x, *alias = &local;
    observe(self, &local);
    SIM_ONLY self->y++; // refuse sim-write
    SIM_ONLY local = 0; // refuse sim-write
    SIM_ONLY *alias += 1; // refuse sim-write
    SIM_ONLY bump_twice(&self->table[1]); // refuse sim-write
    SIM_ONLY first_of(self)[2] = 0; // refuse sim-write
    SIM_ONLY memset(self->table, 0, sizeof self->table); // refuse sim-write
    SIM_ONLY sscanf("1", "%d", &local); // refuse sim-write
    SIM_ONLY *(int *)(uintptr_t)&local = 0; // refuse sim-write
    SIM_ONLY __atomic_fetch_add(&local, 1, __ATOMIC_RELAXED); // refuse sim-write
    SIM_ONLY _Generic(0, int: local) = 1; // refuse sim-write
    SIM_ONLY { char scratch[++local]; } // refuse sim-write
    SIM_ONLY *strchr(self->text, 'a') = 0; // refuse sim-write
    SIM_ONLY { Block snapshot = *self; snapshot.y++; }
    SIM_ONLY self->probe = &self->y;
    SIM_ONLY *self->probe = 3; // refuse sim-write
    SIM_ONLY *self->aimed_by_testbench = 3; // refuse sim-write
    SIM_ONLY self->hook(&local); // refuse sim-write
    SIM_ONLY {
        int *pointers[2] = {0, &self->y}, **walker = pointers;
        *walker[1] = 0; // refuse sim-write
        Handle handle = {&local};
        poke(handle); // refuse sim-write
        void *erased = self;
        ((Block *)erased)->y = 0; // refuse sim-write
    }
    SIM_ONLY int before = local++; // refuse sim-write
    QUIETLY(self->y = 5); // refuse sim-write
    RESET(self); // refuse sim-write
    snprintf(self->text, sizeof self->text, "%d", local); // refuse sim-write
    printf("abc%n", &local); // refuse sim-write
    printf("%d\n", local++); // refuse stripped-argument
    printf("%d\n", next(self)); // refuse stripped-argument
    assert((local = 3) > 0); // refuse stripped-argument
    hw_delay(self, self->y--); // refuse stripped-argument
    observe(self, &self->table[local++]); // refuse stripped-argument
    self->y += *alias;
}

HW_COMPONENT(Block, HW_ON_START(run), HW_IN(x), HW_OUT(y));

void set_up(Block *block)
{
    block->aimed_by_testbench = &block->table[3];
    block->hook = bump;
}
