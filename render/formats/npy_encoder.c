// NumPy's .npy, version 1.0.
#include "render/formats/picture_writer.h"

#include <string.h>

enum { HEADER_BYTES = 128, PREFIX_BYTES = 10 };

static bool encode(const Raster *raster, const uint8_t *rows, int row_count, Piece *piece, Error *error)
{
    size_t size = (size_t)row_count * raster_row_bytes(raster);
    if (!piece_reserve(piece, size, error))
        return false;
    memcpy(piece->bytes, rows, size);
    piece->size = size;
    return true;
}

static bool begin(Writer *writer, Error *error)
{
    const Raster *raster = &writer->raster;
    char fields[HEADER_BYTES - PREFIX_BYTES];
    SDL_snprintf(fields, sizeof fields, "{'descr': '<u%d', 'fortran_order': False, 'shape': (%d, %d), }",
                 (int)raster->format.bytes, raster->height, raster->width);
    char header[HEADER_BYTES + 1] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - PREFIX_BYTES, 0};
    SDL_snprintf(header + PREFIX_BYTES, sizeof header - PREFIX_BYTES, "%-*s\n", (int)sizeof fields - 1,
                 fields);
    return output_write(&writer->output, header, HEADER_BYTES, error);
}

static bool append(Writer *writer, const Piece *piece, int row_count, Error *error)
{
    (void)row_count;
    return output_write(&writer->output, piece->bytes, piece->size, error);
}

const Encoder npy_encoder = {.encode = encode, .begin = begin, .append = append};
