// A few rows of a picture in their encoded form.
#pragma once

#include "render/base/error.h"

#include <stdint.h>
#include <stdlib.h>

typedef struct Piece {
    uint8_t *bytes; // released with free
    size_t size, capacity;
    uint32_t checksum; // for the encoder's own use
} Piece;

// Makes room for `capacity` bytes, and forgets the contents.
static inline bool piece_reserve(Piece *piece, size_t capacity, Error *error)
{
    piece->size = 0;
    if (piece->bytes && capacity <= piece->capacity)
        return true;
    free(piece->bytes);
    piece->bytes = malloc(capacity ? capacity : 1);
    piece->capacity = piece->bytes ? capacity : 0;
    if (!piece->bytes)
        error_no_memory(error, "encoded rows");
    return piece->bytes != NULL;
}
