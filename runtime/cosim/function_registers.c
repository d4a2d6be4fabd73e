// The host of a plain function's s_axilite ports. Its accesses lie outside the launch, and like
// reset they take no simulated time.
#include "cosim/function_buses.h"

#include "hw/regmap.h"

#include <hwkit/host.h>

#include <stdlib.h>

enum { PATIENCE = 1000, WORD_BYTES = 4 };

typedef struct {
    const HwPin *valid, *ready;
} Handshake;

static struct {
    Handshake aw, w, b, ar, r;
    const HwPin *awaddr, *wdata, *wstrb, *araddr, *rdata;
} pins;

static const HwPin *find_pin(const char *channel, const char *signal, bool is_output, unsigned bits)
{
    char name[64];
    snprintf(name, sizeof name, "s_axi_control_%s%s", channel, signal);
    return hw_function_rtl_pin(name, is_output, bits);
}

static Handshake find_handshake(const char *channel, bool is_answer)
{
    const HwPin *valid = find_pin(channel, "VALID", is_answer, 1);
    return (Handshake){valid, find_pin(channel, "READY", !is_answer, 1)};
}

void hw_function_registers_open(void)
{
    pins.aw = find_handshake("AW", false);
    pins.w = find_handshake("W", false);
    pins.b = find_handshake("B", true);
    pins.ar = find_handshake("AR", false);
    pins.r = find_handshake("R", true);
    pins.awaddr = find_pin("AW", "ADDR", false, 0);
    pins.wdata = find_pin("W", "DATA", false, 32);
    pins.wstrb = find_pin("W", "STRB", false, WORD_BYTES);
    pins.araddr = find_pin("AR", "ADDR", false, 0);
    pins.rdata = find_pin("R", "DATA", true, 32);
    hw_pin_set(pins.b.ready, 1);
    hw_pin_set(pins.r.ready, 1);
    hw_pin_set(pins.wstrb, 0xf);
}

// ---- Accesses ----

// Clocks up to and including the edge of a transfer on `awaited`, and gives RDATA as it was then.
static uint32_t clock_until(const Handshake *awaited)
{
    for (int cycles = 0; cycles < PATIENCE; cycles++) {
        hw_function_rtl_settle();
        const Handshake *offers[] = {&pins.aw, &pins.w, &pins.ar};
        bool stays[3];
        for (size_t i = 0; i < 3; i++)
            stays[i] = hw_pin_get(offers[i]->valid) && !hw_pin_get(offers[i]->ready);
        bool happens = hw_pin_get(awaited->valid) && hw_pin_get(awaited->ready);
        uint32_t word = (uint32_t)hw_pin_get(pins.rdata);
        hw_function_rtl_rise();
        for (size_t i = 0; i < 3; i++)
            hw_pin_set(offers[i]->valid, stays[i]);
        if (happens)
            return word;
    }
    hw_function_fail(HW_FAILURE_TEST, "hang", "the AXI4-Lite slave does not answer");
}

static void post_write(uint64_t offset, uint32_t value)
{
    hw_pin_set(pins.awaddr, offset);
    hw_pin_set(pins.wdata, value);
    hw_pin_set(pins.aw.valid, 1);
    hw_pin_set(pins.w.valid, 1);
}

static void write_word(uint64_t offset, uint32_t value)
{
    post_write(offset, value);
    clock_until(&pins.b);
}

static uint32_t read_word(uint64_t offset)
{
    hw_pin_set(pins.araddr, offset);
    hw_pin_set(pins.ar.valid, 1);
    return clock_until(&pins.r);
}

// ---- Ports ----

static HwRegister register_of(const HwFunctionPort *port)
{
    const HwFunctionRegister *place = &port->place;
    return (HwRegister){.size = place->size,
                        .element_size = place->element_size,
                        .offset = place->offset,
                        .span = place->span};
}

static void move_value(const HwFunctionPort *port, unsigned char *value, bool is_write)
{
    HwRegister reg = register_of(port);
    for (uint64_t offset = reg.offset, byte = 0; offset < reg.offset + reg.span;
         offset += WORD_BYTES) {
        unsigned count = hw_register_word(&reg, offset, &byte);
        uint32_t word = 0;
        if (count && is_write) {
            memcpy(&word, value + byte, count);
            write_word(offset, word);
        } else if (count) {
            word = read_word(offset);
            memcpy(value + byte, &word, count);
        }
    }
}

// The array as the testbench has it, in whole words. The caller frees.
static unsigned char *load_array(size_t index)
{
    const HwFunctionPort *port = &hw_run.function->ports[index];
    uint64_t words = hw_run.memories[index].words;
    unsigned char *bytes = hw_function_resize(NULL, words * port->word_bytes);
    for (uint64_t word = 0; word < words; word++)
        hw_function_load(index, (int64_t)word, bytes + word * port->word_bytes);
    return bytes;
}

static void write_array(size_t index)
{
    unsigned char *bytes = load_array(index);
    move_value(&hw_run.function->ports[index], bytes, true);
    free(bytes);
}

// Only bytes that have changed are stored, since the testbench's array may be the shorter.
static void read_array(size_t index)
{
    const HwFunctionPort *port = &hw_run.function->ports[index];
    unsigned char *before = load_array(index);
    unsigned char *after = load_array(index);
    unsigned char *mask = hw_function_resize(NULL, port->word_bytes / 8 + 1);
    move_value(port, after, false);
    for (uint64_t byte = 0; byte < port->place.size; byte++) {
        if (before[byte] == after[byte])
            continue;
        uint64_t lane = byte % port->word_bytes;
        mask[lane / 8] = 1 << lane % 8;
        hw_function_store(index, (int64_t)(byte / port->word_bytes), after + byte - lane, mask, 0);
        mask[lane / 8] = 0;
    }
    free(mask);
    free(after);
    free(before);
}

void hw_function_registers_begin_launch(void)
{
    const HwFunction *function = hw_run.function;
    for (size_t i = 0; i < function->port_count; i++) {
        const HwFunctionPort *port = &function->ports[i];
        if (!port->place.size || port->kind == HW_FUNCTION_RETURN)
            continue;
        if (port->base_pin)
            move_value(port, (unsigned char *)&hw_run.call.bases[i], true);
        else if (port->kind == HW_FUNCTION_SCALAR)
            move_value(port, hw_run.call.windows[i].base, true);
        else if (port->word_bytes)
            write_array(i);
    }
    if (!function->control_is_mapped)
        return;
    write_word(HW_GIE, 1);
    write_word(HW_IER, HW_INTERRUPT_DONE);
    post_write(HW_CONTROL, HW_CONTROL_START);
    clock_until(&pins.w);
}

void hw_function_registers_end_launch(void)
{
    const HwFunction *function = hw_run.function;
    if (function->control_is_mapped) {
        write_word(HW_ISR, HW_INTERRUPT_DONE);
        if (!(read_word(HW_CONTROL) & HW_CONTROL_DONE))
            hw_function_fail(HW_FAILURE_TEST, "protocol violation",
                             "the interrupt came without ap_done");
    }
    for (size_t i = 0; i < function->port_count; i++) {
        const HwFunctionPort *port = &function->ports[i];
        if (port->place.size && port->kind == HW_FUNCTION_RETURN)
            move_value(port, hw_run.call.result, false);
        else if (port->place.size && port->is_written && !port->base_pin)
            read_array(i);
    }
}
