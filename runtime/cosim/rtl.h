// A component at the rtl level: its Verilated model, driven pin by pin, and in co-simulation the
// C model that shadows it.
//
// Each cycle the drivers set the inputs, the model settles with the clock low, the drivers sample
// what the edge will do, and the clock rises.
#pragma once

#include "cosim/axi_master.h"
#include "cosim/tracer.h"
#include "hw/world.h"

typedef struct RtlInstance RtlInstance;
typedef struct Shadow Shadow;
typedef struct Watch Watch;
typedef struct WirePin WirePin;
typedef struct WordPin WordPin;

enum { AXI_LITE_ANSWER_LIMIT = 10000 }; // cycles

// The host's AXI4-Lite master.
typedef struct {
    uint8_t *awvalid, *awready, *wvalid, *wready, *bvalid, *bready;
    uint8_t *arvalid, *arready, *rvalid, *rready;
    const HwPin *awaddr, *wdata, *wstrb, *bresp, *araddr, *rdata, *rresp;

    bool is_absent; // from foreign RTL

    HwAccess *queue, *queue_end; // on their callers' stacks
    bool busy;
    HwAccess access; // a copy of the one under way, which outlives a posted write's caller
    bool address_sent, data_sent;
    unsigned answered; // cycles for which BVALID or RVALID has waited
    uint32_t held;     // RDATA meanwhile
    uint32_t expected; // what our own slave would have read
} AxiLite;

// The far end of one stream's pins.
typedef struct {
    HwPort *port;
    bool is_output; // these two are the port's, kept at hand
    size_t size;
    uint8_t *valid, *ready, *last;
    const HwPin *data;
    void *data_bytes;
    const uint8_t *miss, *commit; // taps of a polled stream
    unsigned char *word;          // the one on offer
    bool word_last;
    bool offered;   // TVALID is high, and has been since `since`
    bool committed; // a word enters the output register at this edge
    bool wanted;    // the kernel is waiting for an input, and has been since `since`
    uint64_t since;
    uint64_t opens; // the cycle from which the far end allows a transfer, or HW_NEVER
} AxiStream;

typedef struct {
    const uint8_t *begin, *recapture, *end, *active, *changed;
    const HwPin **outputs; // for each field that is an output register
} Taps;

// One Verilated model: a component's, or a composite's, which its members share.
typedef struct {
    HwModel model;
    AxiLite bus;
    RtlInstance *first, *last; // the first one's process runs them all
    HwPin *by_name;            // of a composite: its pins, which may be very many
    const HwPin *interrupt;    // of a composite
    bool failed;
    HwTracer *tracer; // or NULL
    enum { RTL_FROM_RESET, RTL_FROM_PORTABLE_FORM, RTL_FROM_EXACT_FORM } start;
    bool is_running;          // it has made that start
    HwRtlVariable *variables; // by name, once one has been looked for
} RtlTop;

struct RtlInstance {
    HwInstance *instance;
    RtlTop *top;
    RtlInstance *next; // in `top`
    HwModel model;     // its own pins there
    Watch *watches;
    WirePin *wire_pins;
    WordPin *word_pins;
    uint8_t *clock, *reset_n;
    const uint8_t *interrupt, *exit;
    const HwPin *exit_status;
    AxiStream *streams, *streams_end;
    AxiMaster *masters;
    Taps taps;
    bool has_extras;         // side signals, wires, masters, output registers or watches
    uint64_t calm, settling; // cycles for which nothing in it has moved, and that it needs to rest
    uint64_t period;         // with which its firings only repeat themselves, or 0
    bool launched;           // between a launch's begin and its end
    bool changed;            // tap_changed, since the last firing began
    bool junk;               // idle buses carry it
    // For checkpoints: a firing ends at this edge; and what has happened since one did.
    bool ends, changed_since_end;
    uint64_t words_at_end;
    SimRandom random;
    Shadow *shadow; // NULL unless in co-simulation
    uint8_t absent; // stands in for the optional pins that are not there
};

// Nothing in it will change until an input does.
static inline bool hw_rtl_is_calm(const RtlInstance *rtl)
{
    return rtl->calm >= rtl->settling;
}

// ---- rtl_pins.c ----

// Finds every pin. False, with the run failed, if one is missing or has the wrong width.
bool hw_rtl_bind(RtlInstance *rtl);

// The pin `prefix` `suffix`, or NULL. If it is missing or differs, the run fails.
const HwPin *hw_rtl_pin(RtlInstance *rtl, const char *prefix, const char *suffix, unsigned bits,
                        bool is_output);

void hw_rtl_refuse_polling(const HwPort *port);

// ---- rtl_masters.c ----

void hw_rtl_masters_bind(RtlInstance *rtl);
void hw_rtl_masters_drive(RtlInstance *rtl);
// Gives whether a burst is under way at this edge.
bool hw_rtl_masters_sample(RtlInstance *rtl);

// ---- side_pins.c ----

void hw_side_pins_bind_wires(RtlInstance *rtl);
// For a word with side signals: the stream's `data` stands for them and TDATA together.
void hw_side_pins_bind_word(RtlInstance *rtl, AxiStream *stream, const char *prefix);
// After the streams are driven, before they are sampled, and before they are collected.
void hw_side_pins_drive(const RtlInstance *rtl);
void hw_side_pins_read_words(const RtlInstance *rtl);
void hw_side_pins_collect(RtlInstance *rtl);

// ---- unit.c ----

// Fills in `model` for a member of a composite. False, with the run failed, if a pin is missing.
bool hw_unit_view(RtlInstance *rtl);
// Holds the inputs that the composite drives against what they should be.
void hw_unit_check(RtlInstance *rtl);

// ---- rtl_rest.c ----

// Every instance in the model is calm or has a period. Sleeps if that will last, and gives the
// cycle to go on from.
uint64_t hw_rtl_skip_idle_cycles(const RtlTop *top);
// The cycle that it would give if it were `woken` then.
uint64_t hw_rtl_cycle_after_rest(const RtlTop *top, uint64_t woken);

// ---- rtl_power.c ----

void hw_rtl_lose_state(HwInstance *instance);

// ---- rtl.c ----

// Fails the run, saying in which cycle and how to repeat it. `kind` opens the message.
void hw_rtl_fail(RtlInstance *rtl, uint64_t cycle, const char *kind, const char *format, ...)
    SIM_PRINTF(4);
// Of its component or composite.
const char *hw_rtl_name(const RtlTop *top);
// Takes no simulated time.
void hw_rtl_reset(const RtlTop *top);
// Copies the output registers from their taps to the bus side.
void hw_rtl_publish_outputs(RtlInstance *rtl);
void hw_rtl_begin(RtlInstance *rtl);
void hw_rtl_end(RtlInstance *rtl);

// ---- axi_lite.c ----

void hw_axi_lite_issue(HwInstance *instance, HwAccess *access);
void hw_axi_lite_drive(RtlTop *top);
// A read happens before the edge's begin and end, and a write after them.
void hw_axi_lite_sample_read(RtlTop *top);
void hw_axi_lite_sample_write(RtlTop *top);
