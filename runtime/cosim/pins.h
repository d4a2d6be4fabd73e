// A live Verilated model and its pins, for components and plain functions alike.
#pragma once

#include <hwkit/hw_design.h>
#include <hwkit/sim_random.h>

#include <string.h>

typedef struct {
    const HwRtl *rtl;
    void *model;
    HwPin *pins;
} HwModel;

// With a seed other than 0, what has no initial value powers up at random. Inputs start at 0.
// False if memory ran out.
bool hw_model_open(HwModel *model, const HwRtl *rtl, uint64_t seed);
void hw_model_close(HwModel *model);

// NULL if the model has no pin of that name.
const HwPin *hw_model_pin(const HwModel *model, const char *format, ...) SIM_PRINTF(2);

static inline void hw_model_eval(const HwModel *model)
{
    model->rtl->eval(model->model);
}

// How many bytes Verilator gives a word of so many bits.
static inline size_t hw_rtl_word_bytes(unsigned bits)
{
    return bits <= 8 ? 1 : bits <= 16 ? 2 : (bits + 31) / 32 * 4;
}

// How many bytes hold some of its bits.
static inline size_t hw_pin_bytes(const HwPin *pin)
{
    return (pin->bits + 7) / 8;
}

// For a pin of at most 64 bits.
static inline uint64_t hw_pin_get(const HwPin *pin)
{
    if (pin->bits <= 8)
        return *(const uint8_t *)pin->value;
    if (pin->bits <= 16)
        return *(const uint16_t *)pin->value;
    return pin->bits <= 32 ? *(const uint32_t *)pin->value : *(const uint64_t *)pin->value;
}

// Verilator relies on the bits above a pin's width being zero, so the setters clear them.
static inline void hw_pin_set(const HwPin *pin, uint64_t value)
{
    value &= UINT64_MAX >> (64 - pin->bits);
    if (pin->bits <= 8)
        *(uint8_t *)pin->value = (uint8_t)value;
    else if (pin->bits <= 16)
        *(uint16_t *)pin->value = (uint16_t)value;
    else if (pin->bits <= 32)
        *(uint32_t *)pin->value = (uint32_t)value;
    else
        *(uint64_t *)pin->value = value;
}

// For a pin of any width and a value as it lies in memory, cut or zero-extended to fit.
void hw_pin_read(const HwPin *pin, void *value, size_t size);
void hw_pin_write(const HwPin *pin, const void *value, size_t size);
void hw_pin_write_junk(const HwPin *pin, SimRandom *random);
