// Baseline JPEG with full colour resolution. libjpeg encodes each piece as a picture of its own, with the
// standard tables. Their scans, with restart markers between them, are the scan of the whole picture.
#include "render/formats/jpeg_failure.h"
#include "render/formats/picture_writer.h"

#include <string.h>

enum { BLOCK_SIDE = 8, MARK = 0xff, END_BYTES = 2, MOST_COMMENT_BYTES = 65533, FIRST_CAPACITY = 1 << 16 };

typedef struct Compressor {
    struct jpeg_compress_struct codec;
    struct jpeg_destination_mgr destination;
    JpegFailure failure;
    Piece *out;
} Compressor;

static void do_nothing(j_compress_ptr codec)
{
    (void)codec;
}

static boolean grow_output(j_compress_ptr codec)
{
    Compressor *self = (Compressor *)codec;
    size_t used = self->out->capacity;
    uint8_t *bytes = realloc(self->out->bytes, 2 * used);
    if (!bytes) {
        ERREXIT1(codec, JERR_OUT_OF_MEMORY, 0);
        return FALSE;
    }
    self->out->bytes = bytes;
    self->out->capacity = 2 * used;
    self->destination.next_output_byte = bytes + used;
    self->destination.free_in_buffer = used;
    return TRUE;
}

static size_t bytes_written(const Compressor *self)
{
    return self->out->capacity - self->destination.free_in_buffer;
}

static void set_up(Compressor *self, const Raster *raster, int height)
{
    j_compress_ptr codec = &self->codec;
    jpeg_create_compress(codec);
    self->destination = (struct jpeg_destination_mgr){self->out->bytes, self->out->capacity, do_nothing,
                                                      grow_output, do_nothing};
    codec->dest = &self->destination;
    codec->image_width = (JDIMENSION)raster->width;
    codec->image_height = (JDIMENSION)height;
    codec->input_components = 3;
    codec->in_color_space = JCS_RGB;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, raster->jpeg_quality, TRUE);
    codec->comp_info[0].h_samp_factor = codec->comp_info[0].v_samp_factor = 1;
}

// libjpeg writes the last of its headers when it is first offered rows, even none.
static void finish_headers(Compressor *self)
{
    JSAMPROW none = NULL;
    jpeg_write_scanlines(&self->codec, &none, 0);
    self->out->size = bytes_written(self);
}

static void write_headers(Compressor *self, const Raster *raster)
{
    j_compress_ptr codec = &self->codec;
    set_up(self, raster, raster->height);
    codec->restart_in_rows = PIECE_ROWS / BLOCK_SIDE;
    if (raster->dpi) {
        codec->density_unit = 1; // inches
        codec->X_density = codec->Y_density = (UINT16)raster->dpi;
    }
    jpeg_start_compress(codec, TRUE);
    size_t size = strlen(raster->location_text);
    for (size_t at = 0; at < size; at += MOST_COMMENT_BYTES)
        jpeg_write_marker(codec, JPEG_COM, (const JOCTET *)raster->location_text + at,
                          (unsigned)SDL_min(size - at, MOST_COMMENT_BYTES));
    finish_headers(self);
}

static void write_scan(Compressor *self, const Raster *raster, const uint8_t *rows, int row_count)
{
    set_up(self, raster, row_count);
    jpeg_start_compress(&self->codec, TRUE);
    finish_headers(self);
    size_t header_bytes = self->out->size;
    JSAMPROW starts[PIECE_ROWS];
    for (int y = 0; y < row_count; y++)
        starts[y] = (JSAMPROW)(rows + (size_t)y * raster_row_bytes(raster));
    jpeg_write_scanlines(&self->codec, starts, (JDIMENSION)row_count);
    jpeg_finish_compress(&self->codec);
    self->out->size = bytes_written(self) - END_BYTES - header_bytes;
    memmove(self->out->bytes, self->out->bytes + header_bytes, self->out->size);
}

static bool run_compressor(Compressor *self, const Raster *raster, const uint8_t *rows, int row_count)
{
    if (setjmp(self->failure.jump))
        return false;
    if (rows)
        write_scan(self, raster, rows, row_count);
    else
        write_headers(self, raster);
    return true;
}

// With no rows, gives the whole picture's headers.
static bool encode(const Raster *raster, const uint8_t *rows, int row_count, Piece *piece, Error *error)
{
    Compressor compressor = {.out = piece};
    compressor.codec.err = jpeg_failure_init(&compressor.failure, ERROR_RUNNING, error);
    piece->checksum = 0;
    bool ok =
        piece_reserve(piece, FIRST_CAPACITY, error) && run_compressor(&compressor, raster, rows, row_count);
    jpeg_destroy_compress(&compressor.codec);
    return ok;
}

static bool begin(Writer *writer, Error *error)
{
    Piece headers = {0};
    bool ok = encode(&writer->raster, NULL, 0, &headers, error) &&
              output_write(&writer->output, headers.bytes, headers.size, error);
    free(headers.bytes);
    return ok;
}

static bool append(Writer *writer, const Piece *piece, int row_count, Error *error)
{
    bool is_last = writer->rows_written + row_count == writer->raster.height;
    uint8_t marker[] = {MARK,
                        (uint8_t)(is_last ? JPEG_EOI : JPEG_RST0 + writer->rows_written / PIECE_ROWS % 8)};
    return output_write(&writer->output, piece->bytes, piece->size, error) &&
           output_write(&writer->output, marker, sizeof marker, error);
}

const Encoder jpeg_encoder = {.encode = encode, .begin = begin, .append = append};
