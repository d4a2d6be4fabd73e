// Stacks for processes. They are cut from large mappings, because Linux allows a program only some
// 65,000 of those, and are reused.
//
//     | gap | stack 0 | canary | gap | stack 1 | canary | ...        (stacks grow to the left)
//
// A gap is made to fault when touched. Since Linux 6.13 that needs no mapping of its own. On older
// kernels it does, so only the first few thousand get it; the other stacks are watched through the
// canary beyond their gap, which lies in a page that the neighbour keeps resident anyway.
#pragma once

#include <hwkit/sim_run.h>

typedef struct StackPool StackPool;

typedef struct Stack {
    char *bottom, *top;
    StackPool *pool;
    struct Stack *next_free;
    void *fake_stack; // where AddressSanitizer keeps its locals, while its process is suspended
    bool guarded;
} Stack;

typedef struct {
    StackPool *pools;    // one for each size
    size_t default_size; // 0 unless the user chose one
    size_t roomy_in_use;
    size_t protected_gaps;
    enum { MARKERS_UNTRIED, MARKERS_WORK, MARKERS_MISSING } markers;
} Stacks;

// `size` is 0 for the default. Fails the run and gives NULL if there is no room.
Stack *sim__stack_take(Simulation *sim, size_t size);
// Frames from `lowest_used` up may have been abandoned.
void sim__stack_give_back(Simulation *sim, Stack *stack, void *lowest_used);
void sim__stacks_unmap(Stacks *stacks);

size_t sim__stack_nominal_size(const Stack *stack);
bool sim__stack_gap_holds(const Stack *stack, uintptr_t address);
// False if writes have gone past an unguarded stack's gap.
bool sim__stack_canary_alive(const Stack *stack);
