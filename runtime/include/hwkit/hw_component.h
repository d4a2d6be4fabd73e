// Components. One is a struct that starts with `HwComponent base`, a kernel function and a table:
//
//     HW_COMPONENT(Fir, HW_ON_START(fir_on_start), HW_IN(taps), HW_OUT(count),
//                  HW_STREAM_IN(in), HW_STREAM_OUT(out));
//
// Fields that the table does not list are state: zero after reset, and kept between launches.
#pragma once

#include <hwkit/hw_register.h>
#include <hwkit/sim.h>

// Marks a function, field, variable, statement or block that the extractor strips. Marked code may
// read hardware state and never change it.
#define SIM_ONLY

typedef struct {
    SimObj obj;
    // The runtime's own.
    struct HwInstance *instance;   // of a component
    struct HwComposite *composite; // of a composite
} HwComponent;

// ---- The table ----

#define HW_COMPONENT(Type, ...) HW_TABLE_(Type, __VA_ARGS__)
#define HW_TABLE_(Type, ...)                                                           \
    const HwType *hw_type_##Type(void);                                                \
    const HwType *hw_type_##Type(void)                                                 \
    {                                                                                  \
        typedef Type hw_self_;                                                         \
        HW_CHECK_BASE_(Type);                                                          \
        SIM_DECLARE_TYPE_(fields, (Type *)0);                                          \
        static const HwEntry entries[] = {__VA_ARGS__};                                \
        static const HwType type = {.name = #Type,                                     \
                                    .size = sizeof(Type),                              \
                                    .alignment = _Alignof(Type),                       \
                                    .entries = entries,                                \
                                    .entry_count = sizeof entries / sizeof entries[0], \
                                    .fields = &fields,                                 \
                                    .where = SIM_HERE};                                \
        return &type;                                                                  \
    }                                                                                  \
    struct hw_takes_a_semicolon_

// `void fn(Type *)` runs once for each start, and returning raises done.
#define HW_ON_START(fn) HW_KERNEL_(HW_ENTRY_ON_START, fn)
// `void fn(Type *)` is one firing, repeated for ever.
#define HW_FREE_RUNNING(fn) HW_KERNEL_(HW_ENTRY_FREE_RUNNING, fn)
// Registers. Inputs are captured when a launch or firing begins, and outputs published when it
// ends. An array of more than 256 bytes is a RAM window, which the host must leave alone mid-run.
#define HW_IN(field) HW_REGISTER_(HW_ENTRY_IN, HW_REGISTER_PLAIN, field)
#define HW_OUT(field) HW_REGISTER_(HW_ENTRY_OUT, HW_REGISTER_PLAIN, field)
// Captured and published. What the host writes in between wins. Firings do not overlap.
#define HW_INOUT(field) HW_REGISTER_(HW_ENTRY_OUT, HW_REGISTER_INOUT, field)
// Write one to clear. The kernel finds the field zero, and the bits that it sets stay in the
// register until the host writes ones to them.
#define HW_W1C(field) HW_BITS_(HW_REGISTER_W1C, field)
// Write one to set. It is HW_INOUT, except that the host can only set bits.
#define HW_W1S(field) HW_BITS_(HW_REGISTER_W1S, field)
// Pins of the top module, captured and published like HW_IN and HW_OUT.
#define HW_WIRE_IN(field) HW_REGISTER_(HW_ENTRY_IN, HW_REGISTER_WIRE, field)
#define HW_WIRE_OUT(field) HW_REGISTER_(HW_ENTRY_OUT, HW_REGISTER_WIRE, field)
// What state, registers and wires hold after reset: `static const Fir fir_reset = {.gain = 1};`
#define HW_RESET(object)     \
    {.kind = HW_ENTRY_RESET, \
     .name = #object,        \
     .reset = _Generic(&(object), const hw_self_ *: &(object))}
// A HW_STREAM field, or an array of them.
#define HW_STREAM_IN(field) HW_STREAMS_(HW_ENTRY_STREAM_IN, field)
#define HW_STREAM_OUT(field) HW_STREAMS_(HW_ENTRY_STREAM_OUT, field)

// ---- Parameters ----

// A component with parameters is a header without a guard, included once for each variant:
//
//     #define HW_VARIANT Fir8
//     #define TAPS 8
//     #include "fir.h"
//
// The header calls its type HW_SELF, wraps its other file-scope names in HW_OWN, so that
// HW_OWN(on_start) is Fir8_on_start, and ends by undefining HW_VARIANT and its parameters.
#define HW_SELF HW_VARIANT
#define HW_OWN(name) HW_JOIN_(HW_VARIANT, _##name)
#define HW_JOIN_(a, b) HW_PASTE_(a, b)
#define HW_PASTE_(a, b) a##b

// ---- Instances ----

// A zeroed instance, which the simulation owns. Its level comes from HWKIT_LEVEL.
#define HW_NEW(Type, sim, name, clock) HW_NEW_(Type, sim, name, clock)
#define HW_NEW_(Type, sim, name, clock)                               \
    __extension__({                                                   \
        extern const HwType *hw_type_##Type(void);                    \
        (Type *)hw_component_new(hw_type_##Type(), sim, name, clock); \
    })

// Joins an output wire to an input wire on the same clock, before time starts. An output may have
// any number of inputs.
#define hw_connect_wire(source, output, sink, input)                                               \
    __extension__({                                                                                \
        _Static_assert(                                                                            \
            __builtin_types_compatible_p(__typeof__((source)->output), __typeof__((sink)->input)), \
            "this joins wires of different types");                                                \
        __auto_type hw_source_ = (source);                                                         \
        __auto_type hw_sink_ = (sink);                                                             \
        hw_wire_connect(&hw_source_->base, &hw_source_->output, &hw_sink_->base, &hw_sink_->input, \
                        sizeof hw_sink_->input, SIM_HERE);                                         \
    })

// In a kernel: an estimate of latency for the model level. It is stripped from the hardware.
#define hw_delay(self, cycles) hw_component_delay(&(self)->base, cycles)
// In SIM_ONLY code: the kernel's own time. A kernel runs ahead of sim_now where no one can tell.
#define hw_now(self) hw_component_now(&(self)->base)

// How many cycles hardware may run without progress before the run is ended: 100,000,000 unless
// HWKIT_PROGRESS_LIMIT says otherwise.
void hw_set_progress_limit(Simulation *sim, uint64_t cycles);

// ---- What the macros expand to ----

typedef enum {
    HW_ENTRY_ON_START,
    HW_ENTRY_FREE_RUNNING,
    HW_ENTRY_RESET,
    // The ports.
    HW_ENTRY_IN,
    HW_ENTRY_OUT,
    HW_ENTRY_STREAM_IN,
    HW_ENTRY_STREAM_OUT,
    HW_ENTRY_MASTER,
} HwEntryKind;

typedef struct {
    HwEntryKind kind;
    const char *name;
    size_t offset, size;
    size_t element_size; // of a stream's word or an array's innermost element; otherwise 0
    void (*kernel)(void *self);
    HwRegisterMode mode;
    const void *reset;
} HwEntry;

static inline __attribute__((unused)) bool hw_entry_is_port(const HwEntry *entry)
{
    return entry->kind > HW_ENTRY_RESET;
}

typedef struct {
    const char *name;
    size_t size, alignment;
    const HwEntry *entries;
    size_t entry_count;
    const SimType *fields;
    const char *where;
    void (*assemble)(HwComponent *whole, bool joining); // a composite has this, and no entries
} HwType;

HwComponent *hw_component_new(const HwType *type, Simulation *sim, const char *name,
                              const SimClock *clock);
void hw_component_delay(HwComponent *component, uint64_t cycles);
void hw_wire_connect(HwComponent *source, const volatile void *output, HwComponent *sink,
                     const volatile void *input, size_t size, const char *where);
SimTime hw_component_now(const HwComponent *component);

#define HW_CHECK_BASE_(Type)                                                  \
    _Static_assert(_Generic(((Type *)0)->base, HwComponent: 1, default: 0) && \
                       offsetof(Type, base) == 0,                             \
                   "a component's first member must be `HwComponent base`")
#define HW_FIELD_(field) (((hw_self_ *)0)->field)
#define HW_KERNEL_(which, fn) \
    {.kind = (which),         \
     .name = #fn,             \
     .kernel = (void (*)(void *)) _Generic(fn, void (*)(hw_self_ *): (fn))}
#define HW_PORT_(which, field, element_bytes) \
    HW_PORT_WITH_(which, HW_REGISTER_PLAIN, field, element_bytes)
#define HW_PORT_WITH_(which, how, field, element_bytes) \
    {.kind = (which),                                   \
     .name = #field,                                    \
     .offset = offsetof(hw_self_, field),               \
     .size = sizeof HW_FIELD_(field),                   \
     .element_size = (element_bytes),                   \
     .mode = (how)}
#define HW_REGISTER_(kind, how, field) \
    HW_PORT_WITH_(kind, how, field,    \
                  HW_IS_ARRAY_(HW_FIELD_(field)) * sizeof *HW_INNERMOST_(HW_FIELD_(field)))
// Only an integer has a complement.
#define HW_BITS_(how, field) HW_PORT_WITH_(HW_ENTRY_OUT, how, field, sizeof ~+HW_FIELD_(field) == 0)
// Each `*` strips one dimension, and does nothing once the function type of a stream is reached.
#define HW_STREAMS_(kind, field) \
    HW_PORT_(kind, field, sizeof((********HW_FIELD_(field))((HwStream *)0)))

#define HW_IS_ARRAY_(x) (!__builtin_types_compatible_p(__typeof__(x), __typeof__((void)0, (x))))
#define HW_PEEL_(T) __typeof__(*__builtin_choose_expr(HW_IS_ARRAY_(*(T *)0), *(T *)0, (T *)0))
#define HW_INNERMOST_(x)                       \
    __extension__({                            \
        typedef __typeof__(x) hw_rank0_;       \
        typedef HW_PEEL_(hw_rank0_) hw_rank1_; \
        typedef HW_PEEL_(hw_rank1_) hw_rank2_; \
        typedef HW_PEEL_(hw_rank2_) hw_rank3_; \
        typedef HW_PEEL_(hw_rank3_) hw_rank4_; \
        typedef HW_PEEL_(hw_rank4_) hw_rank5_; \
        typedef HW_PEEL_(hw_rank5_) hw_rank6_; \
        (HW_PEEL_(hw_rank6_) *)0;              \
    })
