#include "cosim/pins.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

// Zeroes all but the first `kept` bytes, and whatever lies above the pin's width.
static void clear_above(const HwPin *pin, size_t kept)
{
    unsigned char *bytes = pin->value;
    memset(bytes + kept, 0, hw_rtl_word_bytes(pin->bits) - kept);
    if (pin->bits % 8)
        bytes[pin->bits / 8] &= (1U << pin->bits % 8) - 1;
}

bool hw_model_open(HwModel *model, const HwRtl *rtl, uint64_t seed)
{
    *model = (HwModel){.rtl = rtl, .pins = calloc(rtl->pin_count, sizeof(HwPin))};
    if (!model->pins)
        return false;
    model->model = rtl->create(seed ? (int)(1 + seed % (INT_MAX - 1)) : 0);
    rtl->list_pins(model->model, model->pins);
    for (size_t i = 0; i < rtl->pin_count; i++)
        if (!model->pins[i].is_output)
            clear_above(&model->pins[i], 0);
    return true;
}

void hw_model_close(HwModel *model)
{
    if (model->model)
        model->rtl->destroy(model->model);
    free(model->pins);
    *model = (HwModel){0};
}

const HwPin *hw_model_pin(const HwModel *model, const char *format, ...)
{
    char name[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < model->rtl->pin_count; i++)
        if (strcmp(model->pins[i].name, name) == 0)
            return &model->pins[i];
    return NULL;
}

void hw_pin_read(const HwPin *pin, void *value, size_t size)
{
    size_t common = size < hw_pin_bytes(pin) ? size : hw_pin_bytes(pin);
    memcpy(value, pin->value, common);
    memset((unsigned char *)value + common, 0, size - common);
}

void hw_pin_write(const HwPin *pin, const void *value, size_t size)
{
    size_t common = size < hw_pin_bytes(pin) ? size : hw_pin_bytes(pin);
    memcpy(pin->value, value, common);
    clear_above(pin, common);
}

void hw_pin_write_junk(const HwPin *pin, SimRandom *random)
{
    size_t size = hw_pin_bytes(pin);
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t junk = sim_random_next(random);
        size_t rest = size - done;
        memcpy((unsigned char *)pin->value + done, &junk, rest < sizeof junk ? rest : sizeof junk);
    }
    clear_above(pin, size);
}
