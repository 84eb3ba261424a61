#include "render/export/writer.h"

enum { WRITE_BYTES = 4 << 20, FLUSH_BYTES = 16 << 20 };

static const Encoder *encoder_of(const Raster *raster)
{
    PixelKind kind = raster->format.kind;
    return kind == PIXELS_COUNTS ? &npy_encoder : kind == PIXELS_EXR ? &exr_encoder : &png_encoder;
}

bool raster_encode(const Raster *raster, const uint8_t *band, int row_count, int index, Piece *piece,
                   Error *error)
{
    int top = index * PIECE_ROWS;
    piece->size = 0;
    return top >= row_count ||
           encoder_of(raster)->encode(raster, band + (size_t)top * raster_row_bytes(raster),
                                      SDL_min(row_count - top, PIECE_ROWS), piece, error);
}

bool writer_open(Writer *writer, const char *path, const Raster *raster, Error *error)
{
    *writer = (Writer){.raster = *raster};
    if (!output_open(&writer->output, path, error))
        return false;
    writer->buffer = malloc(WRITE_BYTES);
    if (!writer->buffer || setvbuf(writer->output.stream, writer->buffer, _IOFBF, WRITE_BYTES) != 0)
        return error_no_memory(error, "the file's buffer");
    return encoder_of(raster)->begin(writer, error);
}

bool writer_append(Writer *writer, const Piece *pieces, int count, Error *error)
{
    for (int i = 0; i < count; i++) {
        int rows = SDL_min(writer->raster.height - writer->rows_written, PIECE_ROWS);
        if (pieces[i].size == 0)
            continue;
        if (!encoder_of(&writer->raster)->append(writer, &pieces[i], rows, error))
            return false;
        writer->rows_written += rows;
        writer->unflushed += pieces[i].size;
    }
    if (writer->unflushed >= FLUSH_BYTES) {
        platform_start_flush(writer->output.stream);
        writer->unflushed = 0;
    }
    return true;
}

bool writer_commit(Writer *writer, bool keep_existing, Error *error)
{
    const Encoder *encoder = encoder_of(&writer->raster);
    if (writer->rows_written != writer->raster.height)
        return error_set(error, ERROR_RUNNING, "%s has only %d of its %d rows", writer->output.path,
                         writer->rows_written, writer->raster.height);
    if (encoder->end && !encoder->end(writer, error))
        return false;
    return keep_existing ? output_commit_new(&writer->output, error) : output_commit(&writer->output, error);
}

void writer_discard(Writer *writer)
{
    if (writer->state)
        encoder_of(&writer->raster)->release(writer);
    output_discard(&writer->output);
    free(writer->buffer);
    writer->buffer = NULL;
}
