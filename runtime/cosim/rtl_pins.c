// Finds a component's pins in its Verilated model.
#include "cosim/rtl.h"

static const HwPin *checked(RtlInstance *rtl, const HwPin *pin, const char *name, uint64_t bits,
                            bool is_output)
{
    const HwInstance *instance = rtl->instance;
    if (sim_failed(instance->sim))
        return pin;
    if (!pin)
        sim_fail_at(instance->sim, HW_STATUS_REFUSED, NULL, "the RTL of %s has no pin %s",
                    instance->name, name);
    else if (pin->is_output != is_output)
        sim_fail_at(instance->sim, HW_STATUS_REFUSED, NULL, "pin %s of %s must be an %s", name,
                    instance->name, is_output ? "output" : "input");
    else if (bits && pin->bits != bits)
        sim_fail_at(instance->sim, HW_STATUS_REFUSED, NULL, "pin %s of %s has %u bits and not %zu",
                    name, instance->name, pin->bits, (size_t)bits);
    return pin;
}

typedef enum { INPUT, OUTPUT } Direction;

// `bits` is 0 for any width.
static const HwPin *pin(RtlInstance *rtl, const char *prefix, const char *suffix, uint64_t bits,
                        Direction direction)
{
    char *name = sim_format(rtl->instance->sim, "%s%s", prefix, suffix);
    if (!name)
        return NULL;
    const HwPin *found =
        checked(rtl, hw_model_pin(&rtl->model, "%s", name), name, bits, direction == OUTPUT);
    sim_dealloc(name);
    return found;
}

const HwPin *hw_rtl_pin(RtlInstance *rtl, const char *prefix, const char *suffix, unsigned bits,
                        bool is_output)
{
    return pin(rtl, prefix, suffix, bits, is_output ? OUTPUT : INPUT);
}

static uint8_t *wire(RtlInstance *rtl, const char *prefix, const char *suffix, Direction direction)
{
    const HwPin *found = pin(rtl, prefix, suffix, 1, direction);
    return found ? found->value : &rtl->absent;
}

static const uint8_t *optional_output(RtlInstance *rtl, const char *name)
{
    return hw_model_pin(&rtl->model, "%s", name) ? wire(rtl, name, "", OUTPUT) : &rtl->absent;
}

// A free-running block without registers needs no slave.
static bool bind_no_bus(RtlInstance *rtl)
{
    static uint8_t nothing[sizeof(uint32_t)]; // only ever read
    static const HwPin word = {"", nothing, 32, true, true};
    const HwInstance *instance = rtl->instance;
    bool has_registers = false;
    for (size_t i = 0; i < instance->registers.count; i++)
        has_registers |= !instance->registers.fields[i].map.is_wire;
    if (!instance->free_running || has_registers || instance->unit ||
        hw_model_pin(&rtl->model, "s_axi_control_AWVALID"))
        return false;
    AxiLite *pins = &rtl->top->bus;
    pins->is_absent = true;
    pins->awvalid = pins->awready = pins->wvalid = pins->wready = pins->bvalid = pins->bready =
        nothing;
    pins->arvalid = pins->arready = pins->rvalid = pins->rready = nothing;
    pins->rdata = &word;
    return true;
}

static void bind_bus(RtlInstance *rtl)
{
    const char *bus = "s_axi_control_";
    AxiLite *pins = &rtl->top->bus;
    pins->awvalid = wire(rtl, bus, "AWVALID", INPUT);
    pins->awready = wire(rtl, bus, "AWREADY", OUTPUT);
    pins->awaddr = pin(rtl, bus, "AWADDR", 0, INPUT);
    pins->wvalid = wire(rtl, bus, "WVALID", INPUT);
    pins->wready = wire(rtl, bus, "WREADY", OUTPUT);
    pins->wdata = pin(rtl, bus, "WDATA", 32, INPUT);
    pins->wstrb = pin(rtl, bus, "WSTRB", 4, INPUT);
    pins->bvalid = wire(rtl, bus, "BVALID", OUTPUT);
    pins->bready = wire(rtl, bus, "BREADY", INPUT);
    pins->bresp = pin(rtl, bus, "BRESP", 2, OUTPUT);
    pins->arvalid = wire(rtl, bus, "ARVALID", INPUT);
    pins->arready = wire(rtl, bus, "ARREADY", OUTPUT);
    pins->araddr = pin(rtl, bus, "ARADDR", 0, INPUT);
    pins->rvalid = wire(rtl, bus, "RVALID", OUTPUT);
    pins->rready = wire(rtl, bus, "RREADY", INPUT);
    pins->rdata = pin(rtl, bus, "RDATA", 32, OUTPUT);
    pins->rresp = pin(rtl, bus, "RRESP", 2, OUTPUT);
}

void hw_rtl_refuse_polling(const HwPort *port)
{
    sim_fail_at(port->instance->sim, HW_STATUS_REFUSED, NULL,
                "the model polls %s, and RTL without hwkit's taps does not show which tries "
                "failed",
                port->name);
}

static void bind_polling_taps(RtlInstance *rtl, AxiStream *stream, const char *prefix)
{
    const HwInstance *instance = rtl->instance;
    if (instance->opaque) {
        hw_rtl_refuse_polling(stream->port);
        return;
    }
    const char *tap = sim_format(instance->sim, "tap_%s", prefix);
    stream->miss = wire(rtl, tap ? tap : "", "_miss", OUTPUT);
    if (stream->port->is_output) {
        stream->commit = wire(rtl, tap ? tap : "", "_commit", OUTPUT);
        rtl->has_extras = true;
    }
}

static void bind_stream(RtlInstance *rtl, AxiStream *stream, HwPort *port)
{
    Simulation *sim = rtl->instance->sim;
    const char *prefix = port->design->pin;
    if (!hw_model_pin(&rtl->model, "%s_TDATA", prefix) &&
        (port->element || hw_model_pin(&rtl->model, "%s_0_TDATA", prefix)))
        prefix = sim_format(sim, "%s_%zu", prefix, port->element);
    *stream = (AxiStream){.port = port,
                          .is_output = port->is_output,
                          .size = port->size,
                          .word = sim_alloc(sim, port->size),
                          .opens = HW_NEVER};
    if (!prefix)
        return;
    Direction forward = port->is_output ? OUTPUT : INPUT;
    if (port->design->data_bytes)
        hw_side_pins_bind_word(rtl, stream, prefix);
    else
        stream->data = pin(rtl, prefix, "_TDATA", 8 * port->size, forward);
    stream->data_bytes = stream->data ? stream->data->value : NULL;
    stream->valid = wire(rtl, prefix, "_TVALID", forward);
    stream->last = wire(rtl, prefix, "_TLAST", forward);
    const HwPin *last = hw_model_pin(&rtl->model, "%s_TLAST", prefix);
    port->lacks_last = last && last->is_absent;
    stream->ready = wire(rtl, prefix, "_TREADY", port->is_output ? INPUT : OUTPUT);
    if (port->polled)
        bind_polling_taps(rtl, stream, prefix);
}

static void bind_taps(RtlInstance *rtl)
{
    const HwInstance *instance = rtl->instance;
    const HwRegisterFile *file = &instance->registers;
    Taps *taps = &rtl->taps;
    taps->begin = optional_output(rtl, "tap_begin");
    taps->recapture = optional_output(rtl, "tap_recapture");
    taps->changed = optional_output(rtl, "tap_changed");
    taps->end = taps->active = &rtl->absent;
    if (instance->opaque)
        return;
    taps->end = wire(rtl, "tap_end", "", OUTPUT);
    taps->active = wire(rtl, "tap_active", "", OUTPUT);
    taps->outputs = sim_alloc(instance->sim, file->count * sizeof(HwPin *));
    for (size_t i = 0; taps->outputs && i < file->count; i++) {
        const HwField *field = &file->fields[i];
        if (field->map.is_output && !field->is_window)
            taps->outputs[i] = pin(rtl, "tap_", field->design->pin, 8 * field->map.size, OUTPUT);
    }
}

bool hw_rtl_bind(RtlInstance *rtl)
{
    HwInstance *instance = rtl->instance;
    instance->opaque = !hw_model_pin(&rtl->model, "tap_begin");
    rtl->clock = wire(rtl, "ap_clk", "", INPUT);
    rtl->reset_n = wire(rtl, "ap_rst_n", "", INPUT);
    rtl->interrupt = optional_output(rtl, "interrupt");
    rtl->exit = optional_output(rtl, "ap_exit");
    if (rtl->exit != &rtl->absent)
        rtl->exit_status = pin(rtl, "ap_exit_status", "", 32, OUTPUT);
    if (!bind_no_bus(rtl))
        bind_bus(rtl);
    bind_taps(rtl);
    hw_side_pins_bind_wires(rtl);
    hw_rtl_masters_bind(rtl);
    rtl->streams = sim_alloc(instance->sim, instance->port_count * sizeof *rtl->streams);
    if (!rtl->streams)
        return false;
    rtl->streams_end = rtl->streams + instance->port_count;
    for (size_t i = 0; i < instance->port_count; i++)
        bind_stream(rtl, &rtl->streams[i], &instance->ports[i]);
    rtl->has_extras |= rtl->word_pins || rtl->wire_pins || instance->master_count || rtl->watches;
    return !sim_failed(instance->sim);
}
