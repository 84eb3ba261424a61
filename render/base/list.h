// A first-in, first-out list that grows.
#pragma once

#include "render/base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct List {
    char *items;
    size_t item_bytes; // set this, and zero the rest
    size_t first, count, capacity;
} List;

static inline void *list_at(const List *list, size_t index)
{
    return list->items + (list->first + index) * list->item_bytes;
}

static inline bool list_append(List *list, const void *items, size_t count, Error *error)
{
    if (count == 0)
        return true;
    if (list->first + list->count + count > list->capacity) {
        if (list->count > 0)
            memmove(list->items, list_at(list, 0), list->count * list->item_bytes);
        list->first = 0;
        size_t capacity = SDL_max(list->capacity, 2 * (list->count + count));
        char *grown = realloc(list->items, capacity * list->item_bytes);
        if (!grown)
            return error_no_memory(error, "the engine's queues");
        list->items = grown;
        list->capacity = capacity;
    }
    memcpy(list_at(list, list->count), items, count * list->item_bytes);
    list->count += count;
    return true;
}

static inline bool list_take(List *list, void *item)
{
    if (list->count == 0)
        return false;
    memcpy(item, list_at(list, 0), list->item_bytes);
    list->first++;
    list->count--;
    return true;
}

static inline void list_remove(List *list, size_t index)
{
    list->count--;
    memmove(list_at(list, index), list_at(list, index + 1), (list->count - index) * list->item_bytes);
}
