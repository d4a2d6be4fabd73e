// Harts race for one word without a break, so the result shows the order of all their accesses.
#include <board.h>
#include <stdio.h>

enum { ROUNDS = 3000 };

static volatile unsigned long contested;
static unsigned additions, finished;

void hart_main(unsigned hart)
{
    for (unsigned i = 0; i < ROUNDS; i++) {
        contested = contested * 31 + hart;
        if (contested % 3 == 0)
            contested ^= i;
        __atomic_fetch_add(&additions, 1, __ATOMIC_RELAXED);
    }
    __atomic_fetch_add(&finished, 1, __ATOMIC_SEQ_CST);
}

int main(void)
{
    hart_main(0);
    while (__atomic_load_n(&finished, __ATOMIC_SEQ_CST) < board_hart_count())
        continue;
    printf("%u additions, and %lx\n", additions, contested);
    return 0;
}
