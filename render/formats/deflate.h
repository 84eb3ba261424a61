// A deflate compressor (RFC 1951) for a picture's filtered rows, which zlib is too slow for: a card makes
// pixels faster than all the cores can feed them to it. Fractal detail seldom repeats, so this looks only for
// runs of one byte, and gives each block a Huffman code of its own.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    DEFLATE_BLOCK_BYTES = 1 << 18, // a size that pays for a block's code and stays in the cache
    DEFLATE_HEADER_BYTES = 2,
    DEFLATE_TRAILER_BYTES = 6,
};

// Start with `out` set and the rest zero.
typedef struct Deflater {
    uint8_t *out;
    uint64_t bits; // not yet a whole byte
    unsigned bit_count;
} Deflater;

// The room that `out` needs for this many blocks of `size` bytes in all, with header, flush and trailer.
size_t deflate_room(size_t size, size_t blocks);

// Adds a block that is not the last and refers to nothing before it. `size` is from 1 to 2^31.
void deflate_block(Deflater *deflater, const uint8_t *bytes, size_t size);

// Ends on a whole byte, so that other blocks may follow. `out` is then the end of the output.
void deflate_flush(Deflater *deflater);

// Continues an Adler-32 checksum, which starts at 1, faster than zlib does.
uint32_t deflate_checksum(uint32_t checksum, const uint8_t *bytes, size_t size);

// These make flushed blocks a zlib stream (RFC 1950).
void deflate_put_header(uint8_t out[DEFLATE_HEADER_BYTES]);
void deflate_put_trailer(uint8_t out[DEFLATE_TRAILER_BYTES], uint32_t checksum);
