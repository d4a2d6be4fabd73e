// The far ends of a plain function's AXI4 and AXI4-Stream pins.
#include "cosim/function_buses.h"

static SimRandom *idle_junk; // or NULL

static const HwPin *find_pin(void *arg, const char *signal, unsigned bits, bool is_output)
{
    const HwFunctionPort *about = ((const HwFunctionBus *)arg)->about;
    char name[256];
    snprintf(name, sizeof name, "%s%s_%s", about->bus == HW_FUNCTION_M_AXI ? "m_axi_" : "",
             about->bus_pin, signal);
    return hw_function_rtl_pin(name, is_output, bits);
}

static void open_stream(HwFunctionBus *bus)
{
    bool is_output = bus->about->is_written;
    bus->data = find_pin(bus, "TDATA", 8 * bus->about->bus_bytes, is_output);
    bus->valid = find_pin(bus, "TVALID", 1, is_output);
    bus->ready = find_pin(bus, "TREADY", 1, !is_output);
    bus->held = hw_function_resize(NULL, bus->about->bus_bytes);
    bus->opens = HW_NEVER;
}

void hw_function_bus_pins_open(SimRandom *junk)
{
    idle_junk = junk;
    for (HwFunctionBus *bus = hw_buses.first; bus < hw_buses.end; bus++) {
        if (bus->about->bus == HW_FUNCTION_AXIS) {
            open_stream(bus);
            continue;
        }
        hw_axi_master_bind(&bus->axi, &bus->link, find_pin, bus);
        bus->axi.junk = junk;
    }
}

static void drive_stream(HwFunctionBus *bus, uint64_t cycle)
{
    if (bus->about->is_written) {
        uint64_t opens = bus->opens == HW_NEVER ? hw_function_stream_ready(bus, cycle) : bus->opens;
        hw_pin_set(bus->ready, opens <= cycle);
        return;
    }
    bool offers = bus->about->word_bytes && hw_function_stream_ready(bus, 0) <= cycle;
    hw_pin_set(bus->valid, offers);
    if (offers)
        hw_function_stream_peek(bus, bus->data->value);
    else if (idle_junk)
        hw_pin_write_junk(bus->data, idle_junk);
}

void hw_function_bus_pins_drive(uint64_t cycle)
{
    for (HwFunctionBus *bus = hw_buses.first; bus < hw_buses.end; bus++) {
        if (bus->about->bus == HW_FUNCTION_AXIS)
            drive_stream(bus, cycle);
        else
            hw_axi_master_drive(&bus->axi, cycle);
    }
}

static _Noreturn void violation(const HwFunctionBus *bus, const char *what)
{
    hw_function_fail(HW_FAILURE_TEST, "protocol violation", "port '%s': %s", bus->about->name,
                     what);
}

static void sample_stream(HwFunctionBus *bus, uint64_t cycle)
{
    size_t size = bus->about->bus_bytes;
    bool is_valid = hw_pin_get(bus->valid);
    if (bus->opens != HW_NEVER && !is_valid)
        violation(bus, "TVALID was withdrawn before TREADY");
    if (bus->opens != HW_NEVER && memcmp(bus->held, bus->data->value, size) != 0)
        violation(bus, "TDATA changed while TVALID waited for TREADY");
    if (is_valid && hw_pin_get(bus->ready)) {
        hw_function_stream_move(bus, cycle, bus->data->value);
        bus->opens = HW_NEVER;
    } else if (is_valid && bus->about->is_written && bus->opens == HW_NEVER) {
        bus->opens = hw_function_stream_ready(bus, cycle);
        memcpy(bus->held, bus->data->value, size);
    }
}

void hw_function_bus_pins_sample(uint64_t cycle)
{
    for (HwFunctionBus *bus = hw_buses.first; bus < hw_buses.end; bus++) {
        if (bus->about->bus == HW_FUNCTION_AXIS)
            sample_stream(bus, cycle);
        else if (hw_axi_master_sample(&bus->axi, cycle) && bus->axi.fault)
            violation(bus, bus->axi.fault);
    }
}

void hw_function_bus_pins_end_launch(void)
{
    for (HwFunctionBus *bus = hw_buses.first; bus < hw_buses.end; bus++) {
        if (bus->about->bus == HW_FUNCTION_AXIS)
            hw_pin_set(bus->about->is_written ? bus->ready : bus->valid, 0);
        else if (hw_axi_master_is_busy(&bus->axi))
            violation(bus, "ap_done is high while a burst is under way");
    }
}
