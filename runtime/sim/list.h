// Intrusive circular lists. A list is a Link that stands before its first and after its last item.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Link {
    struct Link *next, *previous;
} Link;

#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer) - offsetof(Type, member)))

static inline void list_init(Link *list)
{
    list->next = list->previous = list;
}

static inline bool list_empty(const Link *list)
{
    return list->next == list;
}

static inline void list_append(Link *list, Link *item)
{
    Link *last = list->previous;
    item->next = list;
    item->previous = last;
    last->next = item;
    list->previous = item;
}

static inline void list_remove(Link *item)
{
    Link *next = item->next, *previous = item->previous;
    previous->next = next;
    next->previous = previous;
}

static inline size_t list_length(const Link *list)
{
    size_t length = 0;
    for (const Link *item = list->next; item != list; item = item->next)
        length++;
    return length;
}
