// Composites: components and other composites, joined by FIFOs, that become one Verilog top with
// one register map.
//
//     typedef struct {
//         HwComponent base;
//         Mixer mixer;
//         Fir fir;
//         HW_STREAM(int16_t) in;
//         HW_STREAM(int32_t) out;
//     } Receiver;
//
//     HW_COMPOSITE(Receiver, HW_MEMBER(Mixer, mixer), HW_MEMBER(Fir, fir), HW_EXPORT(in, mixer.in),
//                  HW_FIFO(mixer.out, fir.in, 2), HW_EXPORT(out, fir.out));
//
// HW_NEW makes one, and host.h reaches its members: host_set(receiver, fir.taps[k], 3) and
// host_start(&receiver->fir). Starting or waiting for the whole does so for each launched member.
#pragma once

#include <hwkit/hw_component.h>
#include <hwkit/hw_stream.h>

// Every stream of every member must be named by exactly one HW_FIFO or HW_EXPORT.
#define HW_COMPOSITE(Type, ...) HW_COMPOSITE_(Type, __VA_ARGS__)

// A field that is a component or a composite, or an array of them.
#define HW_MEMBER(Type, field) HW_MEMBER_(Type, field)
// hw_connect between two members.
#define HW_FIFO(from, to, depth)                                   \
    HW_JOINING_(                                                   \
        HW_SAME_WORDS_(hw_whole_->from, hw_whole_->to, "HW_FIFO"), \
        hw_composite_add_fifo(hw_base_, hw_whole_->from, hw_whole_->to, depth, #from, #to))
// Makes a member's stream one of the composite's own.
#define HW_EXPORT(own, inner)                                                  \
    HW_JOINING_(HW_SAME_WORDS_(hw_whole_->own, hw_whole_->inner, "HW_EXPORT"), \
                hw_composite_export(hw_base_, hw_whole_->own, hw_whole_->inner, #own, #inner))

// hw_connect_wire between members at any depth. Other wires, and master ports, become pins of the
// top.
#define HW_WIRE(from, to) HW_JOINING_((void)0, hw_connect_wire(hw_whole_, from, hw_whole_, to))

// ---- What the macros expand to ----

// The entries run twice, for the members and then for what joins them, so their order is free.
#define HW_COMPOSITE_(Type, ...)                                            \
    static void hw_assemble_##Type(HwComponent *hw_base_, bool hw_joining_) \
    {                                                                       \
        __typeof__(Type) *hw_whole_ = (__typeof__(Type) *)hw_base_;         \
        __VA_ARGS__;                                                        \
    }                                                                       \
    const HwType *hw_type_##Type(void);                                     \
    const HwType *hw_type_##Type(void)                                      \
    {                                                                       \
        HW_CHECK_BASE_(Type);                                               \
        static const HwType type = {.name = #Type,                          \
                                    .size = sizeof(Type),                   \
                                    .alignment = _Alignof(Type),            \
                                    .where = SIM_HERE,                      \
                                    .assemble = hw_assemble_##Type};        \
        return &type;                                                       \
    }                                                                       \
    struct hw_takes_a_semicolon_

#define HW_MEMBER_(Type, field)                                                                    \
    __extension__({                                                                                \
        extern const HwType *hw_type_##Type(void);                                                 \
        _Static_assert(__builtin_types_compatible_p(HW_PEEL_(__typeof__(hw_whole_->field)), Type), \
                       "the field of this HW_MEMBER is neither a " #Type " nor an array of them"); \
        if (!hw_joining_)                                                                          \
            hw_composite_add_member(hw_base_, hw_type_##Type(), #field, &hw_whole_->field,         \
                                    HW_IS_ARRAY_(hw_whole_->field) * sizeof hw_whole_->field);     \
    })
#define HW_JOINING_(check, call) \
    __extension__({              \
        check;                   \
        if (hw_joining_)         \
            (call);              \
    })

// `array_size` is 0 for a single member.
void hw_composite_add_member(HwComponent *whole, const HwType *type, const char *name, void *field,
                             size_t array_size);
void hw_composite_add_fifo(HwComponent *whole, const void *from, const void *to, int64_t depth,
                           const char *from_name, const char *to_name);
void hw_composite_export(HwComponent *whole, void *own, const void *inner, const char *own_name,
                         const char *inner_name);
