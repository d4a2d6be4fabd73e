// The bursts that wait at a target, oldest first.
#pragma once

#include <hwkit/hw_memory.h>

typedef struct {
    HwBurst *first, *last;
} HwBurstQueue;

static inline void hw_bursts_push(HwBurstQueue *queue, HwBurst *burst)
{
    burst->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = burst;
    queue->last = burst;
}

// The queue is not empty.
static inline HwBurst *hw_bursts_pop(HwBurstQueue *queue)
{
    HwBurst *burst = queue->first;
    queue->first = burst->next;
    return burst;
}
