#include "mover.h"

static void run_job(Mover *self)
{
    SimTime start = hw_now(self);
    self->job(self);
    self->cycles = (hw_now(self) - start) / PERIOD;
}

HW_COMPONENT(Mover, HW_ON_START(run_job), HW_IN(scratch), HW_MASTER_PORT(mem));

const SimClock *test_clock(void)
{
    return sim_clock_new(test_sim, "clk", PERIOD);
}

BODY(launch)
{
    host_start((Mover *)arg);
    host_wait((Mover *)arg);
}

Mover *mover_new(const char *name, HwTarget *target, void (*job)(Mover *), uint64_t address,
                 uint32_t words)
{
    Mover *mover = HW_NEW(Mover, test_sim, name, test_clock());
    mover->job = job;
    mover->address = address;
    mover->words = words;
    if (target)
        hw_attach(mover->mem, target);
    sim_spawn(test_sim, "launch", launch, mover);
    return mover;
}

void load_words(Mover *self)
{
    hw_load_begin(self->mem, self->address, self->words);
    for (uint32_t i = 0; i < self->words; i++)
        (void)hw_load_next(self->mem);
}

void store_words(Mover *self)
{
    hw_store_begin(self->mem, self->address);
    for (uint32_t i = 0; i < self->words; i++)
        hw_store_next(self->mem, i);
    hw_store_end(self->mem);
}
