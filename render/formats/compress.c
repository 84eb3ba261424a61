#include "render/formats/compress.h"

#include <igzip_lib.h>

typedef struct Compressor {
    struct isal_zstream stream;
    struct isal_huff_histogram histogram;
    struct isal_hufftables codes;
} Compressor;

// Level 0, with codes fitted to the middle quarter of the bytes. The output of levels 1 and 2 is no smaller,
// and in ISA-L 2.30 it depends on the address of the stream, so equal exports would differ.
bool compress_piece(Piece *piece, size_t margin, uint8_t *bytes, size_t size, Framing framing, Error *error)
{
    size_t room = size + size / 64 + 1024; // what does not shrink is stored, at a few bytes a block
    if (!piece_reserve(piece, room + 2 * margin, error))
        return false;
    Compressor *compressor = calloc(1, sizeof *compressor);
    if (!compressor)
        return error_no_memory(error, "the compressor");
    struct isal_zstream *stream = &compressor->stream;
    isal_deflate_stateless_init(stream);
    isal_update_histogram(bytes + size / 8 * 3, (int)(size / 4), &compressor->histogram);
    // If no codes can be fitted, the standard ones serve.
    if (isal_create_hufftables(&compressor->codes, &compressor->histogram) == 0)
        stream->hufftables = &compressor->codes;
    stream->gzip_flag = framing == FRAMING_ZLIB ? IGZIP_ZLIB : IGZIP_DEFLATE;
    stream->flush = framing == FRAMING_ZLIB ? NO_FLUSH : FULL_FLUSH;
    stream->end_of_stream = framing == FRAMING_ZLIB;
    stream->next_in = bytes;
    stream->avail_in = (uint32_t)size;
    stream->next_out = piece->bytes + margin;
    stream->avail_out = (uint32_t)room;
    int result = isal_deflate_stateless(stream);
    piece->size = margin + stream->total_out;
    free(compressor);
    return result == COMP_OK || error_set(error, ERROR_RUNNING, "the compressor failed with code %d", result);
}
