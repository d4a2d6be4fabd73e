// Components. One is a struct that starts with `HwComponent base`, a kernel function and a table:
//
//     HW_COMPONENT(Fir, HW_ON_START(fir_on_start), HW_IN(taps), HW_OUT(count),
//                  HW_STREAM_IN(in), HW_STREAM_OUT(out));
//
// Fields that the table does not list are state: zero after reset, and kept between launches.
// Names that end in an underscore serve the macros and are not for direct use.
#pragma once

#include <hwkit/sim.h>

// Marks a function, field, variable, statement or block that the extractor strips. Marked code may
// read hardware state and never change it.
#define SIM_ONLY

typedef struct {
    SimObj obj;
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
        static const HwEntry entries[] = {__VA_ARGS__};                                \
        static const HwType type = {.name = #Type,                                     \
                                    .size = sizeof(Type),                              \
                                    .alignment = _Alignof(Type),                       \
                                    .entries = entries,                                \
                                    .entry_count = sizeof entries / sizeof entries[0], \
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
#define HW_IN(field) HW_REGISTER_(HW_ENTRY_IN, field)
#define HW_OUT(field) HW_REGISTER_(HW_ENTRY_OUT, field)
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
} HwEntry;

typedef struct {
    const char *name;
    size_t size, alignment;
    const HwEntry *entries;
    size_t entry_count;
    const char *where;
    void (*assemble)(HwComponent *whole, bool joining); // a composite has this, and no entries
} HwType;

HwComponent *hw_component_new(const HwType *type, Simulation *sim, const char *name,
                              const SimClock *clock);
void hw_component_delay(HwComponent *component, uint64_t cycles);
SimTime hw_component_now(const HwComponent *component);

#define HW_CHECK_BASE_(Type)                                                  \
    _Static_assert(_Generic(((Type *)0)->base, HwComponent: 1, default: 0) && \
                       offsetof(Type, base) == 0,                             \
                   "a component's first member must be `HwComponent base`")
#define HW_FIELD_(field) (((hw_self_ *)0)->field)
#define HW_KERNEL_(kind, fn) \
    {kind, #fn, 0, 0, 0, (void (*)(void *)) _Generic(fn, void (*)(hw_self_ *): (fn))}
#define HW_PORT_(kind, field, element_size) \
    {kind, #field, offsetof(hw_self_, field), sizeof HW_FIELD_(field), element_size, NULL}
#define HW_REGISTER_(kind, field) \
    HW_PORT_(kind, field,         \
             (HW_IS_ARRAY_(HW_FIELD_(field)) * sizeof *HW_INNERMOST_(HW_FIELD_(field))))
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
