#include "render/formats/picture_writer.h"

enum { FLUSH_BYTES = 8 << 20 };

static const Encoder *encoder_of(const Raster *raster)
{
    if (raster->jpeg_quality)
        return &jpeg_encoder;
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
    return output_open(&writer->output, path, error) && encoder_of(raster)->begin(writer, error);
}

// The file is opened again, since on Windows a flush holds up the writes to its descriptor.
static bool flush_aside(void *context, const Progress *progress, Error *error)
{
    (void)progress;
    const Output *output = context;
    FILE *file = platform_open(output->aside, "r+b");
    if (!file) // the commit flushes it all then
        return true;
    bool ok = platform_flush(file) || file_write_failed(output->path, error);
    fclose(file);
    return ok;
}

static bool finish_flush(Writer *writer, Error *error)
{
    return !writer->flush.active || task_finish(&writer->flush, error);
}

// Never waits for the disk.
static bool keep_flushing(Writer *writer, Error *error)
{
    if (writer->rows_written == writer->raster.height)
        platform_start_flush(writer->output.stream);
    if (writer->unflushed < FLUSH_BYTES || (writer->flush.active && !task_is_done(&writer->flush)))
        return true;
    if (!finish_flush(writer, error))
        return false;
    writer->unflushed = 0;
    task_start(&writer->flush, "export flush", flush_aside, &writer->output, false);
    return true;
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
    return keep_flushing(writer, error);
}

bool writer_commit(Writer *writer, bool keep_existing, Error *error)
{
    const Encoder *encoder = encoder_of(&writer->raster);
    if (writer->rows_written != writer->raster.height)
        return error_set(error, ERROR_RUNNING, "%s has only %d of its %d rows", writer->output.path,
                         writer->rows_written, writer->raster.height);
    if ((encoder->end && !encoder->end(writer, error)) || !finish_flush(writer, error))
        return false;
    return keep_existing ? output_commit_new(&writer->output, error) : output_commit(&writer->output, error);
}

void writer_discard(Writer *writer)
{
    if (writer->state)
        encoder_of(&writer->raster)->release(writer);
    task_abandon(&writer->flush);
    output_discard(&writer->output);
}
