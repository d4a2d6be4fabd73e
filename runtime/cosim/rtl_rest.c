// Skips the cycles in which a model can do nothing new. Each instance in it either stands still or
// polls in vain with a fixed period, so after a multiple of all the periods it is where it was.
#include "cosim/axi_stream.h"

enum { MAX_PERIOD = 1 << 30 };

static uint64_t least_common_multiple(uint64_t a, uint64_t b)
{
    uint64_t divisor = a;
    for (uint64_t rest = b; rest;) {
        uint64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

// The first later cycle in which something outside the instance is known to make a difference, or 0
// if something already has.
static uint64_t next_change(RtlInstance *rtl)
{
    if (hw_rtl_is_calm(rtl))
        return hw_axi_streams_next_change(rtl);
    return hw_rest_holds(rtl->instance) && !rtl->changed ? hw_rest_next_chance(rtl->instance) : 0;
}

static uint64_t doze(const RtlTop *top, uint64_t deadline)
{
    for (RtlInstance *rtl = top->first; rtl; rtl = rtl->next) {
        rtl->instance->waited_on = hw_rtl_is_calm(rtl) ? hw_axi_streams_waited_on(rtl) : NULL;
        hw_instance_start_dozing(rtl->instance);
    }
    uint64_t woken = hw_instance_block(top->first->instance, deadline);
    for (RtlInstance *rtl = top->first; rtl; rtl = rtl->next) {
        rtl->instance->waited_on = NULL;
        rtl->instance->dozing = false;
    }
    return woken;
}

static uint64_t common_period(const RtlTop *top)
{
    uint64_t period = 1;
    for (const RtlInstance *rtl = top->first; rtl && period <= MAX_PERIOD; rtl = rtl->next)
        if (!hw_rtl_is_calm(rtl))
            period = least_common_multiple(period, rtl->period);
    return period;
}

uint64_t hw_rtl_cycle_after_rest(const RtlTop *top, uint64_t woken)
{
    uint64_t cycle = top->first->instance->cycle, period = common_period(top);
    // The end of a run sets time back past the cycles that it took to come to rest.
    while (cycle >= woken && cycle >= period)
        cycle -= period;
    return cycle + hw_rest_skipped(cycle, woken, period) + 1;
}

uint64_t hw_rtl_skip_idle_cycles(const RtlTop *top)
{
    uint64_t cycle = top->first->instance->cycle;
    uint64_t change = HW_NEVER;
    uint64_t period = common_period(top);
    for (RtlInstance *rtl = top->first; rtl; rtl = rtl->next) {
        uint64_t own = next_change(rtl);
        change = own < change ? own : change;
    }
    bool sleeps = change > cycle + 1 && !top->bus.queue && period <= MAX_PERIOD;
    uint64_t woken = sleeps ? doze(top, change) : cycle;
    uint64_t skipped = hw_rest_skipped(cycle, woken, period);
    for (RtlInstance *rtl = top->first; rtl; rtl = rtl->next) {
        if (rtl->period)
            hw_rest_restart(rtl->instance, cycle + skipped);
        rtl->period = 0;
    }
    return cycle + skipped + 1;
}
