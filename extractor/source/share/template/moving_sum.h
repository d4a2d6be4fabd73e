#pragma once

#include <hwkit/hwkit.h>

#ifndef WINDOW
#define WINDOW 4
#endif

// One launch takes one packet, and gives for each sample the sum of the last WINDOW, plus `bias`.
typedef struct {
    HwComponent base;
    int32_t bias;
    uint32_t count;
    HW_STREAM(int16_t) in;
    HW_STREAM(int32_t) out;
    int16_t history[WINDOW];
} MovingSum;
