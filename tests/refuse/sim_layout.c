// Hardware that could tell that a field was stripped, or that copies a component.
#include <hwkit/hwkit.h>
#include <string.h>

typedef struct {
    SIM_ONLY int line;
    int key, pair[2];
} Entry;

typedef union { // refuse sim-layout
    int word;
    SIM_ONLY float view;
} Overlay;

typedef struct {
    HwComponent base;
    int x, y;
    Entry entries[4];
    Overlay overlay;
} Block;

static void run(Block *self)
{
    Entry loose = {1, 2, 3, 4}; // refuse sim-layout
    self->y = sizeof(Entry); // refuse sim-layout
    self->y += offsetof(Entry, key); // refuse sim-layout
    self->y += *(int *)&loose; // refuse sim-layout
    self->y += memcmp(&loose, self->entries, 8); // refuse sim-layout
    memset(self, 0, sizeof *self); // refuse sim-layout
    Block saved = *self; // refuse component-copy
    self->y += saved.x;

    memset(self->entries, 0, sizeof self->entries);
    memcpy(&loose, &self->entries[1], sizeof(Entry));
    self->y += sizeof self->entries / sizeof self->entries[0] + sizeof(Entry *) + sizeof loose.pair;
}

HW_COMPONENT(Block, HW_ON_START(run), HW_IN(x), HW_OUT(y));
