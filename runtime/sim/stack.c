#include "stack.h"

#include "context.h"
#include "simulation.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102
#endif

enum {
    ROOMY_SIZE = 8 << 20,
    ROOMY_COUNT = 256,
    CROWDED_SIZE = 256 << 10,
    GAP_SIZE = 64 << 10, // the largest page, and what aarch64 compilers assume of a guard
    MAX_SLAB_SIZE = 256 << 20,
    MAX_PROTECTED_GAPS = 8192, // two mappings each
    CANARY_SIZE = 64,
    // Tops are staggered over half a page, or every process would compete for the same cache sets.
    STAGGER_STEP = 64,
    STAGGER_STEPS = 32,
};
#define MAX_STACK_SIZE ((size_t)1 << 40)
#define CANARY_BYTE 0xc5

typedef struct Slab {
    struct Slab *next;
    char *start;
    size_t slots, slots_used;
    Stack stacks[];
} Slab;

struct StackPool {
    StackPool *next;
    size_t size;
    bool roomy;  // its stacks count against ROOMY_COUNT
    Slab *slabs; // only the first has unused slots
    Stack *free;
};

static size_t slot_size(const StackPool *pool)
{
    return GAP_SIZE + pool->size;
}

static StackPool *find_pool(Simulation *sim, size_t size, bool roomy)
{
    size = (size + GAP_SIZE - 1) / GAP_SIZE * GAP_SIZE;
    StackPool *pool = sim->stacks.pools;
    while (pool && (pool->size != size || pool->roomy != roomy))
        pool = pool->next;
    if (!pool && (pool = sim_alloc(sim, sizeof *pool))) {
        *pool = (StackPool){.next = sim->stacks.pools, .size = size, .roomy = roomy};
        sim->stacks.pools = pool;
    }
    return pool;
}

static Slab *add_slab(Simulation *sim, StackPool *pool)
{
    size_t slots = pool->slabs ? pool->slabs->slots : 1;
    if (pool->slabs && 2 * slots * slot_size(pool) <= MAX_SLAB_SIZE)
        slots *= 2;
    size_t size = slots * slot_size(pool);
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, size, MADV_NOHUGEPAGE); // or a touched byte could cost 2 MiB
    Slab *slab = sim_alloc(sim, sizeof *slab + slots * sizeof(Stack));
    if (!slab) {
        munmap(start, size);
        return NULL;
    }
    *slab = (Slab){.next = pool->slabs, .start = start, .slots = slots};
    return pool->slabs = slab;
}

static bool install_markers(Stacks *stacks, char *gap)
{
    if (stacks->markers == MARKERS_MISSING)
        return false;
    bool installed = madvise(gap, GAP_SIZE, MADV_GUARD_INSTALL) == 0;
    if (stacks->markers == MARKERS_UNTRIED) {
        // qemu-user accepts advice that it ignores, so have the kernel try to read the gap.
        installed = installed && access(gap, F_OK) != 0 && errno == EFAULT;
        stacks->markers = installed ? MARKERS_WORK : MARKERS_MISSING;
    }
    return installed;
}

static bool guard_gap(Stacks *stacks, char *gap, bool has_neighbour)
{
    if (install_markers(stacks, gap))
        return true;
    if (has_neighbour && stacks->protected_gaps >= MAX_PROTECTED_GAPS)
        return false;
    stacks->protected_gaps++;
    return mprotect(gap, GAP_SIZE, PROT_NONE) == 0;
}

static Stack *cut_stack(Simulation *sim, StackPool *pool)
{
    Slab *slab = pool->slabs;
    if (!slab || slab->slots_used == slab->slots)
        slab = add_slab(sim, pool);
    if (!slab)
        return NULL;
    size_t index = slab->slots_used;
    char *gap = slab->start + index * slot_size(pool);
    bool guarded = guard_gap(&sim->stacks, gap, index > 0);
    if (!guarded && index == 0)
        return NULL;
    if (!guarded)
        memset(gap - CANARY_SIZE, CANARY_BYTE, CANARY_SIZE);
    slab->stacks[slab->slots_used++] = (Stack){
        .bottom = gap + GAP_SIZE,
        .top = gap + slot_size(pool) - CANARY_SIZE - index % STAGGER_STEPS * STAGGER_STEP,
        .pool = pool,
        .guarded = guarded,
    };
    return &slab->stacks[index];
}

static Stack *take_from_pool(Simulation *sim, size_t size, bool roomy)
{
    StackPool *pool = size <= MAX_STACK_SIZE ? find_pool(sim, size, roomy) : NULL;
    if (!pool)
        return NULL;
    Stack *stack = pool->free ? pool->free : cut_stack(sim, pool);
    if (stack) {
        pool->free = stack->next_free;
        sim->stacks.roomy_in_use += roomy;
    }
    return stack;
}

Stack *sim__stack_take(Simulation *sim, size_t size)
{
    Stack *stack = NULL;
    if (size == 0)
        size = sim->stacks.default_size;
    if (size == 0) {
        if (sim->stacks.roomy_in_use < ROOMY_COUNT)
            stack = take_from_pool(sim, ROOMY_SIZE, true);
        size = CROWDED_SIZE;
    }
    if (!stack)
        stack = take_from_pool(sim, size, false);
    if (!stack)
        sim_fail(sim, "out of address space for another stack of %zu KiB", size >> 10);
    return stack;
}

// AddressSanitizer frees one only when its owner leaves for good, so we stand in for the owner.
static void free_fake_stack(Stack *stack)
{
    void *own;
    const void *bottom;
    size_t size;
    __sanitizer_start_switch_fiber(&own, stack->bottom, (size_t)(stack->top - stack->bottom));
    __sanitizer_finish_switch_fiber(stack->fake_stack, &bottom, &size);
    __sanitizer_start_switch_fiber(NULL, bottom, size);
    __sanitizer_finish_switch_fiber(own, NULL, NULL);
    stack->fake_stack = NULL;
}

void sim__stack_give_back(Simulation *sim, Stack *stack, void *lowest_used)
{
    if (stack->fake_stack)
        free_fake_stack(stack);
    if (context_sanitized())
        __asan_unpoison_memory_region(lowest_used, (size_t)(stack->top - (char *)lowest_used));
    stack->next_free = stack->pool->free;
    stack->pool->free = stack;
    sim->stacks.roomy_in_use -= stack->pool->roomy;
}

void sim__stacks_unmap(Stacks *stacks)
{
    for (StackPool *pool = stacks->pools; pool; pool = pool->next)
        for (Slab *slab = pool->slabs; slab; slab = slab->next)
            munmap(slab->start, slab->slots * slot_size(pool));
}

size_t sim__stack_nominal_size(const Stack *stack)
{
    return stack->pool->size;
}

bool sim__stack_gap_holds(const Stack *stack, uintptr_t address)
{
    return (uintptr_t)stack->bottom - address - 1 < GAP_SIZE;
}

bool sim__stack_canary_alive(const Stack *stack)
{
    if (stack->guarded)
        return true;
    const uint8_t *canary = (const uint8_t *)stack->bottom - GAP_SIZE - CANARY_SIZE;
    unsigned changed = 0;
    for (size_t i = 0; i < CANARY_SIZE; i++)
        changed |= canary[i] ^ CANARY_BYTE;
    return changed == 0;
}

void sim_set_stack_size(Simulation *sim, size_t bytes)
{
    sim->stacks.default_size = bytes;
}
