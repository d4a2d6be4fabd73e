// A component's master ports at the rtl level.
#include "cosim/rtl.h"

typedef struct {
    RtlInstance *rtl;
    const char *prefix;
} Binding;

static const HwPin *find_pin(void *arg, const char *signal, unsigned bits, bool is_output)
{
    const Binding *binding = arg;
    return hw_rtl_pin(binding->rtl, binding->prefix, signal, bits, is_output);
}

void hw_rtl_masters_bind(RtlInstance *rtl)
{
    const HwInstance *instance = rtl->instance;
    rtl->masters = sim_alloc(instance->sim, instance->master_count * sizeof *rtl->masters);
    for (size_t i = 0; rtl->masters && i < instance->master_count; i++) {
        HwMaster *master = &instance->masters[i];
        Binding binding = {rtl, sim_format(instance->sim, "m_axi_%s_", master->design->pin)};
        if (!binding.prefix ||
            !hw_axi_master_bind(&rtl->masters[i], &master->link, find_pin, &binding))
            return;
        rtl->masters[i].junk = rtl->junk ? &rtl->random : NULL;
    }
}

void hw_rtl_masters_drive(RtlInstance *rtl)
{
    for (size_t i = 0; i < rtl->instance->master_count; i++)
        hw_axi_master_drive(&rtl->masters[i], rtl->instance->cycle);
}

bool hw_rtl_masters_sample(RtlInstance *rtl)
{
    const HwInstance *instance = rtl->instance;
    bool any_is_busy = false;
    for (AxiMaster *axi = rtl->masters; axi < rtl->masters + instance->master_count; axi++) {
        any_is_busy |= hw_axi_master_sample(axi, instance->cycle);
        if (!axi->fault && *rtl->taps.end && !instance->free_running && !*rtl->exit &&
            hw_axi_master_is_busy(axi))
            axi->fault = "ap_done is high while a burst is under way";
        if (axi->fault)
            hw_rtl_fail(rtl, instance->cycle, "protocol violation on", "%s: %s",
                        axi->link->obj.name, axi->fault);
    }
    return any_is_busy;
}
