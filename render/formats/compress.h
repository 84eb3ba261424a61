// Deflate (RFC 1951) by ISA-L, which keeps up with a card where zlib does not.
#pragma once

#include "render/formats/encoded_piece.h"

typedef enum Framing {
    FRAMING_ZLIB,     // a whole zlib stream (RFC 1950)
    FRAMING_JOINABLE, // blocks that refer to nothing before them, end on a byte and are not the last
} Framing;

// Makes `piece` `margin` unwritten bytes and then the compressed ones, with room for `margin` more.
bool compress_piece(Piece *piece, size_t margin, uint8_t *bytes, size_t size, Framing framing, Error *error);
