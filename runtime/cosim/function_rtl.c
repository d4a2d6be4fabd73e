// Drives a plain function's Verilated RTL pin by pin: ap_ctrl_hs, scalars and ap_memory.
#include "cosim/function_buses.h"
#include "cosim/tracer.h"
#include "hw/port.h"
#include "sim/hints.h"

#include <inttypes.h>
#include <stdlib.h>

enum { RESET_CYCLES = 3, MEMORY_SIDES = 2, INTERRUPT_CYCLES = 2 /* after ap_done */ };

// One side of a two-port memory.
typedef struct {
    size_t port;
    const HwWindow *window;
    size_t word_bytes;
    const HwPin *address, *ce, *we, *d, *q;
    unsigned sign_shift; // extends a signed address
    // This cycle's access.
    bool reads, writes;
    int64_t word;
    const unsigned char *answer; // to a read: in the memory, or else in `kept`
    unsigned char *kept;
} Side;

static struct {
    HwTracer *tracer; // or NULL
    HwModel model;
    const HwPin *clk, *rst, *start, *done, *idle, *ready, *result, *exit, *exit_status;
    const HwPin *interrupt; // in place of the handshake, if that is in registers
    const HwPin **scalars;  // by port
    bool *is_known;         // by pin
    Side *sides, *sides_end;
    bool is_hostile; // idle buses carry junk, and the protocol is checked
    SimRandom junk;
} rtl;

// ---- Finding the pins ----

static const HwPin *optional_pin(const char *name, bool is_output, unsigned bits)
{
    const HwPin *pin = hw_model_pin(&rtl.model, "%s", name);
    if (!pin)
        return NULL;
    rtl.is_known[pin - rtl.model.pins] = true;
    if (pin->is_output != is_output)
        hw_function_fail(HW_FAILURE_REFUSED, "wrong port", "'%s' must be an %s", name,
                         is_output ? "output" : "input");
    if (bits && pin->bits != bits)
        hw_function_fail(HW_FAILURE_REFUSED, "mis-sized port",
                         "'%s' is %u bits wide in the RTL, but must be %u", name, pin->bits, bits);
    return pin;
}

static const HwPin *required_pin(const char *name, bool is_output, unsigned bits)
{
    const HwPin *pin = optional_pin(name, is_output, bits);
    if (!pin)
        hw_function_fail(HW_FAILURE_REFUSED, "missing port", "the RTL has no %s '%s'",
                         is_output ? "output" : "input", name);
    return pin;
}

const HwPin *hw_function_rtl_pin(const char *name, bool is_output, unsigned bits)
{
    return required_pin(name, is_output, bits);
}

static unsigned value_bits(const HwLayout *layout)
{
    return layout->kind <= HW_LAYOUT_FLOAT ? layout->bits : 8 * (unsigned)layout->size;
}

typedef struct {
    char text[1024];
} PinName;

static PinName side_pin(const HwFunctionPort *port, const char *signal, unsigned side)
{
    PinName name;
    snprintf(name.text, sizeof name.text, "%s_%s%u", port->pin, signal, side);
    return name;
}

static bool has_pin(const HwFunctionPort *port, const char *signal, unsigned side)
{
    return hw_model_pin(&rtl.model, "%s", side_pin(port, signal, side).text) != NULL;
}

// Other RTL may use other sides than ours does, so only a side that is partly there is refused.
static bool find_side(size_t index, unsigned number, bool is_required)
{
    const HwFunctionPort *port = &hw_run.function->ports[index];
    bool writes = has_pin(port, "we", number) || has_pin(port, "d", number);
    bool reads = has_pin(port, "q", number);
    if (!writes && !reads && !has_pin(port, "ce", number) && !is_required)
        return false;
    bool is_sized = hw_run.memories[index].words != 0;
    unsigned word_bits = 8 * port->word_bytes;
    Side side = {.port = index,
                 .window = &hw_run.call.windows[index],
                 .word_bytes = port->word_bytes,
                 .kept = hw_function_resize(NULL, port->word_bytes)};
    side.address = required_pin(side_pin(port, "address", number).text, true,
                                is_sized ? port->address_bits : 0);
    side.sign_shift = is_sized ? 0 : 64 - side.address->bits;
    side.ce = required_pin(side_pin(port, "ce", number).text, true, 1);
    if (reads || !writes)
        side.q = required_pin(side_pin(port, "q", number).text, false, word_bits);
    if (writes) {
        side.d = required_pin(side_pin(port, "d", number).text, true, word_bits);
        side.we = required_pin(side_pin(port, "we", number).text, true, 0);
        if (side.we->bits != 1)
            required_pin(side.we->name, true, port->word_bytes);
    }
    *rtl.sides_end++ = side;
    return true;
}

static void find_port(size_t index)
{
    const HwFunctionPort *port = &hw_run.function->ports[index];
    if (port->place.size)
        return;
    if (port->base_pin) {
        rtl.scalars[index] = required_pin(port->base_pin, false, port->has_origin ? 32 : 64);
    } else if (!port->layout->size) {
        return; // an empty struct has no pin
    } else if (port->kind == HW_FUNCTION_SCALAR) {
        rtl.scalars[index] = required_pin(port->pin, false, value_bits(port->layout));
    } else if (port->kind == HW_FUNCTION_RETURN) {
        rtl.result = required_pin(port->pin, true, value_bits(port->layout));
    } else if (port->word_bytes && !port->bus) {
        bool has_second = find_side(index, 1, false);
        find_side(index, 0, !has_second && hw_run.function->rtl_is_foreign);
    }
}

static void find_control(void)
{
    if (hw_run.function->control_is_mapped) {
        rtl.interrupt = required_pin("interrupt", true, 1);
        return;
    }
    rtl.start = required_pin("ap_start", false, 1);
    rtl.done = required_pin("ap_done", true, 1);
    rtl.idle = required_pin("ap_idle", true, 1);
    rtl.ready = required_pin("ap_ready", true, 1);
}

// Inputs that ours has and the slave leaves at 0.
static bool is_spare(const char *name)
{
    static const char *const endings[] = {"_RID",   "_BID",   "_RRESP", "_BRESP",
                                          "_RUSER", "_BUSER", "_TLAST"};
    const char *ending = strrchr(name, '_');
    for (size_t i = 0; ending && hw_run.function->has_top && i < sizeof endings / sizeof *endings;
         i++)
        if (strcmp(ending, endings[i]) == 0)
            return true;
    return false;
}

static void find_pins(void)
{
    const HwFunction *function = hw_run.function;
    rtl.is_known = hw_function_resize(NULL, function->rtl->pin_count * sizeof(bool));
    rtl.scalars = hw_function_resize(NULL, function->port_count * sizeof(HwPin *));
    rtl.sides = rtl.sides_end =
        hw_function_resize(NULL, function->port_count * MEMORY_SIDES * sizeof(Side));
    rtl.clk = required_pin("ap_clk", false, 1);
    rtl.rst = required_pin(function->has_top ? "ap_rst_n" : "ap_rst", false, 1);
    find_control();
    if (function->has_registers)
        hw_function_registers_open();
    hw_function_bus_pins_open(rtl.is_hostile ? &rtl.junk : NULL);
    rtl.exit = optional_pin("ap_exit", true, 1);
    rtl.exit_status = rtl.exit ? required_pin("ap_exit_status", true, 32) : NULL;
    for (size_t i = 0; i < function->port_count; i++)
        find_port(i);
    for (size_t i = 0; i < function->rtl->pin_count; i++)
        if (!rtl.is_known[i] && !rtl.model.pins[i].is_output && !is_spare(rtl.model.pins[i].name))
            hw_function_fail(HW_FAILURE_REFUSED, "unknown port",
                             "nothing in the C drives the input '%s'", rtl.model.pins[i].name);
}

// ---- One cycle ----

static inline bool is_high(const HwPin *pin)
{
    return *(const uint8_t *)pin->value;
}

static inline void drive(const HwPin *pin, bool level)
{
    *(uint8_t *)pin->value = level;
}

static bool any_bit_is_high(const HwPin *pin)
{
    for (size_t i = 0; i < hw_pin_bytes(pin); i++)
        if (((const uint8_t *)pin->value)[i])
            return true;
    return false;
}

static const void *mask_of(const Side *side)
{
    return side->we->bits == 1 ? NULL : side->we->value;
}

// What is past the end of a memory reads as junk, or as zero like the timed level.
NOINLINE static const unsigned char *load_outside_window(const Side *side)
{
    for (size_t i = 0; i < side->word_bytes; i++)
        side->kept[i] = rtl.is_hostile ? (unsigned char)sim_random_next(&rtl.junk) : 0;
    hw_function_load(side->port, side->word, side->kept);
    return side->kept;
}

static inline const unsigned char *load(const Side *side)
{
    const HwWindow *window = side->window;
    return (uint64_t)(side->word - window->first) < window->readable
               ? window->base + side->word * (int64_t)side->word_bytes
               : load_outside_window(side);
}

static inline void store(const Side *side)
{
    const HwWindow *window = side->window;
    if (!mask_of(side) && (uint64_t)(side->word - window->first) < window->writable)
        hw_copy(window->base + side->word * (int64_t)side->word_bytes, side->d->value,
                side->word_bytes);
    else
        hw_function_store(side->port, side->word, side->d->value, mask_of(side),
                          hw_run.cycle - hw_run.start_cycle);
}

static _Noreturn void violation(const char *message)
{
    hw_function_fail(HW_FAILURE_TEST, "protocol violation", "%s", message);
}

// A real RAM's answer is undefined when its sides meet at one word.
static void check_collision(Side *a, Side *b)
{
    if (a->port != b->port || a->word != b->word)
        return;
    for (size_t i = 0; a->writes && b->writes && i < a->word_bytes; i++)
        if (hw_mask_has(mask_of(a), i) && hw_mask_has(mask_of(b), i) &&
            ((const uint8_t *)a->d->value)[i] != ((const uint8_t *)b->d->value)[i])
            hw_function_fail(HW_FAILURE_DISAGREEMENT, "protocol violation",
                             "both sides of port '%s' write word %" PRId64 " at once",
                             hw_run.function->ports[a->port].name, a->word);
    if (!hw_run.function->rtl_is_foreign) {
        a->reads &= !b->writes;
        b->reads &= !a->writes;
    }
}

// A read sees what stood before this edge's writes.
static void serve_writes(void)
{
    Side *end = rtl.sides_end;
    for (Side *side = rtl.sides; side < end; side++) {
        if (side->reads && side->answer != side->kept) {
            hw_copy(side->kept, side->answer, side->word_bytes);
            side->answer = side->kept;
        }
    }
    for (Side *side = rtl.sides; side < end; side++) {
        if (rtl.is_hostile && side + 1 < end)
            check_collision(side, side + 1);
        if (side->writes)
            store(side);
    }
}

// Does what the memories do at the coming edge. True if anything was written.
HW_INLINE_ bool serve_memories(void)
{
    bool any_writes = false;
    for (Side *side = rtl.sides, *end = rtl.sides_end; side < end; side++) {
        side->reads = side->writes = false;
        if (!is_high(side->ce))
            continue;
        side->word = (int64_t)(hw_pin_get(side->address) << side->sign_shift) >> side->sign_shift;
        if (side->we && any_bit_is_high(side->we)) {
            side->writes = any_writes = true;
        } else if (side->q) {
            side->reads = true;
            side->answer = load(side);
        }
    }
    if (any_writes)
        serve_writes();
    return any_writes;
}

static void trace(void)
{
    uint64_t period = hw_run.function->period_ps, edge = hw_run.cycle * period;
    hw_tracer_sample(rtl.tracer, is_high(rtl.clk) ? edge : hw_half_cycle_before(edge, period));
}

void hw_function_rtl_end_trace(bool failed)
{
    if (!rtl.tracer)
        return;
    if (failed)
        trace();
    if (!hw_tracer_finish(rtl.tracer, failed))
        fprintf(stderr, "hwkit: warning: some signals were not recorded: %m\n");
    rtl.tracer = NULL;
}

static inline void rise(void)
{
    if (rtl.tracer)
        trace();
    drive(rtl.clk, true);
    hw_model_eval(&rtl.model);
    if (rtl.tracer)
        trace();
    drive(rtl.clk, false);
    for (const Side *side = rtl.sides, *end = rtl.sides_end; side < end; side++) {
        if (side->reads)
            hw_copy(side->q->value, side->answer, side->word_bytes);
        // Vitis's designs rely on q holding its value; ours do not.
        else if (rtl.is_hostile && side->q && !hw_run.function->rtl_is_foreign)
            hw_pin_write_junk(side->q, &rtl.junk);
    }
}

static void withdraw_start(void)
{
    if (rtl.start)
        drive(rtl.start, false);
    for (size_t i = 0; rtl.is_hostile && i < hw_run.function->port_count; i++)
        if (rtl.scalars[i])
            hw_pin_write_junk(rtl.scalars[i], &rtl.junk);
}

void hw_function_rtl_settle(void)
{
    hw_model_eval(&rtl.model);
    if (rtl.done && is_high(rtl.done))
        violation("ap_done is high although nothing was started");
    if (rtl.idle && !is_high(rtl.idle))
        violation("ap_idle is low although nothing was started");
    if (serve_memories())
        violation("a memory is written although nothing was started");
}

void hw_function_rtl_rise(void)
{
    rise();
}

static void idle_one_cycle(void)
{
    withdraw_start();
    hw_function_rtl_settle();
    rise();
}

// ---- Launches ----

void hw_function_rtl_open(void)
{
    rtl.is_hostile = hw_run.settings.cosim;
    rtl.junk = (SimRandom){~hw_run.seed};
    uint64_t power_up = rtl.is_hostile ? sim_random_next(&rtl.junk) | 1 : 0;
    if (!hw_model_open(&rtl.model, hw_run.function->rtl, power_up))
        hw_function_fail(HW_FAILURE_TEST, "failure", "out of memory");
    find_pins();
    drive(rtl.rst, !hw_run.function->has_top);
    for (int i = 0; i < RESET_CYCLES; i++) {
        withdraw_start();
        hw_model_eval(&rtl.model);
        rise();
    }
    drive(rtl.rst, hw_run.function->has_top);
    rtl.tracer = hw_tracer_new(&rtl.model, hw_run.function->name, &hw_run.settings);
}

static void offer_arguments(void)
{
    for (size_t i = 0; i < hw_run.function->port_count; i++) {
        const HwFunctionPort *port = &hw_run.function->ports[i];
        if (rtl.scalars[i] && port->base_pin)
            hw_pin_set(rtl.scalars[i], hw_run.call.bases[i]);
        else if (rtl.scalars[i])
            hw_pin_write(rtl.scalars[i], hw_run.call.windows[i].base, port->layout->size);
    }
}

static void collect_exit(void)
{
    if (rtl.exit && is_high(rtl.exit)) {
        hw_run.call.exited = true;
        hw_run.call.status = (int32_t)hw_pin_get(rtl.exit_status);
    }
}

static void collect_results(void)
{
    if (is_high(rtl.start) && !is_high(rtl.ready))
        violation("ap_done came before ap_ready");
    collect_exit();
    if (rtl.result && !hw_run.call.exited)
        hw_pin_read(rtl.result, hw_run.call.result, hw_run.returned->layout->size);
}

static inline void settle(uint64_t cycle)
{
    if (hw_buses.first < hw_buses.end)
        hw_function_bus_pins_drive(cycle);
    hw_model_eval(&rtl.model);
}

static inline void finish_cycle(uint64_t cycle)
{
    if (hw_buses.first < hw_buses.end)
        hw_function_bus_pins_sample(cycle);
    serve_memories();
    rise();
}

static uint64_t run_by_handshake(void)
{
    drive(rtl.start, true);
    for (uint64_t cycles = 0;; cycles++, hw_run.cycle++) {
        settle(cycles);
        bool is_done = is_high(rtl.done);
        bool is_ready = is_high(rtl.ready);
        if (is_done)
            collect_results();
        finish_cycle(cycles);
        if (is_done || cycles > hw_run.call.cycle_limit)
            return cycles;
        if (is_ready)
            withdraw_start();
    }
}

static uint64_t run_until_interrupt(void)
{
    for (uint64_t cycles = 0;; cycles++, hw_run.cycle++) {
        settle(cycles);
        bool is_over =
            is_high(rtl.interrupt) || cycles > hw_run.call.cycle_limit + INTERRUPT_CYCLES;
        collect_exit();
        finish_cycle(cycles);
        if (is_over)
            return cycles - INTERRUPT_CYCLES;
    }
}

uint64_t hw_function_rtl_launch(void)
{
    for (; hw_run.cycle < hw_run.start_cycle; hw_run.cycle++)
        idle_one_cycle();
    offer_arguments();
    if (hw_run.function->has_registers)
        hw_function_registers_begin_launch();
    uint64_t cycles = rtl.start ? run_by_handshake() : run_until_interrupt();
    if (cycles > hw_run.call.cycle_limit)
        return cycles;
    hw_function_bus_pins_end_launch();
    if (hw_run.function->has_registers) {
        withdraw_start();
        hw_function_registers_end_launch();
    }
    return cycles;
}
