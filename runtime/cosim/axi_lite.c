// The host's AXI4-Lite master at the pins, with the protocol checks on the slave's answers.
#include "cosim/rtl.h"
#include "cosim/shadow.h"

#include <inttypes.h>

void hw_axi_lite_issue(HwInstance *instance, HwAccess *access)
{
    AxiLite *bus = &((RtlInstance *)instance->level_state)->top->bus;
    if (bus->is_absent)
        sim_fail_at(instance->sim, HW_STATUS_REFUSED, NULL,
                    "the RTL of %s has no AXI4-Lite slave to access", instance->name);
    *(bus->queue ? &bus->queue_end->next : &bus->queue) = access;
    bus->queue_end = access;
}

static void start_next(AxiLite *bus, uint64_t cycle)
{
    if (bus->busy || !bus->queue || cycle < bus->queue->first)
        return;
    bus->busy = true;
    bus->access = *bus->queue;
    bus->access.first = cycle;
    bus->address_sent = bus->data_sent = false;
    bus->answered = 0;
}

static inline void drive_payload(RtlInstance *rtl, bool valid, const HwPin *pin, uint32_t value)
{
    if (valid)
        hw_pin_set(pin, value);
    else if (rtl->junk)
        hw_pin_set(pin, sim_random_next(&rtl->random));
}

// The instance that the access under way is for.
static RtlInstance *addressee(const RtlTop *top)
{
    return top->bus.busy ? top->bus.access.instance->level_state : top->first;
}

void hw_axi_lite_drive(RtlTop *top)
{
    AxiLite *bus = &top->bus;
    if (bus->is_absent)
        return;
    start_next(bus, top->first->instance->cycle);
    RtlInstance *rtl = addressee(top);
    const HwAccess *access = &bus->access;
    uint64_t cycle = rtl->instance->cycle;
    uint32_t offset = (uint32_t)rtl->instance->unit_offset + access->offset;
    bool writing = bus->busy && access->is_write;
    bool reading = bus->busy && !access->is_write;
    bool address = !bus->address_sent && cycle >= access->first + access->address_delay;
    bool accepting = bus->answered >= access->response_delay;
    bool writes_address = writing && address, reads_address = reading && address;
    bool writes_data = writing && !bus->data_sent && cycle >= access->first + access->data_delay;
    *bus->awvalid = writes_address;
    *bus->wvalid = writes_data;
    *bus->bready = writing && accepting;
    *bus->arvalid = reads_address;
    *bus->rready = reading && accepting;
    drive_payload(rtl, writes_address, bus->awaddr, offset);
    drive_payload(rtl, writes_data, bus->wdata, access->value);
    drive_payload(rtl, writes_data, bus->wstrb, access->strobes);
    drive_payload(rtl, reads_address, bus->araddr, offset);
}

COLD static void violation(RtlInstance *rtl, char channel, const char *what)
{
    hw_rtl_fail(rtl, rtl->instance->cycle, "protocol violation on", "%s.s_axi_control: %c%s",
                rtl->instance->name, channel, what);
}

// Checks the B or R channel, and gives whether the answer is taken at this edge.
static bool take_answer(RtlInstance *rtl, char channel, bool due, bool valid, bool ready,
                        const HwPin *response)
{
    AxiLite *bus = &rtl->top->bus;
    if (valid && !due)
        violation(rtl, channel, "VALID is high with no request to answer");
    else if (valid && hw_pin_get(response) != 0)
        violation(rtl, channel, "RESP is not OKAY");
    else if (due && !valid && bus->answered)
        violation(rtl, channel, "VALID was withdrawn before the handshake");
    bus->answered += due && valid;
    return due && valid && ready;
}

// Lets the caller go on.
static void release_caller(RtlInstance *rtl, uint32_t value)
{
    HwInstance *instance = rtl->instance;
    HwAccess *access = rtl->top->bus.queue;
    rtl->top->bus.queue = access->next;
    access->value = value;
    access->cycle = instance->cycle;
    access->finished = true;
    sim_wake_at(access->caller, hw_instance_edge(instance, instance->cycle));
    instance->timed.quiet = 0;
}

// Without taps, a launch is known to be over only once the host reads that it is.
static void infer_end(RtlInstance *rtl, uint32_t status)
{
    HwControl *control = &rtl->instance->control;
    if (!rtl->launched || !(status & (HW_CONTROL_DONE | HW_CONTROL_IDLE)) ||
        status & HW_CONTROL_START)
        return;
    if (!(status & HW_CONTROL_DONE))
        hw_rtl_fail(rtl, rtl->instance->cycle, "hang in",
                    "%s: the RTL is idle again, and never raised ap_done", rtl->instance->name);
    hw_rtl_end(rtl);
    control->done = control->ready = false;
}

// For a cycle in which data is due or shown.
NOINLINE static void sample_read_data(RtlInstance *rtl, bool due)
{
    HwInstance *instance = rtl->instance;
    AxiLite *bus = &rtl->top->bus;
    const HwAccess *access = &bus->access;
    uint32_t value = (uint32_t)hw_pin_get(bus->rdata);
    if (due && bus->answered && *bus->rvalid && value != bus->held)
        violation(rtl, 'R', "DATA changed before the handshake");
    bus->held = value;
    if (take_answer(rtl, 'R', due, *bus->rvalid, *bus->rready, bus->rresp)) {
        if (instance->opaque && access->offset == HW_CONTROL)
            infer_end(rtl, value);
        if (rtl->shadow)
            hw_shadow_check_read(rtl->shadow, access, bus->expected, value);
        release_caller(rtl, value);
        bus->busy = false;
    }
}

void hw_axi_lite_sample_read(RtlTop *top)
{
    RtlInstance *rtl = addressee(top);
    HwInstance *instance = rtl->instance;
    AxiLite *bus = &top->bus;
    const HwAccess *access = &bus->access;
    bool due = bus->busy && !access->is_write && bus->address_sent;
    if (due || *bus->rvalid)
        sample_read_data(rtl, due);
    if (*bus->arvalid && *bus->arready) {
        bus->address_sent = true;
        bus->expected = hw_control_read(instance, instance->cycle, access->field, access->offset);
    }
    if (bus->busy && instance->cycle - access->first > AXI_LITE_ANSWER_LIMIT)
        hw_rtl_fail(rtl, instance->cycle, "hang in",
                    "%s: the AXI4-Lite slave never completes the %s of offset 0x%" PRIx32,
                    instance->name, access->is_write ? "write" : "read", access->offset);
}

void hw_axi_lite_sample_write(RtlTop *top)
{
    RtlInstance *rtl = addressee(top);
    HwInstance *instance = rtl->instance;
    AxiLite *bus = &top->bus;
    const HwAccess *access = &bus->access;
    bool writing = bus->busy && access->is_write;
    bool was_sent = writing && bus->address_sent && bus->data_sent;
    if ((was_sent || *bus->bvalid) &&
        take_answer(rtl, 'B', was_sent, *bus->bvalid, *bus->bready, bus->bresp))
        bus->busy = false;
    if (!writing || was_sent)
        return;
    bus->address_sent |= *bus->awvalid && *bus->awready;
    bus->data_sent |= *bus->wvalid && *bus->wready;
    if (!bus->address_sent || !bus->data_sent)
        return;
    hw_control_write(instance, instance->cycle, access->field, access->offset, access->value,
                     access->strobes);
    if (instance->opaque && instance->control.start && !rtl->launched)
        hw_rtl_begin(rtl);
    else if (instance->opaque && instance->free_running && rtl->shadow)
        hw_shadow_wake(rtl->shadow);
    release_caller(rtl, access->value);
}
