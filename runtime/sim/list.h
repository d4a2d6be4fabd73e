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

// With speculative store bypass disabled, as on many virtual machines, every load waits for the
// addresses of all earlier stores. These two are for lists whose length is predictable and often
// 0 or 1: there the branch spares the store whose address would have to be loaded first.

static inline void list_push(Link *list, Link *item)
{
    if (list_empty(list)) {
        item->next = item->previous = list;
        list->next = list->previous = item;
    } else {
        list_append(list, item);
    }
}

// The list must not be empty.
static inline Link *list_pop(Link *list)
{
    Link *first = list->next;
    if (first == list->previous) {
        list_init(list);
    } else {
        Link *second = first->next;
        list->next = second;
        second->previous = list;
    }
    return first;
}

// Gives the first item of `from`, which must have one, and moves the others to `to`, which is
// empty.
static inline Link *list_pop_and_move(Link *to, Link *from)
{
    Link *first = from->next, *second = first->next, *last = from->previous;
    list_init(from);
    if (first != last) {
        to->next = second;
        to->previous = last;
        second->previous = last->next = to;
    }
    return first;
}

static inline size_t list_length(const Link *list)
{
    size_t length = 0;
    for (const Link *item = list->next; item != list; item = item->next)
        length++;
    return length;
}
