#include "queue.h"

static void bucket_clear(QueueBucket *bucket)
{
    list_init(&bucket->entries);
    bucket->earliest = SIM_NEVER;
    bucket->inexact = false;
}

static SimTime bucket_earliest(QueueBucket *bucket)
{
    if (__builtin_expect(bucket->inexact, false)) {
        bucket->inexact = false;
        bucket->earliest = SIM_NEVER;
        for (Link *link = bucket->entries.next; link != &bucket->entries; link = link->next) {
            SimTime time = CONTAINER_OF(link, QueueEntry, link)->time;
            if (time < bucket->earliest)
                bucket->earliest = time;
        }
    }
    return bucket->earliest;
}

// Moves `now` to a time within the first bucket, which puts all its entries at lower levels.
static inline void deal_out(Queue *queue, unsigned first, SimTime time)
{
    QueueBucket *bucket = &queue->buckets[first];
    Link *link = bucket->entries.next;
    queue->now = time;
    queue_mark_unused(queue, first);
    bucket_clear(bucket);
    while (link != &bucket->entries) {
        QueueEntry *entry = CONTAINER_OF(link, QueueEntry, link);
        link = link->next;
        queue_insert(queue, entry, entry->time);
    }
}

void sim__queue_init(Queue *queue)
{
    queue->now = queue->used_words = 0;
    for (unsigned word = 0; word < QUEUE_WORDS; word++)
        queue->used[word] = 0;
    for (unsigned index = 0; index < QUEUE_BUCKETS; index++)
        bucket_clear(&queue->buckets[index]);
}

void sim__queue_remove(Queue *queue, QueueEntry *entry)
{
    unsigned index = queue_bucket_for(queue->now, entry->time, entry->priority);
    QueueBucket *bucket = &queue->buckets[index];
    list_remove(&entry->link);
    entry->link.next = NULL;
    if (list_empty(&bucket->entries)) {
        queue_mark_unused(queue, index);
        bucket_clear(bucket);
    } else if (entry->time == bucket->earliest) {
        bucket->inexact = true;
    }
}

SimTime sim__queue_next_time_bound(const Queue *queue)
{
    if (queue_empty(queue))
        return SIM_NEVER;
    unsigned first = queue_first_bucket(queue);
    return first < QUEUE_RADIX ? queue->now : queue->buckets[first].earliest;
}

SimTime sim__queue_next_time(Queue *queue)
{
    if (!queue_empty(queue))
        bucket_earliest(&queue->buckets[queue_first_bucket(queue)]);
    return sim__queue_next_time_bound(queue);
}

void sim__queue_advance(Queue *queue, SimTime time)
{
    if (time != queue->now && !queue_try_skip_to(queue, time, SIM_PRIORITY_DEFAULT))
        deal_out(queue, queue_first_bucket(queue), time);
}

QueueEntry *sim__queue_pop_later(Queue *queue, unsigned first, SimTime limit)
{
    QueueBucket *bucket = &queue->buckets[first];
    if (bucket->earliest > limit || bucket_earliest(bucket) > limit)
        return NULL;
    Link *head = bucket->entries.next;
    if (head != bucket->entries.previous) {
        deal_out(queue, first, bucket->earliest);
        return queue_pop_due(queue, queue_first_bucket(queue));
    }
    queue->now = bucket->earliest;
    queue_mark_unused(queue, first);
    bucket_clear(bucket);
    head->next = NULL;
    return CONTAINER_OF(head, QueueEntry, link);
}
