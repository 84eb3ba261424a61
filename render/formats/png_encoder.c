// PNG, which libpng cannot write in parallel. Each piece is an IDAT chunk of deflate blocks that refer to
// nothing before them and end on a byte, so the pieces in order make one zlib stream.
#include "render/formats/compress.h"
#include "render/formats/picture_writer.h"

#include <crc.h>
#include <igzip_lib.h>
#include <string.h>
#include <zlib.h>

enum { CHUNK_HEAD = 8, CHUNK_TAIL = 4, FILTER_SUB = 1, FILTER_AVERAGE = 3 };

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
    put_big_endian(chunk + CHUNK_HEAD + size, crc32_gzip_refl(0, chunk + 4, size + 4));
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

// On fractal detail and dither the average predicts about as well as Paeth's rule, at a fraction of the cost.
// A piece's first row cannot look up, so it has no `above`.
static void filter_row(const uint8_t *row, const uint8_t *above, size_t size, size_t pixel,
                       uint8_t *restrict out)
{
    *out++ = above ? FILTER_AVERAGE : FILTER_SUB;
    for (size_t i = 0; i < pixel; i++)
        out[i] = (uint8_t)(row[i] - (above ? above[i] / 2 : 0));
    if (above)
        for (size_t i = pixel; i < size; i++)
            out[i] = (uint8_t)(row[i] - (row[i - pixel] + above[i]) / 2);
    else
        for (size_t i = pixel; i < size; i++)
            out[i] = (uint8_t)(row[i] - row[i - pixel]);
}

static bool encode(const Raster *raster, const uint8_t *rows, int row_count, Piece *piece, Error *error)
{
    size_t size = raster_row_bytes(raster);
    size_t filtered_size = (size + 1) * (size_t)row_count;
    uint8_t *filtered = malloc(filtered_size);
    if (!filtered)
        return error_no_memory(error, "the PNG's compressor");
    for (size_t y = 0; y < (size_t)row_count; y++, rows += size)
        filter_row(rows, y > 0 ? rows - size : NULL, size, raster->format.bytes, filtered + y * (size + 1));
    piece->checksum = isal_adler32(1, filtered, filtered_size);
    bool ok = compress_piece(piece, CHUNK_HEAD, filtered, filtered_size, FRAMING_JOINABLE, error);
    if (ok)
        piece->size = wrap_chunk(piece->bytes, "IDAT", piece->size - CHUNK_HEAD);
    free(filtered);
    return ok;
}

static bool write_density(Writer *writer, Error *error)
{
    uint8_t density[9] = {[8] = 1 /* per metre */};
    uint32_t per_metre = (uint32_t)(writer->raster.dpi * 10000 + 127) / 254;
    put_big_endian(density, per_metre);
    put_big_endian(density + 4, per_metre);
    return !per_metre || write_chunk(writer, "pHYs", density, sizeof density, "", error);
}

static bool begin(Writer *writer, Error *error)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    static const uint8_t perceptual_intent = 0;
    const Raster *raster = &writer->raster;
    uint8_t header[13] = {[8] = raster->format.kind == PIXELS_RGB16 ? 16 : 8, [9] = 2 /* RGB */};
    put_big_endian(header, (uint32_t)raster->width);
    put_big_endian(header + 4, (uint32_t)raster->height);
    static const uint8_t zlib_header[] = {0x78, 0x01}; // deflate with a window of 32 KiB
    writer->checksum = 1;
    return output_write(&writer->output, signature, sizeof signature, error) &&
           write_chunk(writer, "IHDR", header, sizeof header, "", error) &&
           write_chunk(writer, "sRGB", &perceptual_intent, 1, "", error) && write_density(writer, error) &&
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
    uint8_t trailer[6] = {0x03, 0x00}; // an empty last block, and then the checksum
    put_big_endian(trailer + 2, writer->checksum);
    return write_chunk(writer, "IDAT", trailer, sizeof trailer, "", error) &&
           write_chunk(writer, "IEND", "", 0, "", error);
}

const Encoder png_encoder = {.encode = encode, .begin = begin, .append = append, .end = end};
