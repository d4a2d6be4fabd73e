// The queue of pending work: a radix heap with byte-sized digits (Ahuja, Mehlhorn, Orlin and
// Tarjan, 1990), over the key (time, priority).
//
// Level 0 holds what is due now, one bucket for each priority. Anything later is at level 1 + b,
// where b is the highest byte in which its time differs from now, in the bucket for that byte's
// value. So buckets are in key order and a bitmap finds the first. When level 0 runs dry, time
// moves to the earliest entry of the first bucket and that bucket is dealt out to the lower levels,
// which are all empty. An entry moves at most eight times and usually once or twice, whatever the
// delays and however many are pending. Every move keeps the order, so ties need no sequence number.
#pragma once

#include "list.h"

#include <hwkit/sim_event.h>

enum {
    QUEUE_RADIX = 256,
    QUEUE_BUCKETS = (1 + sizeof(SimTime)) * QUEUE_RADIX,
    QUEUE_WORDS = QUEUE_BUCKETS / 64,
};

typedef struct {
    Link link; // link.next is NULL unless the entry is queued
    SimTime time;
    int8_t priority;
    uint8_t kind; // this and `daemon` are the owner's
    bool daemon;
} QueueEntry;

typedef struct {
    Link entries;
    // Above level 0, no entry is earlier. Unless `inexact`, one is at just that time.
    SimTime earliest;
    bool inexact;
} QueueBucket;

typedef struct {
    SimTime now;
    uint64_t used_words; // a bit for each word of `used` that is not zero
    uint64_t used[QUEUE_WORDS];
    QueueBucket buckets[QUEUE_BUCKETS];
} Queue;

void sim__queue_init(Queue *queue);
void sim__queue_remove(Queue *queue, QueueEntry *entry);
// The time of the first entry, or SIM_NEVER. It may have to search a bucket.
SimTime sim__queue_next_time(Queue *queue);
// At most that time, without the search.
SimTime sim__queue_next_time_bound(const Queue *queue);
// Moves `now` forward to a time that is not past the first entry.
void sim__queue_advance(Queue *queue, SimTime time);
// queue_pop, when nothing is due now and `first` is the first bucket in use.
QueueEntry *sim__queue_pop_later(Queue *queue, unsigned first, SimTime limit);

static inline bool queue_holds(const QueueEntry *entry)
{
    return entry->link.next != NULL;
}

static inline bool queue_empty(const Queue *queue)
{
    return queue->used_words == 0;
}

static inline unsigned queue_bucket_for(SimTime now, SimTime time, int priority)
{
    if (time == now)
        return (unsigned)(priority - SIM_PRIORITY_MIN);
    unsigned byte = (63 ^ (unsigned)__builtin_clzll(time ^ now)) / 8;
    return (1 + byte) * QUEUE_RADIX + (uint8_t)(time >> 8 * byte);
}

// The queue must not be empty.
static inline unsigned queue_first_bucket(const Queue *queue)
{
    unsigned word = (unsigned)__builtin_ctzll(queue->used_words);
    return word * 64 + (unsigned)__builtin_ctzll(queue->used[word]);
}

static inline void queue_append(Queue *queue, unsigned index, QueueEntry *entry)
{
    list_append(&queue->buckets[index].entries, &entry->link);
    queue->used[index / 64] |= UINT64_C(1) << index % 64;
    queue->used_words |= UINT64_C(1) << index / 64;
}

static inline void queue_mark_unused(Queue *queue, unsigned index)
{
    uint64_t left = queue->used[index / 64] &= ~(UINT64_C(1) << index % 64);
    queue->used_words &= ~((uint64_t)(left == 0) << index / 64);
}

// `time` is from now up to, and not including, SIM_NEVER.
static inline void queue_insert(Queue *queue, QueueEntry *entry, SimTime time)
{
    unsigned index = queue_bucket_for(queue->now, time, entry->priority);
    if (time != queue->now) {
        SimTime earliest = queue->buckets[index].earliest;
        queue->buckets[index].earliest = time < earliest ? time : earliest;
    }
    entry->time = time;
    queue_append(queue, index, entry);
}

// Takes the first entry of a bucket of level 0.
static inline QueueEntry *queue_pop_due(Queue *queue, unsigned index)
{
    Link *entries = &queue->buckets[index].entries, *first = entries->next, *second = first->next;
    entries->next = second;
    second->previous = entries;
    first->next = NULL;
    if (second == entries)
        queue_mark_unused(queue, index);
    return CONTAINER_OF(first, QueueEntry, link);
}

// Takes the first entry and moves `now` to its time. Gives NULL, leaving `now` alone, if there is
// none or it is later than both now and `limit`.
static inline QueueEntry *queue_pop(Queue *queue, SimTime limit)
{
    if (queue_empty(queue))
        return NULL;
    unsigned first = queue_first_bucket(queue);
    if (first < QUEUE_RADIX)
        return queue_pop_due(queue, first);
    return sim__queue_pop_later(queue, first, limit);
}

// Does the work of an insert and a pop at once, if it is plain that they would meet the same entry.
static inline bool queue_try_skip_to(Queue *queue, SimTime time, int priority)
{
    if (!queue_empty(queue) &&
        queue_bucket_for(queue->now, time, priority) >= queue_first_bucket(queue))
        return false;
    queue->now = time;
    return true;
}
