// Kernels that break the rules of a master port.
#include "mover.h"

enum { DATA = 0x1000 };

static void expect(void (*job)(Mover *), const char *message)
{
    fixture_restart();
    HwMemory *memory = hw_memory_new(test_sim, "dram", (HwMemoryOptions){0});
    hw_memory_reserve(memory, "data", DATA, 0x1000);
    mover_new("dma", HW_TARGET(memory), job, DATA, 0);
    assert_failed_run(message);
    assert_logged("test_master.c:");
}

#define JOB(name) static void name(Mover *self)

JOB(take_unasked)
{
    (void)hw_load_next(self->mem);
}

JOB(leave_words)
{
    hw_load_begin(self->mem, DATA, 3);
    (void)hw_load_next(self->mem);
}

JOB(jump_the_queue)
{
    hw_load_begin(self->mem, DATA, 1);
    (void)hw_load(self->mem, DATA + 64);
}

JOB(ask_too_far_ahead)
{
    hw_load_begin(self->mem, DATA, 240);
    hw_load_begin(self->mem, DATA, 1);
    hw_load_begin(self->mem, DATA, 1);
}

JOB(misalign)
{
    uint16_t halves[2];
    hw_burst_read(self->mem, DATA + 3, halves, 2);
}

TEST(loads)
{
    expect(take_unasked, "dma.mem takes a word that no hw_load_begin has asked for");
    expect(leave_words, "dma.mem has 2 words of this load still to be taken when the launch ends");
    expect(jump_the_queue, "dma.mem begins a load while 1 words are still to be taken");
    expect(ask_too_far_ahead, "dma.mem begins a load while 241 words are still to be taken");
    expect(misalign, "dma.mem is given an address that is not aligned");
}

JOB(store_unopened)
{
    hw_store_next(self->mem, 1);
}

JOB(leave_open)
{
    hw_store_begin(self->mem, DATA);
}

JOB(open_twice)
{
    hw_store_begin(self->mem, DATA);
    hw_store(self->mem, DATA + 64, 1);
}

TEST(stores)
{
    expect(store_unopened, "dma.mem has no store open");
    expect(leave_open, "dma.mem lacks the hw_store_end for this store");
    expect(open_twice, "dma.mem begins a store before the end of another");
}

JOB(overtake_load)
{
    hw_load_begin(self->mem, DATA, 8);
    hw_store(self->mem, DATA + 4, hw_load_next(self->mem));
}

JOB(overtake_store)
{
    hw_store_begin(self->mem, DATA);
    hw_store_next(self->mem, 1);
    (void)hw_load(self->mem, DATA);
}

TEST(races)
{
    expect(overtake_load, "dma.mem stores to 0x1004, which a load has yet to take");
    expect(overtake_store, "dma.mem loads from 0x1000 what a store has not finished writing");
}

TEST(a_port_is_attached_exactly_once)
{
    mover_new("dma", NULL, load_words, DATA, 1);
    assert_int_equal(sim_run(test_sim), 2);
    assert_logged("at 0 ns: the master port dma.mem leads nowhere");

    fixture_restart();
    HwMemory *memory = hw_memory_new(test_sim, "dram", (HwMemoryOptions){0});
    hw_attach(mover_new("dma", HW_TARGET(memory), load_words, DATA, 1)->mem, memory);
    assert_int_equal(sim_run(test_sim), 2);
    assert_logged("cannot attach dma.mem: it is attached already");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(loads),
        CASE(stores),
        CASE(races),
        CASE(a_port_is_attached_exactly_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
