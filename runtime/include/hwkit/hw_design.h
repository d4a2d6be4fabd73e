// What generated glue hands to the runtime: type layouts, Verilated models and timed code.
// Testbenches do not include this. It is also valid C++.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- A C type as it lies in memory ----

typedef enum {
    HW_LAYOUT_UNSIGNED, // bool and pointers too
    HW_LAYOUT_SIGNED,
    HW_LAYOUT_FLOAT,
    HW_LAYOUT_ARRAY,
    HW_LAYOUT_STRUCT,
    HW_LAYOUT_UNION,
} HwLayoutKind;

typedef struct HwLayout HwLayout;

typedef struct {
    const char *name; // "" for an anonymous struct or union; unnamed bitfields are left out
    uint64_t bit_offset;
    unsigned bit_width; // of a bitfield, otherwise 0
    const HwLayout *layout;
} HwMember;

struct HwLayout {
    HwLayoutKind kind;
    uint64_t size;  // bytes
    unsigned bits;  // a scalar's value bits; the rest is padding
    uint64_t count; // of elements or members
    const HwLayout *element;
    const HwMember *members;
};

// The exit status of a plain function that used an axis port out of order, less the port's number.
enum { HWKIT_OUT_OF_TURN = 0x7fff0000 };

// ---- A Verilated model ----

// `value` points to 1, 2, 4 or 8 bytes, or to as many 32-bit words as `bits` needs, low word first.
typedef struct {
    const char *name; // as in the Verilog
    void *value;
    unsigned bits;
    bool is_output;
    bool is_absent; // from foreign RTL: nothing is behind `value`
} HwPin;

// A register, wire or memory inside a model. Each of its words is stored like a pin.
typedef struct {
    const char *name; // its path from the top module
    size_t offset, size;
    unsigned bits;
} HwRtlVariable;

typedef struct {
    // A model in a context of its own. What has no initial value is random from `seed`, a positive
    // number, or zero if that is 0.
    void *(*create)(int seed);
    void (*eval)(void *model);
    // Has the next `eval` give everything that has an initial value that value again.
    void (*power_up)(void *model);
    void (*destroy)(void *model);
    size_t pin_count;
    void (*list_pins)(void *model, HwPin *pins); // every pin of the top module, in any order
    // Every signal inside it but the memories, for as long as it lives; NULL unless built for that.
    const HwPin *(*list_signals)(void *model, size_t *count);
    // Writes how often each line and branch ran, in Verilator's format. NULL like the above.
    void (*write_coverage)(void *model, const char *path);
    // All its state, at offsets from `storage`; none if that is out of reach. After a change to it,
    // `settle` brings the logic up to date.
    const HwRtlVariable *variables;
    size_t variable_count;
    void *(*storage)(void *model);
    void (*settle)(void *model);
    const char *fingerprint; // models with the same one have the same variables
    bool is_foreign;         // the Verilog is the user's, so no HwStateMap describes it
} HwRtl;

// ---- A component ----

typedef struct {
    const char *name;       // the field's, as in the table
    const char *pin;        // the prefix of its pins; an array's streams add _0, _1 and so on
    const HwLayout *layout; // of the whole register or window, or of a stream's word
    bool polled;            // a stream with try operations
    size_t timed_offset;    // of a register or window in the timed state
    size_t data_bytes;      // of TDATA, if the word has side signals; otherwise 0
    const char *where;      // the line that blocks on a stream, if only one does; otherwise NULL
    uint64_t bus_offset;    // of one that foreign RTL has elsewhere than ours would; otherwise 0
    bool is_stored_to;      // a window that the kernel writes
} HwDesignPort;

// Where the model of a composite has one pin of a member's top module.
typedef struct {
    const char *name, *outer;
    bool is_driven_inside; // an input that the composite drives: `outer` is a tap of it
    const char *valid;     // the outer pin without which its value means nothing, or NULL
} HwMemberPin;

// A FIFO inside a composite's model, which a member's stream writes to.
typedef struct {
    const char *instance; // NULL ends a list
    const char *port;
    size_t element;
    // What its words are made of, low bits first, out of the stream's word with TLAST above it.
    struct {
        uint64_t first_bit;
        unsigned bits;
    } parts[8];
} HwInnerFifo;

typedef struct {
    const HwMemberPin *pins;
    size_t count;
    const char *instance; // the member's name in the Verilog
    const HwInnerFifo *fifos;
} HwMemberPins;

// Words of a variable or memory of the hardware, and the bits of the C struct that they hold.
typedef struct {
    uint64_t first_bit, stride; // in the struct
    uint64_t first_word, count;
    unsigned bits;
    unsigned sign_bits; // further bits in the struct, which repeat the top one
    unsigned storage;   // its number in the timed code
    const char *signal; // its path in the RTL
} HwStatePiece;

// A register of the RTL that is not among the pieces:
//   "start", "done", "idle", "ready", "auto_restart", "gie", "ier", "isr", "interrupting"
//   "value FIELD", "valid FIELD", "written FIELD"   the bus side of a register, window or wire
//   "full STREAM ELEMENT"                           a polled output's register holds a word
//   "core idle", "booting", "first"                 tokens: the last is at the top of a firing
//   "cleared"                                       a variable that the boot zeroes
//   "busy"   a firing may have moved a word. With a condition, only the signal's top bit counts.
typedef struct {
    const char *role; // NULL ends a list
    const char *signal, *condition;
} HwSignalRole;

typedef enum {
    HW_FIRINGS_APART,
    HW_FIRINGS_OVERLAP,
    HW_FIRINGS_OVERLAP_EAGERLY, // one may change state before it is "busy"
    HW_FIRINGS_ENTWINED,        // they overlap inside an inner loop
} HwFirings;

// Where hardware keeps a component's state, for checkpoints.
typedef struct {
    const HwStatePiece *pieces;
    size_t piece_count;
    const char *obstacle; // why the pieces are not all of it, or NULL
    HwFirings firings;
    const HwSignalRole *signals;
} HwStateMap;

typedef struct HwTimed HwTimed;

typedef struct {
    const char *type_name;     // as given to HW_COMPONENT
    uint64_t period_ps;        // that it was scheduled for
    const HwDesignPort *ports; // the table's registers, windows and streams, in its order
    size_t port_count;

    // The rtl level: the model, and &hw_rtl_level. Both NULL if it was not built.
    const HwRtl *rtl;
    const struct HwLevel *rtl_level;

    // The timed level (hw_timed.h); NULL if it was not built.
    const struct HwTimedCode *timed;

    const HwStateMap *state; // NULL for a composite, and for a block that was not compiled

    // Of a composite with RTL: its components at every depth, in the order of the tables.
    const HwMemberPins *members;
} HwDesign;

// Named by the glue, so that a testbench without RTL links none of the co-simulation code.
extern const struct HwLevel hw_rtl_level;

// Defined by the glue, and ended by NULL. A testbench without it has only the model level.
extern const HwDesign *const hwkit_designs[];

#ifdef __cplusplus
}
#endif
