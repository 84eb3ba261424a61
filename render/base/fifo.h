// A first-in, first-out list that grows.
#pragma once

#include "render/base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct Fifo {
    char *items;
    size_t item_bytes; // set this, and zero the rest
    size_t first, count, capacity;
} Fifo;

static inline void *fifo_at(const Fifo *fifo, size_t index)
{
    return fifo->items + (fifo->first + index) * fifo->item_bytes;
}

static inline bool fifo_append(Fifo *fifo, const void *items, size_t count, Error *error)
{
    if (count == 0)
        return true;
    if (fifo->first + fifo->count + count > fifo->capacity) {
        if (fifo->count > 0)
            memmove(fifo->items, fifo_at(fifo, 0), fifo->count * fifo->item_bytes);
        fifo->first = 0;
        size_t capacity = SDL_max(fifo->capacity, 2 * (fifo->count + count));
        char *grown = realloc(fifo->items, capacity * fifo->item_bytes);
        if (!grown)
            return error_no_memory(error, "the engine's queues");
        fifo->items = grown;
        fifo->capacity = capacity;
    }
    memcpy(fifo_at(fifo, fifo->count), items, count * fifo->item_bytes);
    fifo->count += count;
    return true;
}

static inline bool fifo_take(Fifo *fifo, void *item)
{
    if (fifo->count == 0)
        return false;
    memcpy(item, fifo_at(fifo, 0), fifo->item_bytes);
    fifo->first++;
    fifo->count--;
    return true;
}

static inline void fifo_remove(Fifo *fifo, size_t index)
{
    fifo->count--;
    memmove(fifo_at(fifo, index), fifo_at(fifo, index + 1), (fifo->count - index) * fifo->item_bytes);
}
