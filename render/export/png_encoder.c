// PNG, which libpng cannot write in parallel. Each piece is an IDAT chunk of deflate blocks that refer to
// nothing before them and end on a byte, so the pieces in order make one zlib stream.
#include "render/export/writer.h"

#include <string.h>
#include <zlib.h>

enum { CHUNK_HEAD = 8, CHUNK_TAIL = 4, FLUSH_BYTES = 16, FILTER_SUB = 1, FILTER_PAETH = 4 };

static void put_big_endian(uint8_t *bytes, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
}

// Fills in the length, type and CRC around `size` bytes of data, and returns the whole chunk's size.
static size_t wrap_chunk(uint8_t *chunk, const char type[4], size_t size)
{
    put_big_endian(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD + size, (uint32_t)crc32_z(0, chunk + 4, size + 4));
    return CHUNK_HEAD + size + CHUNK_TAIL;
}

// A chunk whose data is `head` and then `text`.
static bool write_chunk(Writer *writer, const char type[4], const void *head, size_t head_size,
                        const char *text, Error *error)
{
    size_t size = head_size + strlen(text);
    uint8_t *chunk = malloc(CHUNK_HEAD + size + CHUNK_TAIL);
    if (!chunk)
        return error_no_memory(error, "the PNG's header");
    memcpy(chunk + CHUNK_HEAD, head, head_size);
    memcpy(chunk + CHUNK_HEAD + head_size, text, size - head_size);
    bool ok = output_write(&writer->output, chunk, wrap_chunk(chunk, type, size), error);
    free(chunk);
    return ok;
}

// In 16 bits and without branches, so that compilers vectorise the loop around it.
static inline int16_t paeth(int16_t left, int16_t up, int16_t corner)
{
    int16_t from_left = (int16_t)abs(up - corner);
    int16_t from_up = (int16_t)abs(left - corner);
    int16_t from_corner = (int16_t)abs(left + up - 2 * corner);
    int16_t other = from_up <= from_corner ? up : corner;
    int16_t from_other = from_up <= from_corner ? from_up : from_corner;
    return from_left <= from_other ? left : other;
}

// A piece's first row cannot look up, so it has no `above`.
static void filter_row(const uint8_t *row, const uint8_t *above, size_t size, size_t pixel,
                       uint8_t *restrict out)
{
    *out++ = above ? FILTER_PAETH : FILTER_SUB;
    for (size_t i = 0; i < pixel; i++)
        out[i] = (uint8_t)(row[i] - (above ? above[i] : 0));
    if (above)
        for (size_t i = pixel; i < size; i++)
            out[i] = (uint8_t)(row[i] - paeth(row[i - pixel], above[i], above[i - pixel]));
    else
        for (size_t i = pixel; i < size; i++)
            out[i] = (uint8_t)(row[i] - row[i - pixel]);
}

static bool deflate_rows(z_stream *stream, const Raster *raster, const uint8_t *rows, int row_count,
                         uint8_t *filtered, Piece *piece, Error *error)
{
    size_t size = raster_row_bytes(raster);
    size_t room = deflateBound(stream, (uLong)((size + 1) * (size_t)row_count)) + FLUSH_BYTES;
    if (!piece_reserve(piece, CHUNK_HEAD + room + CHUNK_TAIL, error))
        return false;
    stream->next_out = piece->bytes + CHUNK_HEAD;
    stream->avail_out = (uInt)room;
    piece->checksum = 1;
    for (int y = 0; y < row_count; y++, rows += size) {
        filter_row(rows, y > 0 ? rows - size : NULL, size, pixel_bytes(raster->format), filtered);
        piece->checksum = (uint32_t)adler32_z(piece->checksum, filtered, size + 1);
        stream->next_in = filtered;
        stream->avail_in = (uInt)size + 1;
        if (deflate(stream, y == row_count - 1 ? Z_SYNC_FLUSH : Z_NO_FLUSH) != Z_OK || stream->avail_out == 0)
            return error_set(error, ERROR_RUNNING, "zlib could not compress the picture");
    }
    piece->size = wrap_chunk(piece->bytes, "IDAT", room - stream->avail_out);
    return true;
}

// Filtered fractal detail seldom repeats, so looking only for runs is much faster and no larger.
static bool encode(const Raster *raster, const uint8_t *rows, int row_count, Piece *piece, Error *error)
{
    z_stream stream = {0};
    uint8_t *filtered = malloc(raster_row_bytes(raster) + 1);
    bool ok = filtered && deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) == Z_OK
                  ? deflate_rows(&stream, raster, rows, row_count, filtered, piece, error)
                  : error_no_memory(error, "the PNG's compressor");
    deflateEnd(&stream);
    free(filtered);
    return ok;
}

static bool begin(Writer *writer, Error *error)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    static const uint8_t zlib_header[] = {0x78, 0x01};
    static const uint8_t perceptual_intent = 0;
    const Raster *raster = &writer->raster;
    uint8_t header[13] = {[8] = raster->format.kind == PIXELS_RGB16 ? 16 : 8, [9] = 2 /* RGB */};
    put_big_endian(header, (uint32_t)raster->width);
    put_big_endian(header + 4, (uint32_t)raster->height);
    writer->checksum = 1;
    return output_write(&writer->output, signature, sizeof signature, error) &&
           write_chunk(writer, "IHDR", header, sizeof header, "", error) &&
           write_chunk(writer, "sRGB", &perceptual_intent, 1, "", error) &&
           write_chunk(writer, "tEXt", "Comment", sizeof "Comment", raster->location_text, error) &&
           write_chunk(writer, "IDAT", zlib_header, sizeof zlib_header, "", error);
}

static bool append(Writer *writer, const Piece *piece, int row_count, Error *error)
{
    size_t size = (raster_row_bytes(&writer->raster) + 1) * (size_t)row_count;
    writer->checksum = (uint32_t)adler32_combine(writer->checksum, piece->checksum, (z_off_t)size);
    return output_write(&writer->output, piece->bytes, piece->size, error);
}

static bool end(Writer *writer, Error *error)
{
    uint8_t trailer[6] = {0x03, 0x00}; // an empty final block, and then the checksum
    put_big_endian(trailer + 2, writer->checksum);
    return write_chunk(writer, "IDAT", trailer, sizeof trailer, "", error) &&
           write_chunk(writer, "IEND", "", 0, "", error);
}

const Encoder png_encoder = {.encode = encode, .begin = begin, .append = append, .end = end};
