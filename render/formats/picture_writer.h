// Picture files, written in pieces of a few rows that any number of threads may encode at once.
#pragma once

#include "render/base/file.h"
#include "render/base/task.h"
#include "render/formats/encoded_piece.h"
#include "render/formats/pixel_layout.h"

enum { PIECE_ROWS = 16 }; // what a ZIP chunk of an EXR holds

enum { JPEG_MAX_SIDE = 65500 };

typedef struct Raster Raster;
typedef struct Writer Writer;

typedef struct Encoder {
    bool (*encode)(const Raster *raster, const uint8_t *rows, int row_count, Piece *piece, Error *error);
    bool (*begin)(Writer *writer, Error *error);
    bool (*append)(Writer *writer, const Piece *piece, int row_count, Error *error);
    bool (*end)(Writer *writer, Error *error); // optional
    void (*release)(Writer *writer);           // optional; called on failure too
} Encoder;

extern const Encoder png_encoder, jpeg_encoder, npy_encoder, exr_encoder;

// What a file will hold.
struct Raster {
    int width, height;
    PixelFormat format; // which decides the file's format, unless it has a JPEG quality
    uint64_t limit;
    const char *location_text;
    int dpi;          // 0 records none
    int jpeg_quality; // 1 to 100, with PIXELS_RGB8; 0 for any other format
};

struct Writer {
    Raster raster;
    Output output;
    int rows_written;
    Task flush;        // keeps the disk busy while more is written, so that the commit's flush is short
    size_t unflushed;  // bytes since that began
    uint32_t checksum; // the encoder's
    void *state;       // the same
};

static inline size_t raster_row_bytes(const Raster *raster)
{
    return (size_t)raster->width * raster->format.bytes;
}

static inline int pieces_in(int rows)
{
    return (rows + PIECE_ROWS - 1) / PIECE_ROWS;
}

// Encodes one piece of a band of `row_count` rows. A piece beyond its end is left empty.
bool raster_encode(const Raster *raster, const uint8_t *band, int row_count, int index, Piece *piece,
                   Error *error);

// The raster's text must outlive the writer, which must not move. Call writer_discard at the end, whatever
// happened.
bool writer_open(Writer *writer, const char *path, const Raster *raster, Error *error);

// Takes the next pieces from the top, and skips empty ones.
bool writer_append(Writer *writer, const Piece *pieces, int count, Error *error);

// Puts the file in its place, which writer->output.path then names. Fails if a row is missing.
bool writer_commit(Writer *writer, bool keep_existing, Error *error);

// Harmless on a writer that is zeroed or committed.
void writer_discard(Writer *writer);
